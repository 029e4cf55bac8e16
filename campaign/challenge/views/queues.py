"""Helpers for the review form and the verdict form, which show one utterance at a time from a filtered queue."""

from typing import Any, TypeVar

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import patch_vary_headers

from campaign.challenge.forms.filters import QueueForm
from campaign.challenge.forms.steps import CardForm
from campaign.challenge.queries.utterances import Utterances, next_in_queue, sent_utterance
from campaign.challenge.views.access import entry_page
from campaign.models import DerivedUtterance, Entry
from campaign.permissions import Role
from campaign.web.pages import is_from_script

Form = TypeVar("Form", bound=forms.Form)

PAGE_SIZE = 100
_POSITIONS = ("at", "after", "before")


def posted_form(request: HttpRequest, form_class: type[Form]) -> Form:
    """Return the posted form, or answer 400. Use it where the services explain every mistake that a person can make."""
    form = form_class(request.POST)
    if not form.is_valid():
        raise BadRequest
    return form


def card_contents(
    request: HttpRequest, filters: QueueForm, queue: Utterances, form_class: type[CardForm]
) -> tuple[DerivedUtterance | None, dict[str, Any]]:
    """Return the utterance to show and what was typed. If a post was refused, its card is shown again."""
    is_refused = request.method == "POST" and "undo" not in request.POST
    typed = posted_form(request, form_class).cleaned_data if is_refused else {}
    at, after, before = (sent_utterance(filters.entry, filters.cleaned_data.get(name)) for name in _POSITIONS)
    if named := sent_utterance(filters.entry, typed.get("utterance")) or at:
        return named, typed
    if before:  # going back ignores the state, because the utterance that was just decided has left the queue
        return next_in_queue(filters.in_any_state(), before, backwards=True), typed
    return next_in_queue(queue, after), typed


def filter_query_string(request: HttpRequest, **position: object) -> str:
    """Return the page's query string, with its position in the queue replaced."""
    query = request.GET.copy()
    for name in (*_POSITIONS, "page"):
        query.pop(name, None)
    for name, value in position.items():
        query[name] = str(value)
    return f"?{query.urlencode()}"


def redirect_in_queue(request: HttpRequest, **position: object) -> HttpResponse:
    return redirect(request.path + filter_query_string(request, **position))


def card_page(request: HttpRequest, role: Role, entry: Entry, name: str, **context: Any) -> HttpResponse:
    """Render the whole page, or only its card if a script sent the request."""
    template = f"{name}_card" if is_from_script(request) else name
    response = entry_page(request, role, entry, template, query=filter_query_string(request), **context)
    patch_vary_headers(response, ["HX-Request"])
    return response
