"""The paired randomisation test: if two runs are as good as each other, their answers on an item can be swapped.

A swap keeps the total of the two runs' sums, and flips the sign of that item's share in their difference.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from scoring.significance import SEED, pairs_among
from scoring.significance.draws import with_random_signs
from scoring.significance.groups import swapped_gaps
from scoring.significance.items import Array, Formula, Items, collapsed, side_by_side

# Equal differences reached by different sums can differ in their last bits, and a tie must count.
_TIE_TOLERANCE = 1e-12
# A count below this is the rounding error of a count that is really zero.
_ZERO_TOLERANCE = 1e-9


def p_values(runs: Sequence[Items], formula: Formula, resamples: int, seed: int = SEED) -> list[float]:
    """Return a two-sided p for each pair as combinations() gives them. It depends on no other run, nor on order."""
    if runs[0].rows is not None:
        extremes = [
            sum(
                map(_Pair(first.sums, second.sums, formula).count_extreme, swapped_gaps(first, second, resamples, seed))
            )
            for first, second in combinations(runs, 2)
        ]
    elif all(run.links is None for run in runs):
        extremes = _with_common_items(runs, formula, resamples, seed)
    else:
        extremes = [
            _with_linked_items(first, second, formula, resamples, seed) for first, second in combinations(runs, 2)
        ]
    return [(count + 1) / (resamples + 1) for count in extremes]


def _with_common_items(runs: Sequence[Items], formula: Formula, resamples: int, seed: int) -> list[int]:
    """Count each pair's extreme resamples. All pairs share the random signs, so each run is summed only once."""
    extremes = [0] * pairs_among(len(runs))
    pairs = [_Pair(first.sums, second.sums, formula) for first, second in combinations(runs, 2)]
    for block in with_random_signs(np.hstack([run.counts for run in runs], dtype=float), None, resamples, seed):
        for index, (first, second) in enumerate(combinations(np.split(block, len(runs)), 2)):
            extremes[index] += pairs[index].count_extreme(first - second)
    return extremes


def _with_linked_items(first: Items, second: Items, formula: Formula, resamples: int, seed: int) -> int:
    rows, pair = side_by_side(first, second), _Pair(first.sums, second.sums, formula)
    gaps = np.subtract(*np.hsplit(rows, 2))
    # Since its sign is drawn anyway, a gap and its opposite are the same kind of item.
    gaps *= np.sign(gaps[np.arange(len(gaps)), (gaps != 0).argmax(axis=1)])[:, None]
    return sum(map(pair.count_extreme, with_random_signs(*collapsed(gaps), resamples, seed)))


class _Pair:
    def __init__(self, first: Array, second: Array, formula: Formula) -> None:
        self._total, self._formula = (first + second)[:, None], formula
        self._observed = self._distances((first - second)[:, None])[0]

    def count_extreme(self, gaps: Array) -> int:
        """Count the resamples at least as extreme as the observed one. Undefined ones count, which only raises p."""
        return int(
            np.count_nonzero(~(self._distances(gaps) < self._observed - _TIE_TOLERANCE * max(1, self._observed)))
        )

    def _distances(self, gaps: Array) -> Array:
        first, second = (self._total + gaps) / 2, (self._total - gaps) / 2
        for sums in (first, second):
            sums[np.abs(sums) < _ZERO_TOLERANCE] = 0
        with np.errstate(all="ignore"):  # a formula may divide by zero where its metric is undefined
            return np.asarray(np.abs(self._formula(first) - self._formula(second)))
