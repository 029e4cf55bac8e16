from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from campaign.challenge.permissions import may_follow_challenge
from campaign.models import Entry
from campaign.permissions import Role
from campaign.queries.lookups import require
from campaign.web.access import View, for_role
from campaign.web.pages import page


def for_entry(
    may: Callable[[Role, Entry], bool], among: Callable[[Role], bool] = may_follow_challenge
) -> Callable[[View], View]:
    """Guard a view with a permission check, and pass it the visitor's role and the system's entry."""

    def decorate(view: View) -> View:
        @for_role(among)
        @wraps(view)
        def guarded(request: HttpRequest, role: Role, system_id: int, **arguments: Any) -> HttpResponseBase:
            entry = get_object_or_404(role.campaign.challenge.entries.select_related("system__team"), pk=system_id)
            require(may(role, entry))
            return view(request, role, entry, **arguments)

        return guarded

    return decorate


def entry_page(request: HttpRequest, role: Role, entry: Entry, name: str, **context: Any) -> HttpResponse:
    return page(request, role, f"challenge/{name}.html", entry=entry, challenge=entry.challenge, **context)
