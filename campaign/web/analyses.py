"""What the pages of any kind's error analysis share."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaign.models import Job, Submission, Team
from campaign.permissions import Role, may_see_errors, teams_see_errors
from campaign.queries.choices import chosen_by_name
from campaign.queries.runs import runs_visible_to, visible_views
from campaign.web.access import require
from scoring.kinds.contract import View
from scoring.kinds.registry import AnyKind

ANALYSES = {"harem": "harem_summary", "terms": "terms_summary"}
"""The route to the first page of a run's errors, for each kind that has such pages."""


def analysed_run(request: HttpRequest, role: Role, team: Team, number: int, kind: AnyKind) -> dict[str, Any]:
    """The context of such a page, with the `run` and the `view` that were asked for."""
    run = get_object_or_404(runs_visible_to(role), team=team, number=number)
    return {
        "role": role,
        "campaign": role.campaign,
        "run": run,
        "view": analysed_view(role, run, kind, request.GET.get("view")),
        "views": visible_views(role, run.track, run.evaluation.board),
        "is_shared": teams_see_errors(run, timezone.now()),
    }


def analysed_view(role: Role, run: Submission, kind: AnyKind, name: str | None) -> View:
    """Raises Http404 unless the run is of this kind, and the visitor may see its errors in that view."""
    require(run.track.kind_name == kind.name and may_see_errors(role, run, timezone.now()))
    require(run.evaluation.job.state == Job.State.DONE)
    views = visible_views(role, run.track, run.evaluation.board)
    return chosen_by_name(name, views)
