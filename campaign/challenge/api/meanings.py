from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Path, Query, Router
from pydantic import Field, JsonValue

from campaign.api.errors import invalid
from campaign.api.schemas import Input, Line, Number, Output, Page, Paging
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import MAX_BATCH_SIZE
from campaign.challenge.api.test_sets import named_utterances
from campaign.challenge.permissions import is_designer, may_design, may_see_reviews
from campaign.challenge.services import meanings

router = Router(tags=["Challenge: meanings"])


class InitialMeanings(Output):
    number: int
    text: str
    meanings: list[JsonValue]
    """These are the acceptable meanings, in the system's own terms."""


class Meanings(Page[InitialMeanings], Output):
    ignored_keys: list[str]
    """Verdicts leave these keys out at any depth, and always `confidence`."""


class NewInitialMeanings(Input):
    number: Number
    meanings: list[JsonValue]


class MeaningsEdit(Input):
    initials: list[NewInitialMeanings] = Field(default=[], max_length=MAX_BATCH_SIZE)
    ignored_keys: list[Line] | None = Field(default=None, max_length=100)


class OwnMeanings(Input):
    meaning_changes: bool
    """Unless this is true, the meanings of the initial utterance are acceptable too."""
    meanings: list[JsonValue]


@router.get(ENTRY + "/meanings", response=Meanings)
def list_meanings(request: HttpRequest, path: Path[EntryPath], paging: Query[Paging]) -> Meanings:
    """List the initial utterances with their expected meanings."""
    role, entry = path.fetch(request, may_see_reviews)
    initials = entry.initials.all() if is_designer(role, entry) else entry.initials.filter(is_published=True)
    return Meanings(**dict(paging.of(initials, InitialMeanings.model_validate)), ignored_keys=entry.ignored_keys)


@router.patch(ENTRY + "/meanings", response={204: None})
def set_meanings(request: HttpRequest, path: Path[EntryPath], body: MeaningsEdit) -> None:
    """Replace the meanings of these initial utterances, or the ignored keys. Automatic verdicts follow at once."""
    _role, entry = path.fetch(request, may_design)
    by_number = {each.number: each.meanings for each in body.initials}
    if by_number.keys() - set(entry.initials.values_list("number", flat=True)):
        raise invalid("initials", _("The system has no initial utterance with one of these numbers."))
    meanings.set_for_initials(entry, by_number, actor_of(request))
    if body.ignored_keys is not None:
        meanings.ignore_keys(entry, body.ignored_keys, actor_of(request))


@router.put(ENTRY + "/utterances/{int:utterance_id}/meanings", response={204: None})
def set_own_meanings(request: HttpRequest, path: Path[EntryPath], utterance_id: Number, body: OwnMeanings) -> None:
    """Replace the meanings that are acceptable for one derived utterance alone."""
    _role, entry = path.fetch(request, may_design)
    [utterance] = named_utterances(entry, [utterance_id])
    meanings.set_for_utterance(utterance, body.meanings, body.meaning_changes, actor_of(request))
