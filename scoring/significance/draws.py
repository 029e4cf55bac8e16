"""The random part. Each function yields its resamples in blocks, as sums with a row for each column of counts."""

from collections.abc import Iterator

import numpy as np

# NumPy promises that this generator, unlike its newer one, gives the same numbers in every version.
from numpy.random import RandomState

from scoring.significance.items import Array

_LARGEST_BLOCK = 2000
_MOST_DRAWS_AT_ONCE = 1_000_000


def with_replacement(rows: Array, repeats: Array | None, resamples: int, seed: int) -> Iterator[Array]:
    """Of as many items as there are. A row stands for as many as `repeats` says, or else for one."""
    random, repeats = RandomState(seed), np.ones(len(rows)) if repeats is None else repeats
    items = int(repeats.sum())
    for size in _blocks(resamples, len(rows)):
        yield rows.T @ random.multinomial(items, repeats / items, size).T.astype(float)


def with_random_signs(rows: Array, repeats: Array | None, resamples: int, seed: int) -> Iterator[Array]:
    """Each item is added or taken away, on the toss of a coin."""
    random = RandomState(seed)
    for size in _blocks(resamples, len(rows)):
        if repeats is None:
            signs = 2.0 * random.randint(2, size=(size, len(rows)), dtype=np.int32).T - 1
        else:
            # A row at a time, since the generator sets itself up again whenever the number of tosses changes.
            signs = 2.0 * random.binomial(repeats[:, None], 0.5, (len(rows), size)) - repeats[:, None]
        yield rows.T @ signs


def _blocks(resamples: int, items: int) -> Iterator[int]:
    size = max(1, min(_LARGEST_BLOCK, _MOST_DRAWS_AT_ONCE // max(items, 1)))
    return (min(size, resamples - start) for start in range(0, resamples, size))
