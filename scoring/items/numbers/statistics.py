"""Each metric of numbers as statistics by item, whose sums give the metric."""

import numpy as np

from scoring.items.scorer import divided
from scoring.significance.items import Array

_CORRELATION_SUMS = 7
# Standard scores have a variance of 1, so a resample's variance below this is the rounding error of a constant.
_NO_VARIANCE = 1e-10


def statistics(name: str, gold: Array, run: Array) -> list[Array]:
    """Return one column's statistics, each with a value for every item."""
    ones = np.ones(len(gold))
    if name in ("rmse", "mae"):
        return [ones, (run - gold) ** 2 if name == "rmse" else np.abs(run - gold)]
    # With standard scores, two runs' answers can be swapped although their scales differ.
    x, y = (_standard(_ranks(each) if name == "spearman" else each) for each in (gold, run))
    drift = _rank_drift(x, y) + _rank_drift(y, x) if name == "spearman" else 0 * ones
    return [ones, x, y, x * x, y * y, x * y, drift]


def by_column(name: str, sums: Array) -> Array:
    """Return each column's metric from the sums of all the columns' statistics."""
    if name in ("rmse", "mae"):
        means = sums[1::2] / sums[::2]
        return np.asarray(np.sqrt(means) if name == "rmse" else means)
    x, y, xx, yy, xy, drift = (sums[at::_CORRELATION_SUMS] / sums[0] for at in range(1, _CORRELATION_SUMS))
    first, second = (np.where(variance > _NO_VARIANCE, variance, 0) for variance in (xx - x * x, yy - y * y))
    return np.asarray(np.clip(divided(xy - x * y, np.sqrt(first * second), np.nan) + drift, -1, 1))


def _standard(values: Array) -> Array:
    if values.min() == values.max():
        return np.zeros(len(values))
    scaled = (values - values.mean()) / (values.max() - values.min())
    return np.asarray(scaled / scaled.std())


def _ranks(values: Array) -> Array:
    """Return ranks from 0 to 1. Ties have their mean rank."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[groups] / len(values))


def _rank_drift(x: Array, y: Array) -> Array:
    """Return how drawing each item once more moves Spearman's ρ by raising the others' ranks in x, to first order.

    The values sum to zero. They spare ranking every resample again.
    """
    if not (spread := _ranks(x).std()) or not x.any():
        return np.zeros(len(x))
    groups = np.unique(x, return_inverse=True)[1]
    slopes = np.bincount(groups, (y - np.mean(x * y) * x) / (len(x) * spread))
    drift = (slopes / 2 - np.cumsum(slopes))[groups]
    return np.asarray(drift - drift.mean())
