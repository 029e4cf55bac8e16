"""Queries that rebuild a past version of a test set, and compare two versions."""

from dataclasses import replace

from campaign.models import Revision, TestSet
from campaign.models.changes import Change, Outcome, Subject
from scoring.challenge.labels import join_labels


def revisions_in(test_set: TestSet, number: int) -> list[Revision]:
    sent = Revision.objects.filter(utterance__test_set=test_set, version__number__lte=number)
    ordered = sent.select_related("utterance", "withdrawal").order_by(
        "utterance__initial_number", "utterance__number", "number"
    )
    latest = {revision.utterance_id: revision for revision in ordered}
    return [
        revision
        for revision in latest.values()
        if not hasattr(revision, "withdrawal") or revision.withdrawal.after_version >= number
    ]


def differences(test_set: TestSet, old_number: int, new_number: int) -> list[Change]:
    old, new = ({each.utterance: each for each in revisions_in(test_set, n)} for n in (old_number, new_number))
    changes = []
    for utterance in sorted({*old, *new}, key=lambda each: (each.initial_number, each.number)):
        before, after = old.get(utterance), new.get(utterance)
        shown = after or old[utterance]
        outcome = Outcome.NEW if before is None else Outcome.ABSENT if after is None else Outcome.CHANGED
        change = Change(Subject.DERIVED, outcome, utterance.tag, shown.text, detail=join_labels(shown.labels))
        if before is None or after is None:
            changes.append(change)
        elif (before.text, before.labels) != (after.text, after.labels):
            changes.append(replace(change, old_text=before.text, old_detail=join_labels(before.labels)))
    return changes
