"""Services for a system's initial utterances, which start as private drafts, are published, and can be corrected."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from django.db import transaction

from campaign.challenge.services import meanings
from campaign.challenge.services.guards import Actor, locked_entry, raise_if_refused, refuse, refuse_unseen_drafts
from campaign.models import Entry, InitialRevision, InitialUtterance
from campaign.models.changes import Change, Outcome, Subject
from campaign.services import db
from campaign.services.errors import RefusedError
from scoring.challenge.meaning_limits import meanings_fault
from scoring.challenge.records import InitialWording
from scoring.challenge.wording import text_fault
from scoring.notes import Note, translatable

_CORRECTION = Note("correction", translatable("It is published, so those who derived from it are told."))
_OVERTAKEN = translatable("Somebody changed this utterance meanwhile. It now reads: “%(text)s”.")


@transaction.atomic
def write(entry: Entry, wordings: Sequence[InitialWording], actor: Actor) -> list[Change]:
    """Add or change initial utterances. A wording with no number is new, unless its text already exists."""
    entry = locked_entry(entry, actor)
    by_number = {initial.number: initial for initial in entry.initials.all()}
    numbered = {wording.number: wording.text for wording in wordings if wording.number is not None}
    by_text = {numbered.get(number, initial.text): initial for number, initial in by_number.items()}
    unnamed = dict(by_number)
    free_numbers = count(max([0, *by_number, *(wording.number or 0 for wording in wordings)]) + 1)
    changes, written, with_meanings = [], {}, {}
    for wording in wordings:
        initial = by_text.get(wording.text) if wording.number is None else by_number.get(wording.number)
        if initial is None:
            number = next(free_numbers) if wording.number is None else wording.number
            initial = InitialUtterance(entry=entry, number=number, is_published=actor.is_importing)
        unnamed.pop(initial.number, None)
        changes.append(_change(entry, initial, wording, actor))
        if changes[-1].is_effective:
            initial.text = wording.text
            written[initial.number] = by_number[initial.number] = by_text[initial.text] = initial
        if changes[-1].outcome != Outcome.REFUSED and wording.meanings and wording.meanings != initial.meanings:
            initial.meanings, with_meanings[initial.number] = wording.meanings, initial
            outcome = changes[-1].outcome if changes[-1].is_effective else Outcome.CHANGED
            changes[-1] = replace(changes[-1], outcome=outcome, remarks=(*changes[-1].remarks, meanings.MEANING_SET))
    InitialUtterance.objects.bulk_create([initial for initial in written.values() if initial.pk is None])
    _save(written.values(), actor)
    meanings.save(entry, list(with_meanings.values()), [], actor)
    absent = [Change(Subject.INITIAL, Outcome.ABSENT, str(each.number), each.text) for each in unnamed.values()]
    return changes + absent


@transaction.atomic
def correct(initial: InitialUtterance, seen_text: str, text: str, actor: Actor) -> None:
    locked_entry(initial.entry, actor)
    if (standing := db.locked(initial).text) not in (seen_text, text):
        raise RefusedError(Note("overtaken", _OVERTAKEN, {"text": standing}))
    raise_if_refused(write(initial.entry, [InitialWording(initial.number, text)], actor))


@transaction.atomic
def publish(entry: Entry, seen_hash: str, actor: Actor) -> None:
    """Publish the drafts that the designers saw. They thereby confirm that their system handles them."""
    entry = locked_entry(entry, actor)
    refuse(actor.writing_deadline_error(entry.challenge))
    drafts = list(entry.initials.filter(is_published=False))
    refuse_unseen_drafts(drafts, seen_hash)
    for initial in drafts:
        initial.is_published = True
    _save(drafts, actor)


@transaction.atomic
def delete_draft(initial: InitialUtterance, actor: Actor) -> None:
    locked_entry(initial.entry, actor)
    if db.locked(initial).is_published:
        raise RefusedError(Note("published", translatable("A published utterance can be corrected, but not deleted.")))
    initial.delete()


def _change(entry: Entry, initial: InitialUtterance, wording: InitialWording, actor: Actor) -> Change:
    change = Change(
        Subject.INITIAL, Outcome.UNCHANGED, str(initial.number), wording.text, file=wording.file, line=wording.line
    )
    if fault := meanings_fault(wording.meanings or ()):
        return replace(change, outcome=Outcome.REFUSED, remarks=(fault,))
    if wording.text and wording.text == initial.text:
        return change
    deadline_error = actor.validation_deadline_error if initial.is_published else actor.writing_deadline_error
    if fault := text_fault(wording.text) or deadline_error(entry.challenge):
        return replace(change, outcome=Outcome.REFUSED, remarks=(fault,))
    if not initial.text:
        return replace(change, outcome=Outcome.NEW)
    remarks = (_CORRECTION,) if initial.is_published else ()
    return replace(change, outcome=Outcome.CHANGED, old_text=initial.text, remarks=remarks)


def _save(initials: Collection[InitialUtterance], actor: Actor) -> None:
    published = [initial for initial in initials if initial.is_published]
    for initial in published:
        initial.revision += 1
    db.update_many(list(initials), ["text", "is_published", "revision"])
    InitialRevision.objects.bulk_create(
        InitialRevision(initial=initial, number=initial.revision, text=initial.text, **actor.signature())
        for initial in published
    )
