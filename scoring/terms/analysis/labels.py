"""Recall for each label of a labelled reference."""

from collections import Counter
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.terms.counting import found_by
from scoring.terms.references import Reference
from scoring.terms.rules import normalised
from scoring.terms.runs import Run


class LabelRecall(NamedTuple):
    label: str
    """The label is empty for the terms that have none."""
    reference: int
    found: int
    recall: float


def recall_by_label(reference: Reference, run: Run, view: View, rule: str) -> list[LabelRecall]:
    """Return each label's recall at the run's threshold, the commonest first. An unlabelled reference gives none."""
    label_of = term_labels(reference, view, rule)
    if not any(label_of.values()):
        return []
    sizes = Counter(label_of.values())
    found = Counter(label_of[form] for form in found_by(run, label_of.keys(), rule))
    labels = sorted(sizes, key=lambda label: (-sizes[label], label))
    return [LabelRecall(label, sizes[label], found[label], found[label] / sizes[label]) for label in labels]


def term_labels(reference: Reference, view: View, rule: str) -> dict[str, str]:
    """Map each form to the label that most annotators gave it. The first in alphabetical order wins a tie."""
    votes = Counter(
        (form, label)
        for annotator in reference.behind(view)
        for form, label in set(zip(normalised(annotator.terms, rule), annotator.labels, strict=True))
        if label
    )
    winners = dict(sorted(votes, key=lambda vote: (-votes[vote], vote), reverse=True))
    return {form: winners.get(form, "") for form in reference.forms(view, rule)}
