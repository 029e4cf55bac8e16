from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TypeVar

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaign.config.http_server import RECEIVED_AT
from campaign.models import Track, User
from campaign.permissions import Role
from scoring.kinds.contract import Measure, Metric, View

Choice = TypeVar("Choice")
Named = TypeVar("Named", Measure, Metric, View)


def chosen(name: str | None, choices: Mapping[str, Choice], default: Choice) -> Choice:
    """Return the named choice, or the default if there is no name. An unknown name is a 404, not a silent default."""
    if name and name not in choices:
        raise Http404
    return choices[name] if name else default


def chosen_by_name(name: str | None, choices: Sequence[Named], default: Named | None = None) -> Named:
    """Do as `chosen` does, for objects with a `name`. The first is the default unless another is given."""
    return chosen(name, {each.name: each for each in choices}, default or choices[0])


def require(is_allowed: bool) -> None:
    if not is_allowed:
        raise Http404


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def track_of(role: Role, track_slug: str) -> Track:
    return get_object_or_404(role.campaign.tracks.select_related("live_board", "only_phase"), slug=track_slug)


def arrival_time(request: HttpRequest) -> datetime:
    """Return when the request arrived, which is the time that is compared with deadlines."""
    return request.META.get(RECEIVED_AT) or timezone.now()
