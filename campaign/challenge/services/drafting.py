"""A challenger's actions at the writing desk: saving, discarding and sending drafts."""

from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Max

from campaign.challenge.queries.desk import drafts_of
from campaign.challenge.services.guards import Actor, raise_if_refused, refuse, refuse_unseen_drafts
from campaign.challenge.services.sending import HAS_RESULT, clear_draft, locked_test_set, send
from campaign.models import DerivedUtterance, Entry, InitialUtterance, Result, State, Team
from campaign.models.changes import Change, Outcome
from campaign.services import db
from campaign.services.errors import RefusedError
from scoring.challenge.labels import join_labels
from scoring.challenge.records import DerivedWording
from scoring.challenge.wording import comment_fault, utterance_fault
from scoring.notes import Note, translatable

_OVERTAKEN = translatable("This line was changed elsewhere, and now reads: “%(text)s”.")


@dataclass(frozen=True)
class Draft:
    text: str
    labels: tuple[str, ...] = ()
    reply: str = ""
    meaning_changes: bool = False
    suggested_text: str = field(default="", compare=False)
    """A rule suggested this text, from which the author started."""


class EditConflictError(RefusedError):
    def __init__(self, utterance: DerivedUtterance) -> None:
        shown = f"{utterance.own_text} [{join_labels(utterance.own_labels)}] {utterance.draft_reply}".strip()
        super().__init__(Note("overtaken", _OVERTAKEN, {"text": shown}))
        self.edits = utterance.edits


@transaction.atomic
def add(initial: InitialUtterance, team: Team, draft: Draft, actor: Actor, key: str = "") -> DerivedUtterance:
    """Add a draft. If one was already added with this idempotency key, return it while it is still the same."""
    test_set = locked_test_set(initial.entry, team, actor)
    earlier = test_set.utterances.filter(initial=initial, idempotency_key=key) if key else ()
    if repeated := next((each for each in earlier if _draft_of(each) == draft), None):
        return repeated
    last = test_set.utterances.filter(initial_number=initial.number).aggregate(last=Max("number"))["last"] or 0
    utterance = DerivedUtterance(
        test_set=test_set,
        entry=test_set.entry,
        initial=initial,
        initial_number=initial.number,
        initial_revision=initial.revision,
        number=last + 1,
        idempotency_key=key,
    )
    return _save(utterance, draft, actor)


@transaction.atomic
def add_once(initial: InitialUtterance, team: Team, draft: Draft, actor: Actor) -> tuple[DerivedUtterance, bool]:
    """Add a draft unless it exists, since a program may retry. Return the utterance and whether it is new."""
    own = locked_test_set(initial.entry, team, actor).utterances.filter(initial=initial).select_related("current")
    duplicate = next((each for each in own if _draft_of(each) == draft), None)
    return (duplicate, False) if duplicate else (add(initial, team, draft, actor), True)


@transaction.atomic
def edit(utterance: DerivedUtterance, seen_edits: int, draft: Draft, actor: Actor) -> DerivedUtterance:
    is_same = _draft_of(utterance) == draft  # a save is retried if its response was lost
    utterance = _locked(utterance, utterance.edits if is_same else seen_edits, actor)
    return _save(utterance, draft, actor)


@transaction.atomic
def adopt_suggestion(utterance: DerivedUtterance, seen_edits: int, seen_review: int, actor: Actor) -> None:
    utterance = _locked(utterance, seen_edits, actor)
    review = utterance.review
    if review is None or review.pk != seen_review or not review.suggestion:
        raise RefusedError(Note("overtaken", translatable("The designers have changed their decision meanwhile.")))
    _save(
        utterance,
        Draft(review.suggestion, tuple(utterance.own_labels), meaning_changes=utterance.own_meaning_changes),
        actor,
    )


@transaction.atomic
def restore(utterance: DerivedUtterance, seen_edits: int, actor: Actor) -> None:
    """Turn a withdrawn utterance into a draft, to be sent and reviewed again."""
    utterance = _locked(utterance, seen_edits, actor)
    _save(utterance, _draft_of(utterance), actor)


@transaction.atomic
def discard(utterance: DerivedUtterance, seen_edits: int, actor: Actor) -> None:
    """Discard the draft, and the utterance too if it was never sent."""
    utterance = _locked(utterance, seen_edits, actor)
    if utterance.current is None:
        utterance.delete()
    else:
        clear_draft(utterance)
        utterance.save()


@transaction.atomic
def withdraw(utterance: DerivedUtterance, seen_edits: int, actor: Actor) -> None:
    utterance = _locked(utterance, seen_edits, actor)
    wording = DerivedWording(utterance.initial_number, utterance.number, utterance.own_text, withdraws=True)
    raise_if_refused(send(utterance.entry, utterance.test_set.team, [wording], actor))


@transaction.atomic
def acknowledge_correction(initial: InitialUtterance, seen_revision: int, team: Team, actor: Actor) -> None:
    test_set = locked_test_set(initial.entry, team, actor)
    test_set.utterances.filter(initial=initial, initial_revision__lt=seen_revision).update(
        initial_revision=min(seen_revision, initial.revision)
    )


@transaction.atomic
def send_drafts(entry: Entry, team: Team, seen_hash: str, actor: Actor) -> list[Change]:
    """Send all the team's drafts. A draft that is refused stays a draft."""
    drafts = drafts_of(locked_test_set(entry, team, actor))
    refuse_unseen_drafts(drafts, seen_hash)
    wordings = [
        DerivedWording(
            each.initial_number,
            each.number,
            each.draft_text,
            tuple(each.draft_labels),
            each.draft_reply,
            meaning_changes=each.draft_meaning_changes,
        )
        for each in drafts
    ]
    changes = send(entry, team, wordings, actor)[: len(drafts)]
    for utterance, change in zip(drafts, changes, strict=True):
        if change.outcome == Outcome.UNCHANGED:  # the draft only replied to a rejection that has since been undone
            clear_draft(utterance)
            utterance.save()
    return changes


def _draft_of(utterance: DerivedUtterance) -> Draft:
    return Draft(utterance.own_text, tuple(utterance.own_labels), utterance.draft_reply, utterance.own_meaning_changes)


def _locked(utterance: DerivedUtterance, seen_edits: int, actor: Actor) -> DerivedUtterance:
    """Lock the utterance, and refuse if the actor has not seen its last edit: drafts have no history to restore."""
    locked_test_set(utterance.entry, utterance.test_set.team, actor)
    fresh = db.locked(utterance)
    if fresh.edits != seen_edits:
        raise EditConflictError(fresh)
    return fresh


def _save(utterance: DerivedUtterance, draft: Draft, actor: Actor) -> DerivedUtterance:
    current, challenge = utterance.current, utterance.entry.challenge
    refuse(actor.validation_deadline_error(challenge))
    if current is None:
        refuse(actor.writing_deadline_error(challenge))
    refuse(utterance_fault(draft.text, draft.labels) or comment_fault(draft.reply))
    if current and draft.text != current.text and Result.objects.verdicts().filter(utterance=utterance).exists():
        raise RefusedError(HAS_RESULT)
    clear_draft(utterance)
    is_as_sent = current is not None and draft == Draft(
        current.text, tuple(current.labels), "", current.meaning_changes
    )
    if not is_as_sent or utterance.state == State.WITHDRAWN:
        utterance.draft_text, utterance.draft_reply = draft.text, draft.reply
        utterance.draft_labels, utterance.draft_meaning_changes = list(draft.labels), draft.meaning_changes
    if current is None and draft.text == draft.suggested_text:
        utterance.suggested_text = draft.text
    utterance.save()
    return utterance
