"""Percentile intervals, of a score and of the difference between two."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from scoring.significance import LEVEL, RESAMPLES, SEED, Interval
from scoring.significance.draws import with_replacement
from scoring.significance.items import Array, Items, collapsed, f_of, side_by_side

# Processors add in different orders, which changes the last bits.
_DECIMALS = 12


def intervals(samples: Sequence[Items], resamples: int = RESAMPLES, seed: int = SEED) -> list[Interval | None]:
    """Each is the same as if it were asked for alone. They must come from one reference."""
    if all(each.links is None for each in samples):
        return list(map(_percentiles, _of_common_items(samples, resamples, seed)))
    return [_percentiles(_resampled_f(*collapsed(each.counts), resamples, seed)[0]) for each in samples]


def difference_intervals(runs: Sequence[Items], resamples: int = RESAMPLES, seed: int = SEED) -> list[Interval | None]:
    """Of the first run's F less the second's, on the same draw of items, for each pair as combinations() gives them."""
    if all(each.links is None for each in runs):
        pairs = combinations(_of_common_items(runs, resamples, seed), 2)
        return [_percentiles(first - second) for first, second in pairs]
    return list(map(_percentiles, _linked_differences(runs, resamples, seed)))


def _linked_differences(runs: Sequence[Items], resamples: int, seed: int) -> Iterator[Array]:
    for first, second in combinations(runs, 2):
        rows = side_by_side(first, second)
        # The draws follow the order of the rows, which must not depend on the run that was named first.
        ways = {1: collapsed(rows), -1: collapsed(np.roll(rows, 4, axis=1))}
        sign = min(ways, key=lambda sign: [each.tolist() for each in ways[sign]])
        one, other = _resampled_f(*ways[sign], resamples, seed)
        yield sign * (one - other)


def _of_common_items(samples: Sequence[Items], resamples: int, seed: int) -> Array:
    return _resampled_f(np.hstack([each.counts for each in samples], dtype=float), None, resamples, seed)


def _resampled_f(rows: Array, repeats: Array | None, resamples: int, seed: int) -> Array:
    """A row of results for every four columns of counts."""
    runs = rows.shape[1] // 4
    if (len(rows) if repeats is None else repeats.sum()) < 2:  # one item would pass for a certainty
        return np.empty((runs, 0))
    blocks = with_replacement(rows, repeats, resamples, seed)
    return np.hstack([f_of(sums.reshape(runs, 4, -1).swapaxes(0, 1)) for sums in blocks])


def _percentiles(values: Array) -> Interval | None:
    """A resample in which nothing was expected has no F, and is left out."""
    defined = values[~np.isnan(values)]
    if not defined.size:
        return None
    return Interval(*(np.quantile(defined, [LEVEL / 2, 1 - LEVEL / 2]).round(_DECIMALS) + 0.0).tolist())
