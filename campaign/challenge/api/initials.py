from typing import Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import Field

from campaign.api.schemas import FILE_REPLY, Input, Line, Number, Output, Page, Paging
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import MAX_BATCH_SIZE, Changes, Seal
from campaign.challenge.exports import downloads
from campaign.challenge.permissions import is_designer, may_design, may_see_entry
from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.services import initials
from campaign.models import InitialUtterance
from scoring.challenge.records import InitialWording

router = Router(tags=["Challenge: initial utterances"])


class Initial(Output):
    number: int
    text: str
    is_published: bool
    revision: int


class Initials(Page[Initial], Output):
    seal: str | None
    """A hash of all the current drafts, which `publish_initials` needs. Only the system's designers get it."""


class NewInitials(Input):
    texts: list[Line] = Field(max_length=MAX_BATCH_SIZE)


class Correction(Input):
    text: Line
    seen_text: Line
    """The text that you are replacing."""


@router.get(ENTRY + "/initials", response=Initials)
def list_initials(request: HttpRequest, path: Path[EntryPath], paging: Query[Paging]) -> Initials:
    """List a system's initial utterances. Only its designers see the drafts."""
    role, entry = path.fetch(request, may_see_entry)
    if not is_designer(role, entry):
        return Initials(**dict(paging.of(entry.initials.filter(is_published=True), Initial.model_validate)), seal=None)
    own = list(entry.initials.all())
    seal = hash_of_drafts(each for each in own if not each.is_published)
    return Initials(**dict(paging.of(own, Initial.model_validate)), seal=seal)


@router.post(ENTRY + "/initials", response=Changes)
def add_initials(request: HttpRequest, path: Path[EntryPath], body: NewInitials) -> Changes:
    """Add initial utterances as drafts. A text that already exists is left as it is."""
    _role, entry = path.fetch(request, may_design)
    wordings = [InitialWording(None, text) for text in body.texts]
    return Changes.of(initials.write(entry, wordings, actor_of(request))[: len(wordings)])


@router.put(ENTRY + "/initials/{int:number}", response=Initial)
def correct_initial(request: HttpRequest, path: Path[EntryPath], number: Number, body: Correction) -> InitialUtterance:
    """Correct an initial utterance. If it is published, the teams that derived from it are told."""
    _role, entry = path.fetch(request, may_design)
    initials.correct(get_object_or_404(entry.initials, number=number), body.seen_text, body.text, actor_of(request))
    return entry.initials.get(number=number)


@router.delete(ENTRY + "/initials/{int:number}", response={204: None})
def delete_initial(request: HttpRequest, path: Path[EntryPath], number: Number) -> None:
    """Delete an initial utterance. Only a draft can be deleted."""
    _role, entry = path.fetch(request, may_design)
    initials.delete_draft(get_object_or_404(entry.initials, number=number), actor_of(request))


@router.post(ENTRY + "/initials/publish", response={204: None})
def publish_initials(request: HttpRequest, path: Path[EntryPath], body: Seal) -> None:
    """Publish all the draft initial utterances. By doing so, you confirm that your system handles them."""
    _role, entry = path.fetch(request, may_design)
    initials.publish(entry, body.seal, actor_of(request))


@router.get(ENTRY + "/initials/file", openapi_extra=FILE_REPLY)
def download_initials(
    request: HttpRequest, path: Path[EntryPath], format: Literal["txt", "csv", "xlsx"] = "txt"
) -> HttpResponse:
    role, entry = path.fetch(request, may_see_entry)
    return downloads.initials(entry, format, with_drafts=is_designer(role, entry))
