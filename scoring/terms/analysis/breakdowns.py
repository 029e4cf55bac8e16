"""Scores broken down by the number of words in a term, and recall by the label of a term."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.rates import f_measure, rate
from scoring.terms.counting import found_by
from scoring.terms.references import Reference
from scoring.terms.rules import normalised
from scoring.terms.runs import Run

MOST_WORDS = 5


class LengthScores(NamedTuple):
    words: int
    is_open_ended: bool
    """If this is true, the row counts longer terms too."""
    forms: int
    found: int
    reference: int
    precision: float | None
    """Precision is by form, since the forms of one candidate can differ in length."""
    recall: float | None
    f1: float | None


def scores_by_length(reference: Reference, run: Run, view: View, rule: str) -> list[LengthScores]:
    """Score each length that occurs, at the run's threshold. Under `loose`, a hyphen divides two words."""
    expected, kept = reference.forms(view, rule), run.kept
    forms = _lengths(form for form, line in run.owners(rule).items() if line < kept)
    found, terms = _lengths(found_by(run, expected, rule)), _lengths(expected)
    rows = []
    for words in sorted(forms | terms):
        precision, recall = rate(found[words], forms[words]), rate(found[words], terms[words])
        counts = forms[words], found[words], terms[words]
        rows.append(LengthScores(words, words == MOST_WORDS, *counts, precision, recall, f_measure(precision, recall)))
    return rows


def _lengths(forms: Iterable[str]) -> Counter[int]:
    return Counter(min(form.count(" ") + 1, MOST_WORDS) for form in forms)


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
