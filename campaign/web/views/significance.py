from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from campaign.models import Team
from campaign.permissions import Role, may_see_results, may_see_scores, may_see_team
from campaign.queries.leaderboards import entries, selections, significance
from campaign.queries.leaderboards.significance import Estimate, State
from campaign.queries.lookups import chosen_by_name, require, track_of
from campaign.queries.runs.scores import run_of, visible_views
from campaign.services.runs.comparisons import asked_pair, comparable_places, outcome_of
from campaign.web.access import for_role, for_team
from campaign.web.pages import is_from_script, page
from scoring.significance import LEVEL


@for_role(may_see_results)
@never_cache
def compare(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    """Compare two runs, by default the first two of the leaderboard."""
    track = track_of(role, track_slug)
    require(track.kind.has_statistics)
    selection = selections.select(role, track, request.GET, timezone.now(), or_own=True)
    selection = replace(selection, sort=selection.measure.ranked_by, worst_first=False)
    listed = comparable_places(role, selection)
    pair = asked_pair(role, selection, listed, [request.GET.get("first"), request.GET.get("second")])
    context: dict[str, Any] = {"track": track, "selection": selection, "phase": selection.phase}
    if len(pair) == 2 and pair[0] != pair[1]:
        context |= vars(outcome_of(role, selection, pair)) | {"level": LEVEL}
        if is_from_script(request):
            return _polled_part(request, role, "significance/pair.html", **context)
    return page(
        request,
        role,
        "significance/compare.html",
        views=visible_views(role, track, selection.board),
        choices=entries.rows(role, selection, list(dict.fromkeys([*listed, *pair]))),
        asked=dict(zip(("first", "second"), pair, strict=False)),
        kept_parameters={name: request.GET[name] for name in ("board", "names") if name in request.GET},
        **context,
    )


@for_team(may_see_team)
@never_cache
def interval(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    """Render a run's confidence interval, which its page polls for until a worker has computed it."""
    run = run_of(role, team, number)
    require(may_see_scores(role, run, timezone.now()))
    view = chosen_by_name(request.GET.get("view"), visible_views(role, run.track, run.evaluation.board))
    estimate = significance.run_estimate(run.evaluation, view, run.track.kind.headline)
    return _polled_part(request, role, "significance/run.html", run=run, estimate=estimate)


def _polled_part(request: HttpRequest, role: Role, template: str, estimate: Estimate, **context: Any) -> HttpResponse:
    """Render an estimate, or return 204 while the worker is not done, so that a polling page stays as it is."""
    if estimate.state == State.WAITING:
        return HttpResponse(status=204)
    return page(request, role, template, estimate=estimate, **context)
