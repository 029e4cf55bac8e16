from typing import Literal

from django.http import HttpRequest, HttpResponse
from ninja import Path, Router
from pydantic import Field

from campaign.api.schemas import FILE_REPLY, Input, Line, Number
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import MAX_BATCH_SIZE, Changes
from campaign.challenge.api.test_sets import named_utterances
from campaign.challenge.exports import downloads
from campaign.challenge.permissions import may_design, may_see_reviews
from campaign.challenge.queries.utterances import sent_for
from campaign.challenge.services import reviewing
from campaign.models import DerivedUtterance, State
from scoring.challenge import records

router = Router(tags=["Challenge: reviewing"])


class Decision(Input):
    utterance_id: Number
    revision: Number
    """The number of the revision that you read."""
    review_id: Number | None = None
    """The id of the utterance's current review when you read it, if it had one."""
    decision: Literal["approved", "rejected"]
    reason: records.Reason | None = None
    """`reason`, `comment` and `suggestion` apply to a rejection, which needs a reason."""
    comment: Line = ""
    suggestion: Line = ""
    meaning_changes: bool | None = None
    """An approval settles whether the meaning changes. By default it confirms what the challenger says."""

    def on(self, utterance: DerivedUtterance) -> records.Decision:
        name, seen = utterance.full_id, self.review_id or 0
        if self.decision == "approved":
            return records.Decision(
                name, self.revision, approves=True, seen_review=seen, meaning_changes=self.meaning_changes
            )
        return records.Decision(
            name, self.revision, False, self.reason, self.comment, self.suggestion, seen_review=seen
        )


class Decisions(Input):
    decisions: list[Decision] = Field(max_length=MAX_BATCH_SIZE)


@router.post(ENTRY + "/reviews", response=Changes)
def review_utterances(request: HttpRequest, path: Path[EntryPath], body: Decisions) -> Changes:
    """Approve or reject utterances. A decision is refused if anyone, even you, revised or decided on it meanwhile."""
    _role, entry = path.fetch(request, may_design)
    named = named_utterances(entry, [each.utterance_id for each in body.decisions])
    return Changes.of(reviewing.decide(entry, list(map(Decision.on, body.decisions, named)), actor_of(request)))


@router.post(ENTRY + "/reviews/{int:review_id}/undo", response={204: None})
def undo_review(request: HttpRequest, path: Path[EntryPath], review_id: Number) -> None:
    """Undo your last decision, and all those that you sent in the same request."""
    _role, entry = path.fetch(request, may_design)
    reviewing.undo(entry, review_id, actor_of(request))


@router.get(ENTRY + "/reviews/file", openapi_extra=FILE_REPLY)
def download_review_sheet(
    request: HttpRequest, path: Path[EntryPath], format: Literal["csv", "xlsx"] = "csv"
) -> HttpResponse:
    """Download the pending utterances as a sheet to fill in and upload."""
    _role, entry = path.fetch(request, may_see_reviews)
    return downloads.review_sheet(entry, sent_for(entry).filter(state=State.PENDING), format)
