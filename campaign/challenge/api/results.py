from collections.abc import Callable, Iterator
from typing import Literal, Self

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import Field, JsonValue

from campaign.api.schemas import FILE_REPLY, Input, Line, Number, Output, Page
from campaign.challenge.api.access import ENTRY, EntryPath, actor_of
from campaign.challenge.api.changes import MAX_BATCH_SIZE, Changes
from campaign.challenge.api.test_sets import Result, Utterance, UtteranceQuery, named_utterances
from campaign.challenge.exports import downloads
from campaign.challenge.permissions import may_design, may_see_reviews
from campaign.challenge.queries.results import results_for, with_verdict
from campaign.challenge.queries.utterances import sent_for
from campaign.challenge.services import judging
from campaign.models import DerivedUtterance, Entry, State, SystemVersion
from campaign.permissions import Role
from scoring.challenge import records
from scoring.challenge.items import Verdict
from scoring.challenge.sheet_rows import LONGEST_OUTPUT

router = Router(tags=["Challenge: judging"])

_RESULTS = ENTRY + "/versions/{int:version_id}/results"


class VersionPath(EntryPath):
    version_id: Number

    def fetch_version(self, request: HttpRequest, may: Callable[[Role, Entry], bool]) -> tuple[Entry, SystemVersion]:
        _role, entry = self.fetch(request, may)
        return entry, get_object_or_404(entry.system.versions, pk=self.version_id)


class JudgedUtterance(Utterance):
    result: Result | None
    acceptable_meanings: list[JsonValue]

    @classmethod
    def all_of(cls, shown: list[DerivedUtterance], version: SystemVersion) -> Iterator[Self]:
        results = {pk: Result.model_validate(each) for pk, each in results_for(version, shown).items()}
        return (
            cls(
                **dict(Utterance.model_validate(each)),
                result=results.get(each.pk),
                acceptable_meanings=each.acceptable_meanings,
            )
            for each in shown
        )


class Judgement(Input):
    """A verdict or an output for one utterance. A field that is left out keeps its value."""

    utterance_id: Number
    revision: Number
    """The number of the revision that the system was given."""
    result_id: Number | None = None
    """The id of the utterance's current result when you judged it, if it had one."""
    verdict: Verdict | None = None
    note: Line | None = None
    output: str | None = Field(default=None, max_length=LONGEST_OUTPUT)

    def on(self, utterance: DerivedUtterance) -> records.Judgement:
        seen = self.result_id or 0
        return records.Judgement(
            utterance.full_id, self.verdict, self.note, self.output, revision=self.revision, seen_result=seen
        )


class Judgements(Input):
    judgements: list[Judgement] = Field(max_length=MAX_BATCH_SIZE)


class CarriedOver(Output):
    count: int


@router.get(_RESULTS, response=Page[JudgedUtterance])
def list_results(
    request: HttpRequest,
    path: Path[VersionPath],
    query: Query[UtteranceQuery],
    verdict: Literal["unjudged", "correct", "incomplete", "wrong", "automatic"] | None = None,
) -> Page[JudgedUtterance]:
    """List the approved utterances, each with its result for this version of the system."""
    entry, version = path.fetch_version(request, may_see_reviews)
    approved = query.apply_filters(sent_for(entry).filter(state=State.APPROVED))
    listed = with_verdict(approved, version, verdict) if verdict else approved
    return query.of_batch(listed, lambda shown: JudgedUtterance.all_of(shown, version))


@router.post(_RESULTS, response=Changes)
def judge_utterances(request: HttpRequest, path: Path[VersionPath], body: Judgements) -> Changes:
    """Give outputs, verdicts or both. An output is JSON or plain text, and is judged at once if its meaning is known.

    A verdict is refused if it would replace a person's that you have not seen.
    """
    entry, version = path.fetch_version(request, may_design)
    named = named_utterances(entry, [each.utterance_id for each in body.judgements])
    return Changes.of(judging.record(version, list(map(Judgement.on, body.judgements, named)), actor_of(request)))


@router.post(_RESULTS + "/{int:result_id}/undo", response={204: None})
def undo_verdict(request: HttpRequest, path: Path[VersionPath], result_id: Number) -> None:
    """Undo your last verdict."""
    _entry, version = path.fetch_version(request, may_design)
    judging.undo(version, result_id, actor_of(request))


@router.post(_RESULTS + "/carry-over", response=CarriedOver)
def carry_verdicts_over(request: HttpRequest, path: Path[VersionPath]) -> CarriedOver:
    """Copy people's verdicts from earlier versions wherever this version's output has the same facts."""
    _entry, version = path.fetch_version(request, may_design)
    return CarriedOver(count=judging.carry_over(version, actor_of(request)))


@router.get(_RESULTS + "/file", openapi_extra=FILE_REPLY)
def download_results(
    request: HttpRequest, path: Path[VersionPath], format: Literal["csv", "xlsx", "zip"] = "csv"
) -> HttpResponse:
    """Download the results as a sheet to fill in and upload, or as a zip of RESULT files."""
    return downloads.results(*path.fetch_version(request, may_see_reviews), format)
