"""Services that record the verdicts and outputs of one version of a system."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F

from campaign.challenge.queries.results import last_verdict, verdicts_to_carry
from campaign.challenge.queries.utterances import find_sent
from campaign.challenge.services.guards import UNKNOWN_ID, Actor, locked_entry, raise_if_refused
from campaign.models import Basis, DerivedUtterance, Entry, Result, Review, Revision, State, SystemVersion
from campaign.models.changes import Change, Outcome, Subject
from campaign.services import db
from campaign.services.errors import RefusedError
from scoring.challenge.items import Verdict
from scoring.challenge.records import Judgement
from scoring.challenge.wording import comparable, note_fault
from scoring.notes import Note, excerpt, translatable

_NOT_APPROVED = Note("not-approved", translatable("It is not approved, and only approved utterances are judged."))
_AMBIGUOUS_WORDING = Note(
    "other-text", translatable("Another wording of it was approved earlier. Add a “text” or a “revision” column.")
)
_NO_VERDICT = Note("unjudged", translatable("It is listed with no verdict."))
_OTHER_TEXT = translatable("This is for another wording than the approved one, which is “%(text)s”.")
_NEW_OUTPUT = translatable("Output: %(output)s")
_OUTPUT_UNDER_VERDICT = Note("output", translatable("Its output changes, and its verdict stays."))
_CARRIED_VERDICT_CLEARED = Note(
    "output", translatable("Its verdict was carried over for the old output, and is cleared.")
)
_JUDGED_MEANWHILE = translatable("%(name)s changed its result meanwhile.")


@transaction.atomic
def record(version: SystemVersion, judgements: Sequence[Judgement], actor: Actor) -> list[Change]:
    entry = locked_entry(version.system.entry, actor)
    utterances = find_sent(entry, [judgement.id for judgement in judgements])
    standing = {
        each.utterance_id: each for each in version.results.standing().filter(utterance__in=utterances.values())
    }
    wording_check = _WordingCheck(list(utterances.values()))
    seen = {0: Result(), **version.results.in_bulk([each.seen_result for each in judgements if each.seen_result])}
    failures = Result.objects.filter(utterance__in=utterances.values()).exclude(verdict__in=("", Verdict.CORRECT))
    error_notes = set(failures.values_list("utterance", "note"))
    changes, results = [], {}
    for judgement in judgements:
        utterance = utterances.get(judgement.id)
        change = Change(Subject.RESULT, Outcome.REFUSED, str(judgement.id), file=judgement.file, line=judgement.line)
        change = replace(change, text=judgement.text or (utterance.sent.text if utterance else ""))
        if utterance is None:
            changes.append(replace(change, remarks=(UNKNOWN_ID,)))
        elif not judgement.verdict and not judgement.output:
            has_verdict = utterance.pk in standing and standing[utterance.pk].verdict
            unjudged = replace(change, outcome=Outcome.ABSENT, remarks=(_NO_VERDICT,))
            changes.append(replace(change, outcome=Outcome.UNCHANGED) if has_verdict else unjudged)
        elif fault := wording_check.fault(utterance, judgement) or note_fault(judgement.note or ""):
            changes.append(replace(change, remarks=(fault,)))
        else:
            old = standing.get(utterance.pk, Result())
            downloaded = None if judgement.seen_result is None else seen.get(judgement.seen_result)
            judgement = _edits_only(judgement, downloaded)
            if (
                judgement.verdict == Verdict.CORRECT
                and judgement.note
                and (utterance.pk, judgement.note) in error_notes
            ):
                judgement = replace(judgement, note="")  # the sheet still holds the note of the failure
            new = _merged(old, judgement, Result(utterance=utterance, revision=utterance.sent, version=version))
            if _has_conflict(judgement, downloaded, old, new, actor):
                changes.append(replace(change, was=old.verdict, remarks=(_judged_meanwhile(old, entry),)))
                continue
            changes.append(_compared(change, old, new))
            if changes[-1].is_effective:
                standing[utterance.pk] = results[utterance.pk] = new
    _save(version, results.values(), actor)
    return changes


@transaction.atomic
def judge(version: SystemVersion, judgement: Judgement, seen_result: int, actor: Actor) -> None:
    """Record one verdict from the page. `seen_result` is the id of the result that the page showed, or 0."""
    entry = locked_entry(version.system.entry, actor)
    utterances = find_sent(entry, [judgement.id]).values()
    if (standing := version.results.standing().filter(utterance__in=utterances).first()) and standing.pk != seen_result:
        raise RefusedError(_judged_meanwhile(standing, entry))
    raise_if_refused(record(version, [judgement], actor))


@transaction.atomic
def undo(version: SystemVersion, seen_result: int, actor: Actor) -> DerivedUtterance:
    locked_entry(version.system.entry, actor)
    undone = last_verdict(version, actor.user)
    if undone is None or undone.pk != seen_result:
        raise RefusedError(Note("overtaken", translatable("That verdict no longer stands, so it cannot be undone.")))
    same_wording = version.results.filter(utterance=undone.utterance, revision__text=undone.revision.text)
    before = same_wording.filter(pk__lt=undone.pk).order_by("pk").last() or Result()
    kept = {name: getattr(before, name) for name in ("verdict", "note", "carried_from")}
    result = Result(utterance=undone.utterance, revision=undone.revision, version=version, output=undone.output, **kept)
    _save(version, [result], replace(actor, basis=Basis.UNDO))
    return undone.utterance


@transaction.atomic
def carry_over(version: SystemVersion, actor: Actor) -> int:
    """Copy the verdicts of earlier versions wherever the output is the same. Return how many were copied."""
    locked_entry(version.system.entry, actor)
    results = [
        Result(
            utterance_id=earlier.utterance_id,
            revision_id=earlier.revision_id,
            version=version,
            verdict=earlier.verdict,
            note=earlier.note,
            output=earlier.output,
            carried_from_id=earlier.version_id,
        )
        for earlier in verdicts_to_carry(version)
    ]
    _save(version, results, replace(actor, basis=Basis.CARRIED))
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


class _WordingCheck:
    """A check that a judgement is about the currently approved text."""

    def __init__(self, utterances: list[DerivedUtterance]) -> None:
        revised = [utterance.pk for utterance in utterances if utterance.sent.number > 1]
        self._texts: dict[int, dict[int, str]] = defaultdict(dict)
        for revision in Revision.objects.filter(utterance__in=revised):
            self._texts[revision.utterance_id][revision.number] = revision.text
        approvals = Review.objects.filter(revision__utterance__in=revised, decision=State.APPROVED)
        of_other_texts = approvals.exclude(revision__text=F("revision__utterance__current__text"))
        self._ambiguous = set(of_other_texts.values_list("revision__utterance", flat=True))

    def fault(self, utterance: DerivedUtterance, judgement: Judgement) -> Note | None:
        current = utterance.sent
        if utterance.state != State.APPROVED:
            return _NOT_APPROVED
        claimed = [judgement.text] if judgement.text else []
        if judgement.revision is not None:
            claimed.append({**self._texts[utterance.pk], current.number: current.text}.get(judgement.revision, ""))
        if any(comparable(text) != comparable(current.text) for text in claimed):
            return Note("other-text", _OTHER_TEXT, {"text": current.text})
        return _AMBIGUOUS_WORDING if not claimed and utterance.pk in self._ambiguous else None


def _judged_meanwhile(standing: Result, entry: Entry) -> Note:
    return Note("overtaken", _JUDGED_MEANWHILE, {"name": str(standing.author or entry.team)})


def _edits_only(judgement: Judgement, downloaded: Result | None) -> Judgement:
    """Drop the values that a sheet only repeats from its download, since they may have been corrected meanwhile."""
    if downloaded is None:
        return judgement
    if (judgement.verdict, judgement.note or "") == (downloaded.verdict, downloaded.note):
        judgement = replace(judgement, verdict=None, note=None)
    return replace(judgement, output=None) if judgement.output == downloaded.output else judgement


def _has_conflict(judgement: Judgement, downloaded: Result | None, old: Result, new: Result, actor: Actor) -> bool:
    """Return whether the verdict changed since the sheet's download. The user's own earlier upload is no conflict."""
    is_own_upload = (old.basis, old.author_id) == (Basis.FILE, getattr(actor.user, "pk", None))
    if downloaded is None or not judgement.verdict or is_own_upload:
        return False
    return (old.verdict, old.note) not in ((downloaded.verdict, downloaded.note), (new.verdict, new.note), ("", ""))


def _merged(old: Result, judgement: Judgement, new: Result) -> Result:
    new.verdict, new.output = judgement.verdict or old.verdict, judgement.output or old.output
    if old.carried_from_id and not judgement.verdict and new.output != old.output:
        new.verdict = ""  # the verdict was carried over, and held only for the old output
    new.note = judgement.note if judgement.note is not None else old.note if new.verdict == old.verdict else ""
    new.carried_from_id = None if judgement.verdict or not new.verdict else old.carried_from_id
    return new


def _compared(change: Change, old: Result, new: Result) -> Change:
    change = replace(change, was=old.verdict, old_detail=old.note, detail=new.note)
    if (old.verdict, old.note, old.output) == (new.verdict, new.note, new.output):
        return replace(change, outcome=Outcome.UNCHANGED)
    replaces_output = bool(old.output) and old.output != new.output
    remarks = [Note("output", _NEW_OUTPUT, {"output": excerpt(new.output)})] if old.output != new.output else []
    if replaces_output and old.verdict and old.verdict == new.verdict:
        remarks.append(_OUTPUT_UNDER_VERDICT)
    if old.verdict and not new.verdict:
        remarks.append(_CARRIED_VERDICT_CLEARED)
    replaces_verdict = bool(old.verdict) and (old.verdict, old.note) != (new.verdict, new.note)
    outcome = Outcome.CHANGED if replaces_output or replaces_verdict else Outcome.NEW
    return replace(change, outcome=outcome, replaces=old.pk, becomes=new.verdict, remarks=tuple(remarks))


def _save(version: SystemVersion, results: Iterable[Result], actor: Actor) -> None:
    db.locked(version)  # an empty version may be deleted meanwhile
    results = list(results)
    for result in results:
        result.author, result.created_at, result.basis = actor.user, actor.at, actor.basis
    version.results.standing().filter(utterance__in=[each.utterance_id for each in results]).update(is_standing=False)
    Result.objects.bulk_create(results)
