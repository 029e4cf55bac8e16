from django.http import Http404, HttpRequest, HttpResponseBase
from ninja import File, Path, Router, UploadedFile

from campaign.api.access import TRACK, TrackPath
from campaign.api.runs import Reading
from campaign.api.schemas import FILE_REPLY
from campaign.exports.downloads import download
from campaign.forms.options import source_of
from campaign.models import Annotator, Track
from campaign.permissions import may_annotate
from campaign.queries.campaigns.annotators import lists_of
from campaign.services.campaigns import annotators

router = Router(tags=["Annotators"])


@router.post(TRACK + "/your-list", response=Reading)
def hand_in_list(request: HttpRequest, path: Path[TrackPath], file: File[UploadedFile]) -> Reading:
    """Upload your list for this track. It replaces your earlier list."""
    (annotator, track), source = _fetch(request, path), source_of(file)
    own = lists_of(track).get(annotator.initials)
    if own is None or own.as_source().data != source.data:  # saving the same list would rescore every run
        annotators.hand_in(annotator, track, source)
    return Reading.of(annotators.read_alone(track, source))


@router.get(TRACK + "/your-list", openapi_extra=FILE_REPLY)
def download_list(request: HttpRequest, path: Path[TrackPath]) -> HttpResponseBase:
    annotator, track = _fetch(request, path)
    if own := lists_of(track).get(annotator.initials):
        return download(own)
    raise Http404


def _fetch(request: HttpRequest, path: TrackPath) -> tuple[Annotator, Track]:
    role, track = path.fetch(request, may_annotate)
    if role.annotator is None or track.annotator_role is None:
        raise Http404
    return role.annotator, track
