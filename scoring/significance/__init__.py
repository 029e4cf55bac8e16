"""Is a difference real? Intervals and paired tests from per-item counts. Importing this much loads no NumPy."""

from typing import NamedTuple

LEVEL = 0.05
"""Of the tests. The intervals cover the rest."""
RESAMPLES = 10_000
SEED = 0

_STEPS_BELOW_THRESHOLD = 5


class Interval(NamedTuple):
    low: float
    high: float


def pairs_among(runs: int) -> int:
    return runs * (runs - 1) // 2


def resamples_for(runs: int) -> int:
    """No p is below 1 / (B + 1), and Holm's correction rejects nothing unless one is below LEVEL / pairs."""
    return max(RESAMPLES, round(_STEPS_BELOW_THRESHOLD * pairs_among(runs) / LEVEL))
