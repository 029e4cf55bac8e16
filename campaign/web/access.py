"""Decorators that fetch and authorise in one step. What a visitor may not see answers 404, as if it were absent."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from campaign.models import Campaign, Team
from campaign.permissions import Role, is_involved, may_see_campaign
from campaign.queries.lookups import require
from campaign.web.pages import is_from_script

# The decorators below take their arguments from these URL prefixes.
CAMPAIGN = "c/<slug:slug>/"
TRACK = CAMPAIGN + "tracks/<slug:track_slug>/"
TEAM = CAMPAIGN + "teams/<int:team_id>/"
RUN = TEAM + "runs/<int:number>/"

View = Callable[..., HttpResponseBase]


def for_role(may: Callable[[Role], bool]) -> Callable[[View], View]:
    """Guard a view with a permission check, and pass it the visitor's role in place of the campaign's slug."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            role = Role.of(request.user, get_object_or_404(Campaign, slug=slug))
            if may(role):
                return view(request, role, **arguments)
            if role.user is None and may_see_campaign(role):
                return _to_log_in(request)
            raise Http404

        return guarded

    return decorate


def for_team(may: Callable[[Role, Team], bool]) -> Callable[[View], View]:
    """Guard a view with a permission check, and pass it the visitor's role and the team."""

    def decorate(view: View) -> View:
        @for_role(is_involved)
        @wraps(view)
        def guarded(request: HttpRequest, role: Role, team_id: int, **arguments: Any) -> HttpResponseBase:
            team = get_object_or_404(role.campaign.teams, pk=team_id)
            require(may(role, team))
            return view(request, role, team, **arguments)

        return guarded

    return decorate


def _to_log_in(request: HttpRequest) -> HttpResponseBase:
    # A script would follow the redirection, and put the log-in page inside the page that it is updating.
    if is_from_script(request):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return redirect_to_login(request.get_full_path())
