"""Scores by the number of words in a term."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.rates import f_measure, rate
from scoring.terms.counting import found_by
from scoring.terms.references import Reference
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
