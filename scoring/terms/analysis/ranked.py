"""The measures of a run that has scores: precision at k, average precision, and the counts at every threshold.

The first two are each a mean over all the orders of tied candidates.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.rates import rate
from scoring.terms.counting import Counts, found_by
from scoring.terms.references import Reference
from scoring.terms.runs import Run

CUTOFFS = (10, 20, 50, 100, 200, 500, 1000)


class PrecisionAt(NamedTuple):
    k: int
    precision: float


class RankedMeasures(NamedTuple):
    precision_at: list[PrecisionAt]
    """The list has an entry for each cutoff that the run is long enough for."""
    average_precision: float | None
    """This averages, over the reference's terms, the precision at the candidate that finds each. A miss counts as 0."""


class _Tie(NamedTuple):
    """The candidates that share a score, of which at least one is correct."""

    above: int
    correct_above: int
    size: int
    correct: int
    found: int

    def correct_within(self, k: int) -> float:
        """Return how many of the tie's correct candidates are expected among the list's first k."""
        return self.correct * min(max(k - self.above, 0), self.size) / self.size

    def precision_at_a_correct_one(self) -> float:
        """Return the expected precision at one of the tie's correct candidates, if all orders are equally likely."""
        chance = (self.correct - 1) / (self.size - 1) if self.size > 1 else 0
        precisions = ((self.correct_above + 1 + n * chance) / (self.above + 1 + n) for n in range(self.size))
        return sum(precisions) / self.size


def ranked_measures(
    reference: Reference, run: Run, view: View, rule: str, cutoffs: Sequence[int] = CUTOFFS
) -> RankedMeasures | None:
    """Measure the whole list, whatever its threshold. Return None if it has no scores, and so no meaningful order."""
    if run.scores is None:
        return None
    expected = reference.forms(view, rule)
    finders = list(found_by(run.at(None), expected, rule).values())
    candidates = sorted(set(run.owners(rule).values()))
    ties = _ties([run.sign * score for score in run.scores], candidates, finders)
    return RankedMeasures(
        [PrecisionAt(k, sum(tie.correct_within(k) for tie in ties) / k) for k in cutoffs if k <= len(candidates)],
        rate(sum(tie.found * tie.precision_at_a_correct_one() for tie in ties), len(expected)),
    )


def _ties(scores: list[float], candidates: list[int], finders: list[int]) -> list[_Tie]:
    found, correct = (Counter(scores[line] for line in lines) for lines in (finders, set(finders)))
    ties, correct_above = [], 0
    for score in sorted(found, reverse=True):
        above = bisect_left(candidates, True, key=lambda line: scores[line] <= score)
        end = bisect_left(candidates, True, key=lambda line: scores[line] < score)
        ties.append(_Tie(above, correct_above, end - above, correct[score], found[score]))
        correct_above += correct[score]
    return ties


class Point(NamedTuple):
    threshold: float
    counts: Counts
    """Scoring at the threshold gives these counts, and with them precision, recall and F1."""


def threshold_curve(reference: Reference, run: Run, view: View, rule: str) -> list[Point]:
    """Return a point for each distinct score, best first, whatever the run's threshold. No scores give no points.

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
