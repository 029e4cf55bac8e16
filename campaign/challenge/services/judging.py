"""Services that record the verdicts and outputs of one version of a system."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction

from campaign.challenge.queries.results import last_verdict, verdicts_to_carry
from campaign.challenge.queries.utterances import find_sent
from campaign.challenge.services import automatic, meanings
from campaign.challenge.services.guards import Actor, locked_entry, raise_if_refused
from campaign.challenge.services.recording import Recording, judged_meanwhile, replaces_output
from campaign.models import Basis, DerivedUtterance, Entry, Result, State, SystemVersion
from campaign.models.changes import Change, Outcome, Subject
from campaign.services import db
from campaign.services.errors import RefusedError
from scoring.challenge.items import Verdict
from scoring.challenge.records import Judgement
from scoring.notes import Note, translatable


@transaction.atomic
def record(version: SystemVersion, judgements: Sequence[Judgement], actor: Actor) -> list[Change]:
    entry = locked_entry(version.system.entry, actor)
    db.locked(version)  # an empty version may be deleted meanwhile
    return Recording(entry, version, judgements, actor).changes


@transaction.atomic
def judge(
    version: SystemVersion, judgement: Judgement, seen_result: int, actor: Actor, *, as_meaning: bool = False
) -> None:
    """Record one verdict from the page. `seen_result` is the id of the result that the page showed, or 0."""
    entry = locked_entry(version.system.entry, actor)
    utterances = find_sent(entry, [judgement.id]).values()
    if (standing := version.results.standing().filter(utterance__in=utterances).first()) and standing.pk != seen_result:
        raise RefusedError(judged_meanwhile(standing, entry))
    raise_if_refused(Recording(entry, version, [judgement], actor, as_meanings=as_meaning).changes)


@transaction.atomic
def undo(version: SystemVersion, seen_result: int, actor: Actor) -> DerivedUtterance:
    entry = locked_entry(version.system.entry, actor)
    undone = last_verdict(version, actor.user)
    if undone is None or undone.pk != seen_result:
        raise RefusedError(Note("overtaken", translatable("That verdict no longer stands, so it cannot be undone.")))
    utterance = undone.utterance
    same_wording = version.results.filter(utterance=utterance, revision__text=undone.revision.text)
    before = same_wording.filter(pk__lt=undone.pk).order_by("pk").last() or Result()
    result = Result(utterance=utterance, revision=undone.revision, version=version, output=undone.output)
    if not before.is_automatic and not replaces_output(before, result, entry):
        result.verdict, result.note, result.carried_from_id = before.verdict, before.note, before.carried_from_id
    if undone.verdict == Verdict.CORRECT != before.verdict:
        meanings.forget(undone)
    automatic.save_results([result], replace(actor, basis=Basis.UNDO))
    meanings.save(entry, [], [utterance], actor)
    return utterance


@transaction.atomic
def carry_over(version: SystemVersion, actor: Actor) -> int:
    """Copy people's verdicts from earlier versions wherever the output has the same facts. Return how many."""
    locked_entry(version.system.entry, actor)
    results = [
        Result(
            utterance_id=own.utterance_id,
            revision_id=own.revision_id,
            version=version,
            verdict=earlier.verdict,
            note=earlier.note,
            output=own.output,
            carried_from_id=earlier.version_id,
        )
        for own, earlier in verdicts_to_carry(version)
    ]
    automatic.save_results(results, replace(actor, basis=Basis.CARRIED))
    return len(results)


def absent_from(entry: Entry, judgements: Sequence[Judgement]) -> list[Change]:
    """Return the approved utterances that an upload leaves out, for the challengers that it names."""
    named = {judgement.id for judgement in judgements}
    approved = entry.utterances.filter(state=State.APPROVED, test_set__team__code__in={each.team for each in named})
    return [
        Change(Subject.RESULT, Outcome.ABSENT, str(utterance), utterance.sent.text)
        for utterance in approved.select_related("current", "test_set__team").order_by(*DerivedUtterance.ORDER)
        if utterance.full_id not in named
    ]
