"""The text that a track gives its participants to work on."""

from django.http import Http404, HttpResponse
from django.utils import timezone

from campaign.exports.downloads import generated_download
from campaign.models import Track
from campaign.permissions import Role, may_download_files
from campaign.queries.lookups import require


def handout_download(role: Role, track: Track, extension: str) -> HttpResponse:
    if not track.live_board or extension not in track.kind.handouts:
        raise Http404
    require(may_download_files(role, track, timezone.now()))
    text = track.kind.handout(extension, track.live_board.sources_by_role())
    return generated_download(
        text.encode(), f"{role.campaign.slug}-{track.slug}.{extension}", "application/octet-stream"
    )
