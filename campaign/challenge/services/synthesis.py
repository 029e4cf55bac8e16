"""Services that save classes, syntheses and conclusions. An edit carries its original text, to detect conflicts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from campaign.challenge.queries.cases import classes_of
from campaign.challenge.queries.utterances import spellings_of
from campaign.challenge.services.guards import Actor, locked_entry, refuse_unseen_drafts
from campaign.models import Challenge, DerivedUtterance, Entry, LabelClass, SynthesisSection
from campaign.models.audit import Difference, Form
from campaign.services import db
from campaign.services.audit import log
from campaign.services.audit.log import Action, Subject
from scoring.challenge.classes import kept_together
from scoring.challenge.labels import label_key


class Edit(NamedTuple):
    key: str
    name: str
    seen: str
    text: str


class EditConflictsError(ValidationError):
    """Somebody else changed one of the texts meanwhile, so nothing was saved."""

    def __init__(self, standing: dict[str, str]) -> None:
        super().__init__(_("Somebody else changed this meanwhile, so nothing was saved. Save again to keep yours."))
        self.standing = standing


@transaction.atomic
def set_classes(challenge: Challenge, edits: Sequence[Edit]) -> list[Edit]:
    """Set the class of each label, or none if the name is empty. Return the changes of the labels that followed."""
    db.locked(challenge.campaign)
    standing = classes_of(challenge)
    labels = spellings_of(DerivedUtterance.objects.filter(entry__challenge=challenge))
    asked = {edit.key: edit for edit in _changed_without_conflict(edits, standing)}
    followers = [
        Edit(key, labels.get(key, key), standing.get(key, ""), name)
        for key, name in kept_together(standing, {key: edit.text for key, edit in asked.items()}, labels).items()
    ]
    changed = list((asked | {edit.key: edit for edit in followers}).values())
    challenge.label_classes.filter(label_key__in=[edit.key for edit in changed]).delete()
    LabelClass.objects.bulk_create(
        LabelClass(challenge=challenge, label_key=edit.key, name=edit.text) for edit in changed if edit.text
    )
    _follow_renamed_classes(challenge, changed, labels)
    moves = [Difference(edit.name, standing.get(edit.key, ""), edit.text, Form.NAMED) for edit in changed]
    log.record(challenge.campaign, Subject.CLASSES, Action.CHANGED, differences=moves)
    return followers


@transaction.atomic
def write(entry: Entry, edits: Sequence[Edit], actor: Actor) -> None:
    entry = locked_entry(entry, actor)
    for edit in _changed_without_conflict(edits, dict(entry.sections.values_list("class_key", "draft"))):
        entry.sections.update_or_create(class_key=edit.key, defaults={"class_name": edit.name, "draft": edit.text})


@transaction.atomic
def publish(entry: Entry, seen_hash: str, actor: Actor) -> None:
    sections = locked_entry(entry, actor).sections
    refuse_unseen_drafts(sections.all(), seen_hash)
    sections.update(published=F("draft"), published_at=actor.at)


@transaction.atomic
def unpublish(entry: Entry, actor: Actor) -> None:
    locked_entry(entry, actor).sections.update(published="", published_at=None)


@transaction.atomic
def conclude(challenge: Challenge, edit: Edit) -> None:
    challenge = db.locked(challenge)
    if _changed_without_conflict([edit], {edit.key: challenge.conclusions}):
        challenge.conclusions = edit.text
        db.save(challenge, ["conclusions"])


def _follow_renamed_classes(challenge: Challenge, changed: list[Edit], labels: Iterable[str]) -> None:
    """When a whole class moves into another, move each team's section with it, unless the team wrote about both."""
    classes, sections = classes_of(challenge), SynthesisSection.objects.filter(entry__challenge=challenge)
    remaining = {label_key(classes.get(key, key)) for key in labels}
    moves: dict[str, dict[str, str]] = defaultdict(dict)
    for edit in changed:
        moves[label_key(edit.seen or edit.name)][label_key(edit.text or edit.name)] = edit.text or edit.name
    for old_key, destinations in moves.items():
        [(key, name), *others] = destinations.items()
        if not others and old_key not in remaining:
            has_both = sections.filter(class_key=key).values("entry")
            sections.filter(class_key=old_key).exclude(entry__in=has_both).update(class_key=key, class_name=name)


def _changed_without_conflict(edits: Sequence[Edit], standing: dict[str, str]) -> list[Edit]:
    """Return the edits that change something, or raise if somebody else has changed one of those same texts."""
    changed = [edit for edit in edits if edit.text != edit.seen]
    if overtaken := [edit.key for edit in changed if standing.get(edit.key, "") not in (edit.seen, edit.text)]:
        raise EditConflictsError({key: standing.get(key, "") for key in overtaken})
    return changed
