"""The API for a challenger's own utterances for one system, drafts included."""

from collections.abc import Callable, Sequence
from typing import Literal, Self

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status

from campaign.api.schemas import FILE_REPLY, Input, Line, Number, Output, Page, Paging, Remark
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import Changes, Seal
from campaign.challenge.api.test_sets import Utterance
from campaign.challenge.exports import downloads
from campaign.challenge.permissions import may_challenge, may_see_desk
from campaign.challenge.queries.desk import Desk, line_warnings
from campaign.challenge.services import drafting
from campaign.models import DerivedUtterance, Entry, Team
from campaign.permissions import Role
from scoring.challenge.labels import join_labels, split_labels
from scoring.notes import Note

router = Router(tags=["Challenge: writing"])

_LINE = ENTRY + "/desk/{int:utterance_id}"


class DeskPath(EntryPath):
    def fetch_desk(self, request: HttpRequest, may: Callable[[Role, Entry], bool]) -> tuple[Entry, Team]:
        role, entry = self.fetch(request, may)
        assert role.team is not None
        return entry, role.team


class LinePath(DeskPath):
    utterance_id: Number

    def fetch_line(self, request: HttpRequest) -> DerivedUtterance:
        entry, team = self.fetch_desk(request, may_challenge)
        return get_object_or_404(entry.utterances, test_set__team=team, pk=self.utterance_id)


class Draft(Output):
    text: str
    labels: list[str]
    reply: str
    meaning_changes: bool


class DeskLine(Utterance):
    draft: Draft | None
    """The wording that has not been sent yet."""
    edits: int
    """The number of edits so far. Send it back with a change, so that you do not overwrite a teammate's edit."""
    doubts: list[Remark]

    @classmethod
    def with_warnings(cls, utterance: DerivedUtterance, warnings: Sequence[Note]) -> Self:
        draft = Draft(
            text=utterance.draft_text,
            labels=utterance.draft_labels,
            reply=utterance.draft_reply,
            meaning_changes=utterance.draft_meaning_changes,
        )
        return cls(
            **dict(Utterance.model_validate(utterance)),
            draft=draft if draft.text else None,
            edits=utterance.edits,
            doubts=Remark.all_of(warnings),
        )

    @classmethod
    def of_one(cls, utterance: DerivedUtterance) -> Self:
        return cls.with_warnings(utterance, line_warnings(utterance))


class DeskLines(Page[DeskLine], Output):
    seal: str
    """A hash of all the current drafts, which `send_drafts` needs."""
    corrected_initials: list[int]
    """The numbers of the initial utterances that were corrected after you derived from them."""


class Wording(Input):
    text: Line
    labels: list[Line] = []
    meaning_changes: bool = False

    def as_draft(self, reply: str = "") -> drafting.Draft:
        return drafting.Draft(self.text, split_labels(join_labels(self.labels)), reply, self.meaning_changes)


class NewDraft(Wording):
    initial: Number
    """The number of the initial utterance that the draft derives from."""


class SeenEdits(Input):
    edits: Number


class DraftEdit(Wording, SeenEdits):
    reply: Line = ""
    """Your reply to a rejection. With a reply, the same text can be sent again."""


class SeenCorrection(Input):
    initial: Number
    revision: Number


@router.get(ENTRY + "/desk", response=DeskLines)
def list_desk(request: HttpRequest, path: Path[DeskPath], paging: Query[Paging]) -> DeskLines:
    desk = Desk(*path.fetch_desk(request, may_see_desk))
    page = paging.of(desk.utterances, lambda each: DeskLine.with_warnings(each, desk.warnings[each.pk]))
    return DeskLines(**dict(page), seal=desk.draft_hash, corrected_initials=[each.number for each in desk.corrected])


@router.post(ENTRY + "/desk", response={200: DeskLine, 201: DeskLine})
def add_draft(request: HttpRequest, path: Path[DeskPath], body: NewDraft) -> Status[DeskLine]:
    """Add a draft. If your team already has this wording for that initial utterance, the answer is 200 with it."""
    entry, team = path.fetch_desk(request, may_challenge)
    initial = get_object_or_404(entry.initials, number=body.initial, is_published=True)
    utterance, is_new = drafting.add_once(initial, team, body.as_draft(), actor_of(request))
    return Status(201 if is_new else 200, DeskLine.of_one(utterance))


@router.put(_LINE + "/draft", response=DeskLine)
def edit_draft(request: HttpRequest, path: Path[LinePath], body: DraftEdit) -> DeskLine:
    """Edit a draft. Use this also to revise a sent utterance, to adopt a suggestion, or to restore a withdrawn one."""
    utterance = drafting.edit(path.fetch_line(request), body.edits, body.as_draft(body.reply), actor_of(request))
    return DeskLine.of_one(utterance)


@router.delete(_LINE + "/draft", response={204: None})
def discard_draft(request: HttpRequest, path: Path[LinePath], edits: Number) -> None:
    """Discard an utterance's draft. Any wording that was already sent stays."""
    drafting.discard(path.fetch_line(request), edits, actor_of(request))


@router.post(_LINE + "/withdraw", response=DeskLine)
def withdraw_utterance(request: HttpRequest, path: Path[LinePath], body: SeenEdits) -> DeskLine:
    """Withdraw an utterance. This is possible only while it has no result."""
    drafting.withdraw(path.fetch_line(request), body.edits, actor_of(request))
    return DeskLine.of_one(path.fetch_line(request))


@router.post(ENTRY + "/desk/send", response=Changes)
def send_drafts(request: HttpRequest, path: Path[DeskPath], body: Seal) -> Changes:
    """Send all your drafts as the test set's next version. A draft that is refused stays a draft."""
    return Changes.of(drafting.send_drafts(*path.fetch_desk(request, may_challenge), body.seal, actor_of(request)))


@router.post(ENTRY + "/desk/acknowledge", response={204: None})
def acknowledge_correction(request: HttpRequest, path: Path[DeskPath], body: SeenCorrection) -> None:
    """Say that your team has seen this revision of an initial utterance."""
    entry, team = path.fetch_desk(request, may_challenge)
    initial = get_object_or_404(entry.initials, number=body.initial, is_published=True)
    drafting.acknowledge_correction(initial, body.revision, team, actor_of(request))


@router.get(ENTRY + "/desk/file", openapi_extra=FILE_REPLY)
def download_writing_sheet(
    request: HttpRequest, path: Path[DeskPath], format: Literal["csv", "xlsx"] = "csv"
) -> HttpResponse:
    return downloads.writing_sheet(Desk(*path.fetch_desk(request, may_see_desk)), format)
