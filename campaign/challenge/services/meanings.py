"""Services that set expected meanings. Each works out again the automatic verdicts that depend on them."""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q

from campaign.challenge.services import automatic
from campaign.challenge.services.guards import Actor, locked_entry, refuse
from campaign.models import DerivedUtterance, Entry, InitialUtterance, Result
from campaign.services import db
from scoring.challenge.items import Verdict
from scoring.challenge.meaning_limits import meanings_fault
from scoring.challenge.meanings import Meaning, same_facts, without_keys
from scoring.challenge.records import Judgement
from scoring.notes import Note, translatable

MEANING_SET = Note("meaning", translatable("Its expected meaning is set."))
_INITIAL_SET = Note("meaning", translatable("It gives its initial utterance an expected meaning."))
_NOT_TAKEN = Note("other-meaning", translatable("The site expects another meaning for it, which stays."))


@transaction.atomic
def set_for_initials(entry: Entry, meanings_by_number: Mapping[int, list[Meaning]], actor: Actor) -> None:
    entry = locked_entry(entry, actor)
    initials = list(entry.initials.filter(number__in=meanings_by_number))
    for initial in initials:
        initial.meanings = _checked(meanings_by_number[initial.number])
    save(entry, initials, [], actor)


@transaction.atomic
def set_for_utterance(utterance: DerivedUtterance, meanings: list[Meaning], changes: bool, actor: Actor) -> None:
    """Set an utterance's own meanings. Unless its meaning changes, it also inherits those of its initial utterance."""
    entry, utterance = locked_entry(utterance.entry, actor), db.locked(utterance)
    utterance.meanings, utterance.meaning_changes = _checked(meanings), changes
    save(entry, [], [utterance], actor)


@transaction.atomic
def ignore_keys(entry: Entry, keys: Iterable[str], actor: Actor) -> None:
    entry = locked_entry(entry, actor)
    entry.ignored_keys = sorted(set(filter(None, map(str.strip, keys))))
    entry.save(update_fields=["ignored_keys"])
    automatic.judge_again(entry, entry.utterances.all(), actor)


def save(
    entry: Entry, initials: Sequence[InitialUtterance], utterances: Sequence[DerivedUtterance], actor: Actor
) -> None:
    """Save these rows' meanings. The entry must be locked."""
    db.update_many(initials, ["meanings"])
    db.update_many(utterances, ["meanings", "meaning_changes"])
    if initials or utterances:
        concerned = Q(initial__in=initials) | Q(pk__in=[each.pk for each in utterances])
        automatic.judge_again(entry, entry.utterances.filter(concerned), actor)


def take_stated(utterance: DerivedUtterance, judgement: Judgement) -> Note | None:
    """Take a row of results' meanings if the site has none, without saving them. Return a remark if there is news.

    A row never replaces a meaning, or says whether it changes: an old sheet would undo their correction.
    """
    stated, known = judgement.meanings or [], utterance.acceptable_meanings
    if judgement.meaning_changes not in (None, utterance.meaning_changes):
        return _NOT_TAKEN
    if all(_is_among(each, known, utterance.entry) for each in stated):
        return None
    if known:
        return _NOT_TAKEN
    if utterance.meaning_changes:
        utterance.meanings = stated
        return MEANING_SET
    utterance.initial.meanings = stated
    return _INITIAL_SET


def learn_from(result: Result, *, is_accepted: bool = False) -> None:
    """Take a person's verdict into the utterance's meanings, without saving them.

    A correct output becomes a meaning if it `is_accepted`, or if the meaning changes and none is known yet.
    """
    utterance, output = result.utterance, _as_meaning(result)
    if result.verdict != Verdict.CORRECT:
        forget(result)
    elif is_accepted or (utterance.meaning_changes and not utterance.meanings):
        widened = [*utterance.meanings, output]
        if not meanings_fault(widened) and not _is_among(output, utterance.acceptable_meanings, utterance.entry):
            utterance.meanings = widened


def forget(result: Result) -> None:
    """Remove a result's output from the utterance's own meanings, without saving them."""
    utterance, output = result.utterance, _as_meaning(result)
    utterance.meanings = [each for each in utterance.meanings if not _is_among(each, [output], utterance.entry)]


def _as_meaning(result: Result) -> Meaning:
    """Return the output with the top-level keys that the initial utterance's meanings state, if they state any.

    A changed meaning keeps its other keys too, since the change may lie there.
    """
    utterance = result.utterance
    output = without_keys(result.meaning, utterance.entry.ignored_keys)
    stated = [key for each in utterance.initial.meanings if isinstance(each, dict) for key in each]
    if not stated or not isinstance(output, dict):
        return output
    return {key: output.get(key) for key in stated} | (output if utterance.meaning_changes else {})


def _is_among(meaning: Meaning, meanings: Iterable[Meaning], entry: Entry) -> bool:
    return any(same_facts(meaning, each, entry.ignored_keys) for each in meanings)


def _checked(meanings: list[Meaning]) -> list[Meaning]:
    refuse(meanings_fault(meanings))
    return meanings
