from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaign.permissions import Role, may_change_tracks
from campaign.queries.leaderboards import corrections as queries
from campaign.queries.leaderboards import entries
from campaign.queries.lookups import track_of
from campaign.services.runs import corrections
from campaign.web.access import for_role
from campaign.web.pages import outcome_as_message, page


@for_role(may_change_tracks)
def preview(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    track = track_of(role, track_slug)
    if not (board := track.pending_correction) or not track.live_board:
        return redirect(track)
    progress = entries.progress(board)
    context: dict[str, Any] = {"track": track, "board": board, "progress": progress}
    if progress.done == progress.total:
        context["effects"] = queries.effects_of(role, track.live_board, board)
    return page(request, role, "organise/correction.html", **context)


@for_role(may_change_tracks)
@require_POST
def decide(request: HttpRequest, role: Role, track_slug: str, number: int, is_applied: bool) -> HttpResponse:
    track = track_of(role, track_slug)
    if track.pending_correction:
        with outcome_as_message(
            request, _("The correction is applied.") if is_applied else _("The correction is discarded.")
        ):
            (corrections.confirm if is_applied else corrections.discard)(track, number)
    return redirect("correction", role.campaign.slug, track_slug)
