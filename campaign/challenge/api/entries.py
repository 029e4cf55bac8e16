from datetime import datetime
from typing import Annotated, Self

from django.http import HttpRequest
from django.utils import timezone
from ninja import Path, Query, Router
from pydantic import AfterValidator, AliasPath, Field

from campaign import models
from campaign.api.access import CampaignPath
from campaign.api.model_forms import edit
from campaign.api.schemas import Input, Output, Page, Paging
from campaign.api.systems import SystemSummary
from campaign.api.teams import TeamName
from campaign.challenge.api.access import CHALLENGE, ENTRY, EntryPath
from campaign.challenge.forms.entries import EntryForm
from campaign.challenge.permissions import is_designer, may_challenge, may_design, may_follow_challenge, may_see_entry
from campaign.challenge.queries.progress import entries_of, progress_of
from campaign.models.campaigns import end_of
from campaign.permissions import Role, may_see_campaign

router = Router(tags=["Challenge: systems"])
ClosingTime = Annotated[datetime, AfterValidator(end_of)]


class Challenge(Output):
    initial_target: int
    derived_target: int
    """The number of utterances that each challenger should derive from each initial utterance."""
    initials_due: datetime | None
    writing_closes_at: ClosingTime | None = Field(validation_alias="writing_deadline")
    """`writing_closes_at` and `validation_closes_at` are each the first instant that is too late."""
    validation_closes_at: ClosingTime | None = Field(validation_alias="validation_deadline")
    results_due: datetime | None


class Entry(SystemSummary):
    """An entry is a system that takes part in a challenge."""

    code: str
    team: TeamName
    domain: str
    language: str
    """It is `fr`, `en` or `pt` if challengers can have rewrites suggested, and is empty otherwise."""
    encoding: str
    constraints: str
    you_design: bool
    you_challenge: bool

    @classmethod
    def of(cls, entry: models.Entry, role: Role) -> Self:
        return cls(
            **dict(SystemSummary.model_validate(entry.system)),
            code=entry.code,
            team=TeamName.model_validate(entry.team),
            domain=entry.domain,
            language=entry.language,
            encoding=entry.encoding,
            constraints=entry.constraints,
            you_design=is_designer(role, entry),
            you_challenge=may_challenge(role, entry),
        )


class EntryEdit(Input):
    code: str | None = None
    domain: str | None = None
    language: str | None = None
    encoding: str | None = None
    constraints: str | None = None


class Progress(Output):
    """The progress of one challenger on one system."""

    system_id: int = Field(validation_alias=AliasPath("entry", "pk"))
    team_id: int = Field(validation_alias=AliasPath("team", "pk"))
    target: int
    pending: int
    rejected: int
    approved: int
    judged: int
    """The number of utterances that have a verdict for the system's latest version with any result."""


@router.get(CHALLENGE, response=Challenge)
def get_challenge(request: HttpRequest, path: Path[CampaignPath]) -> Challenge:
    """Return the challenge's targets and deadlines."""
    role = path.role(request, lambda role: role.campaign.is_challenge and may_see_campaign(role))
    return Challenge.model_validate(role.campaign.challenge)


@router.get(CHALLENGE + "/progress", response=Page[Progress])
def list_progress(request: HttpRequest, path: Path[CampaignPath], paging: Query[Paging]) -> Page[Progress]:
    whole = progress_of(path.role(request, may_follow_challenge).campaign.challenge, timezone.now())
    return paging.of([pair for system in whole.systems for pair in system.pairs], Progress.model_validate)


@router.get(CHALLENGE + "/systems", response=Page[Entry])
def list_entries(request: HttpRequest, path: Path[CampaignPath], paging: Query[Paging]) -> Page[Entry]:
    """List the systems in the challenge. A system enters it when its team declares the system."""
    role = path.role(request, may_follow_challenge)
    return paging.of(entries_of(role.campaign.challenge), lambda entry: Entry.of(entry, role))


@router.get(ENTRY, response=Entry)
def get_entry(request: HttpRequest, path: Path[EntryPath]) -> Entry:
    role, entry = path.fetch(request, may_see_entry)
    return Entry.of(entry, role)


@router.patch(ENTRY, response=Entry)
def describe_entry(request: HttpRequest, path: Path[EntryPath], body: EntryEdit) -> Entry:
    role, entry = path.fetch(request, may_design)
    edit(EntryForm, entry, body)
    return Entry.of(entry, role)
