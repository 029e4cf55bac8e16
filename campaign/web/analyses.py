"""The template context that the error analysis pages of every kind share."""

from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from campaign.models import Team
from campaign.permissions import Role, teams_see_errors
from campaign.queries.runs.scores import analysed_view, run_of, visible_views
from scoring.kinds.registry import AnyKind


def analysis_context(request: HttpRequest, role: Role, team: Team, number: int, kind: AnyKind) -> dict[str, Any]:
    """Return the context of an analysis page, with the requested `run` and `view`."""
    run = run_of(role, team, number)
    return {
        "role": role,
        "campaign": role.campaign,
        "run": run,
        "view": analysed_view(role, run, kind, request.GET.get("view")),
        "views": visible_views(role, run.track, run.evaluation.board),
        "is_shared": teams_see_errors(run, timezone.now()),
    }
