"""Undo for a lost draft. Drafts have no history, so the next page holds a form that saves the same text again."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

_SESSION_KEY = "lost_draft"


def offer(request: HttpRequest, text: str, url: str, fields: Mapping[str, str]) -> None:
    request.session[_SESSION_KEY] = {"text": text, "url": url, "posted": fields}


def take(request: HttpRequest) -> Any:
    return request.session.pop(_SESSION_KEY, None)
