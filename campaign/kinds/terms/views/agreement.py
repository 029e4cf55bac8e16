"""The pages that show how far a track's annotators agree. They reveal the reference."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse

from campaign.exports.downloads import csv_download
from campaign.kinds.terms.queries import ROWS_PER_PAGE, readable_reference, requested_measure, term_track, term_tracks
from campaign.kinds.terms.tables import agreement_table, disputed_table, majority_table
from campaign.permissions import Role, may_see_reference, may_see_results
from campaign.web.access import for_role
from campaign.web.pages import page
from scoring.terms.analysis.agreement import agreement


@for_role(may_see_results)
def overview(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    track = term_track(role, track_slug)
    reference, measure = readable_reference(role, track), requested_measure(request.GET.get("measure"), track)
    disputed = disputed_table(reference, measure.name)
    agreements = [(each, agreement(reference, each.name)) for each in track.kind.measures]
    context = {
        "track": track,
        "tracks": [each for each in term_tracks(role) if each.live_board and may_see_reference(role, each)],
        "measure": measure,
        "reference": reference,
        "majority_size": len(reference.majority[measure.name]),
        "matrices": [(each, agreement_table(found, each), found.mean) for each, found in agreements],
        "disputed": disputed,
        "page": Paginator(disputed.rows, ROWS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return page(request, role, "terms/agreement.html", **context)


@for_role(may_see_results)
def download(request: HttpRequest, role: Role, track_slug: str, name: str) -> HttpResponse:
    track = term_track(role, track_slug)
    reference, measure = readable_reference(role, track), requested_measure(request.GET.get("measure"), track)
    if name == "matrix":
        table = agreement_table(agreement(reference, measure.name), measure)
    elif name == "disputed":
        table = disputed_table(reference, measure.name)
    elif name == "majority":
        table = majority_table(reference, measure.name)
    else:
        raise Http404
    return csv_download(table.as_csv(), f"{track.slug}-{name}-{measure.name}.csv")
