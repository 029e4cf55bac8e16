from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.cache import never_cache

from campaign.models import Team
from campaign.permissions import Role, may_see_results, may_see_scores, may_see_team
from campaign.queries import leaderboards, selections, significance
from campaign.queries.choices import chosen_by_name
from campaign.queries.leaderboards import Place
from campaign.queries.runs import runs_visible_to, visible_views
from campaign.queries.selections import Runs, Selection
from campaign.queries.significance import State
from campaign.services.significance import request_pair
from campaign.web.access import for_role, for_team, require
from campaign.web.pages import is_from_script, page
from campaign.web.views.tracks import track_of
from scoring.significance import LEVEL


@for_role(may_see_results)
@never_cache
def compare(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    """By default, the first two runs of the leaderboard."""
    track = track_of(role, track_slug)
    require(bool(track.kind.resampling_help))
    selection = selections.select(role, track, request.GET, timezone.now())
    selection = replace(selection, sort=selection.measure.ranked_by, worst_first=False)
    listed = [place for place in leaderboards.places(selection) if place.rank]
    pair = asked_pair(request, role, selection, listed)
    context: dict[str, Any] = {"track": track, "selection": selection, "phase": selection.phase}
    if len(pair) == 2 and pair[0] != pair[1]:
        context |= outcome_of(role, selection, pair)
        if is_from_script(request):
            return _unless_waiting(context["estimate"].state) or page(
                request, role, "significance/pair.html", **context
            )
    return page(
        request,
        role,
        "significance/compare.html",
        views=visible_views(role, track, selection.board),
        choices=leaderboards.rows(role, selection, list(dict.fromkeys([*listed, *pair]))),
        asked=dict(zip(("first", "second"), pair, strict=False)),
        kept={name: request.GET[name] for name in ("board", "names") if name in request.GET},
        **context,
    )


@for_team(may_see_team)
@never_cache
def interval(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    """The part of a run's page that waits for a worker."""
    run = get_object_or_404(runs_visible_to(role), team=team, number=number)
    require(may_see_scores(role, run, timezone.now()))
    views = visible_views(role, run.track, run.evaluation.board)
    view = chosen_by_name(request.GET.get("view"), views)
    estimate = significance.run_estimate(run.evaluation, view, run.track.kind.headline)
    return _unless_waiting(estimate.state) or page(request, role, "significance/run.html", run=run, estimate=estimate)


def _unless_waiting(state: State) -> HttpResponse | None:
    """With no content, a page that polls stays as it is."""
    return HttpResponse(status=204) if state == State.WAITING else None


def asked_pair(request: HttpRequest, role: Role, selection: Selection, listed: list[Place]) -> list[Place]:
    """A link still works once a system's later run has taken the place, if the visitor may see all runs."""
    places = listed
    if selection.runs != Runs.ALL and Runs.ALL in selections.runs_offered(role, selection.phase):
        places = [place for place in leaderboards.places(replace(selection, runs=Runs.ALL)) if place.rank] + listed
    by_handle = {selection.phase.handle_of(place.run_id): place for place in places}
    handles = [request.GET.get(name) for name in ("first", "second")]
    if any(handle and handle not in by_handle for handle in handles):
        raise Http404
    asked = [by_handle[handle] if handle else None for handle in handles]
    others = (place for place in listed if place not in asked)
    return [place for each in asked if (place := each or next(others, None))]


def outcome_of(role: Role, selection: Selection, pair: list[Place]) -> dict[str, Any]:
    one, other = (place.evaluation_id for place in pair)
    estimate = significance.pair_estimate(selection, one, other)
    if estimate.state == State.WAITING:
        request_pair(selection, one, other)
    rows = leaderboards.rows(role, selection, pair)
    first, second = (row.metrics[selection.measure.ranked_by] or 0 for row in rows)
    counted = replace(selection, runs=selections.runs_that_count(selection.phase))
    corrected = significance.corrected_p(counted, leaderboards.ranks(counted))
    return {
        "pair": rows,
        "estimate": estimate,
        "difference": first - second,
        "is_significant": estimate.p is not None and estimate.p <= LEVEL,
        "corrected_p": corrected.get(one, {}).get(other),
        "compared": len(corrected),
        "level": LEVEL,
    }
