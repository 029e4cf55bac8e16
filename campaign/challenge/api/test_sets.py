"""The API for the utterances that challengers have sent. Their own team and the system's designers see them."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Literal, Self

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Path, Query, Router
from pydantic import AliasPath, BeforeValidator, ConfigDict, Field

from campaign import models
from campaign.api.errors import invalid
from campaign.api.schemas import FILE_REPLY, Number, Output, Page, Paging
from campaign.challenge.api.access import ENTRY, EntryPath
from campaign.challenge.exports import downloads
from campaign.challenge.permissions import may_see_entry, may_see_reviews, may_see_test_set
from campaign.challenge.queries import utterances
from campaign.challenge.queries.utterances import sent_utterance
from campaign.permissions import Role

router = Router(tags=["Challenge: test sets"])


class Review(Output):
    id: int
    decision: str
    """The decision is `approved`, `rejected`, or `pending` once a first decision is undone."""
    reason: str
    comment: str
    suggestion: str


class Revision(Output):
    number: int
    text: str
    labels: list[str]
    reply: str
    meaning_changes: bool
    """The challenger says that its meaning is not that of the initial utterance."""


class Result(Output):
    id: int
    version_id: int
    verdict: str
    """The verdict is `correct`, `incomplete` or `wrong`. It is empty while there is only an output."""
    note: str
    output: str
    is_automatic: bool


class Utterance(Output):
    model_config = ConfigDict(validate_by_name=True)  # subclasses are built from this one's fields

    id: int
    name: Annotated[str, BeforeValidator(str)] = Field(validation_alias="full_id")
    """The id as files write it, such as `LEXI/3.1`."""
    team_id: int = Field(validation_alias=AliasPath("test_set", "team_id"))
    initial: int = Field(validation_alias="initial_number")
    state: str
    """The state is `draft`, `pending`, `approved`, `rejected` or `withdrawn`."""
    revision: Revision | None = Field(validation_alias="current")
    """The revision that was last sent."""
    review: Review | None
    meaning_changes: bool
    """This is the challenger's claim, until the designers settle it by approving."""
    is_suggested: bool
    """A rule suggested the text, and nobody has edited it."""


class Event(Output):
    kind: str
    """The kind is `withdrawal`, or else names the field with the details: `revision`, `review` or `result`."""
    author: str | None
    created_at: datetime
    revision: Revision | None = None
    review: Review | None = None
    result: Result | None = None

    @classmethod
    def of(cls, event: utterances.Event) -> Self:
        kind, author = type(event).__name__.lower(), event.author and event.author.name
        return cls.model_validate({"kind": kind, "author": author, "created_at": event.created_at, kind: event})


class TestSetVersion(Output):
    team_id: int = Field(validation_alias=AliasPath("test_set", "team_id"))
    number: int
    dated: date | None


class UtteranceQuery(Paging):
    team_id: Number | None = None
    initial: Number | None = None
    label: str = ""
    search: str = ""

    def apply_filters(self, sent: utterances.Utterances) -> utterances.Utterances:
        return utterances.Filter(self.team_id, self.initial, self.label, self.search).apply(sent)


@router.get(ENTRY + "/utterances", response=Page[Utterance])
def list_utterances(
    request: HttpRequest,
    path: Path[EntryPath],
    query: Query[UtteranceQuery],
    state: Literal["pending", "approved", "rejected", "withdrawn"] | None = None,
) -> Page[Utterance]:
    """List the utterances that were sent for a system. Its designers get them all, and a challenger gets its own."""
    role, entry = path.fetch(request, may_see_entry)
    sent = query.apply_filters(utterances.sent_for(entry).filter(test_set__in=_visible_sets(role, entry)))
    return query.of(sent.filter(state=state) if state else sent, Utterance.model_validate)


@router.get(ENTRY + "/utterances/{int:utterance_id}/history", response=Page[Event])
def list_history(
    request: HttpRequest, path: Path[EntryPath], utterance_id: Number, paging: Query[Paging]
) -> Page[Event]:
    """List an utterance's history, oldest first. Results are listed for the designers only."""
    role, entry = path.fetch(request, may_see_entry)
    utterance = sent_utterance(entry, utterance_id)
    if utterance is None or not may_see_test_set(role, entry, utterance.test_set.team):
        raise Http404
    return paging.of(utterances.history(utterance, with_results=may_see_reviews(role, entry)), Event.of)


@router.get(ENTRY + "/utterances/approved", openapi_extra=FILE_REPLY)
def download_approved(
    request: HttpRequest, path: Path[EntryPath], format: Literal["jsonl", "txt", "csv", "xlsx", "zip"] = "jsonl"
) -> HttpResponse:
    """Download the approved utterances, on which the designers run their system."""
    _role, entry = path.fetch(request, may_see_reviews)
    return downloads.approved_set(entry, format)


@router.get(ENTRY + "/test-sets", response=Page[TestSetVersion])
def list_test_sets(request: HttpRequest, path: Path[EntryPath], paging: Query[Paging]) -> Page[TestSetVersion]:
    """List every version of each challenger's test set."""
    versions = _versions(request, path).select_related("test_set").order_by("test_set", "number")
    return paging.of(versions, TestSetVersion.model_validate)


@router.get(ENTRY + "/test-sets/{int:team_id}/{int:number}", openapi_extra=FILE_REPLY)
def download_test_set(request: HttpRequest, path: Path[EntryPath], team_id: Number, number: Number) -> HttpResponse:
    """Download one version of a test set, as it was then, in a DERIVE file."""
    return downloads.test_set_version(
        get_object_or_404(_versions(request, path), test_set__team=team_id, number=number)
    )


def named_utterances(entry: models.Entry, ids: Sequence[int]) -> list[models.DerivedUtterance]:
    """Return the sent utterances with these ids, in order. An unknown or repeated id raises a 422 error."""
    found = {each.pk: each for each in utterances.in_order(entry.utterances.exclude(current=None).filter(pk__in=ids))}
    if unknown := [pk for pk in ids if pk not in found]:
        raise invalid(
            "utterance_id", _("No utterance with the id %(id)d was sent for this system.") % {"id": unknown[0]}
        )
    if len(found) < len(ids):
        raise invalid("utterance_id", _("An utterance is named twice."))
    return [found[pk] for pk in ids]


def _visible_sets(role: Role, entry: models.Entry) -> list[models.TestSet]:
    return [each for each in utterances.test_sets_of(entry) if may_see_test_set(role, entry, each.team)]


def _versions(request: HttpRequest, path: EntryPath) -> QuerySet[models.TestSetVersion]:
    return models.TestSetVersion.objects.filter(test_set__in=_visible_sets(*path.fetch(request, may_see_entry)))
