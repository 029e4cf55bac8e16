"""Intervals and tests that cluster by initial utterance, because the derivations of one tend to fail together."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from scoring.significance.holm import corrected

FEWEST_CHANGED = 6
"""With fewer non-zero differences than this, no outcome of the sign-flip test reaches 5%."""
_FEWEST_OF_EACH = 5

Cluster = tuple[int, int]
"""A cluster holds the numbers of failed and of judged items for one initial utterance."""


def interval(clusters: Collection[Cluster]) -> tuple[float, float] | None:
    """Return a 95% interval for the failure rate: Wilson's for the effective size, with Student's t in place of z."""
    if len(clusters) < 2:
        return None
    failed, judged = map(sum, zip(*clusters, strict=True))
    rate, size, t = failed / judged, _effective_size(clusters, failed, judged), _t_quantile(len(clusters) - 1)
    centre = rate + t**2 / (2 * size)
    margin = t * math.sqrt(rate * (1 - rate) / size + t**2 / (4 * size**2))
    scale = 1 + t**2 / size
    return (centre - margin) / scale if failed else 0.0, (centre + margin) / scale if failed < judged else 1.0


def sign_flip(differences: Iterable[int]) -> float | None:
    """Return the two-sided p of the sum under random signs, or None if too few differences are non-zero.

    It is exact at any size: the distribution is built one difference at a time, so nothing is sampled.
    """
    import numpy

    changed = [difference for difference in differences if difference]
    if len(changed) < FEWEST_CHANGED:
        return None
    total = sum(map(abs, changed))
    chances = numpy.zeros(total + 1)  # indexed by the sum of the differences that get a plus sign
    chances[0] = 1
    for size in map(abs, changed):
        chances[size:] = chances[size:] + chances[:-size]
        chances /= 2
    smaller_side = (total - abs(sum(changed))) // 2
    return min(1.0, 2 * float(chances[: smaller_side + 1].sum()))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Apply Holm's correction. None stands for a test that was not made, and stays None."""
    tested = iter(corrected([p for p in p_values if p is not None]))
    return [None if p is None else next(tested) for p in p_values]


def _effective_size(clusters: Collection[Cluster], failed: int, judged: int) -> float:
    count = len(clusters)
    if failed in (0, judged):
        return count
    # The sum uses whole numbers, so that a variance of zero is recognised.
    squares = sum((failures * judged - failed * size) ** 2 for failures, size in clusters)
    rate, variance = failed / judged, count / (count - 1) * squares / judged**4
    effective = min(judged, rate * (1 - rate) / variance) if squares else judged
    with_failure = sum(failures > 0 for failures, _ in clusters)
    with_success = sum(failures < size for failures, size in clusters)
    return min(effective, count) if min(with_failure, with_success) < _FEWEST_OF_EACH else effective


@cache
def _t_quantile(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))
