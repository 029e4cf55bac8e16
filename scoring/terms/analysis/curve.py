"""The scores of a run at every threshold."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.terms.counting import Counts, found_by
from scoring.terms.references import Reference
from scoring.terms.runs import Run


class Point(NamedTuple):
    threshold: float
    counts: Counts
    """Scoring at the threshold gives these counts, and with them precision, recall and F1."""


def threshold_curve(reference: Reference, run: Run, view: View, rule: str) -> list[Point]:
    """Return a point for each distinct score, highest first, whatever the run's threshold. No scores give no points.

    The run's lines were sorted once, when it was read, so each count is a running total.
    """
    if (scores := run.scores) is None:
        return []
    thresholds = list(dict.fromkeys(scores))

    def running_total(lines: Iterable[int]) -> Iterable[int]:
        at_score = Counter(map(scores.__getitem__, lines))
        return accumulate(at_score[threshold] for threshold in thresholds)

    expected = reference.forms(view, rule)
    owners, finders = run.owners(rule).values(), found_by(run.at(None), expected, rule).values()
    totals = map(running_total, (set(owners), owners, set(finders), finders))
    return [
        Point(threshold, Counts(candidates, forms, correct, found, len(expected)))
        for threshold, candidates, forms, correct, found in zip(thresholds, *totals, strict=True)
    ]
