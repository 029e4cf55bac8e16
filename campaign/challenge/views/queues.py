"""Helpers for the review form and the verdict form, which show one utterance at a time from a filtered queue."""

from typing import Any, TypeVar

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import patch_vary_headers

from campaign.challenge.forms.filters import QueueForm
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


def requested_utterance(filters: QueueForm, queue: Utterances) -> DerivedUtterance | None:
    at, after, before = (sent_utterance(filters.entry, filters.cleaned_data.get(name)) for name in _POSITIONS)
    # Going back ignores the state, because the utterance that was just decided has left the queue.
    return at or (
        next_in_queue(filters.in_any_state(), before, backwards=True) if before else next_in_queue(queue, after)
    )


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
