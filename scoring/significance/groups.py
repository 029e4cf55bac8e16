"""Resampling for statistics in which many items share a row, so that the work grows with the distinct rows."""

from collections.abc import Iterator

import numpy as np

from scoring.significance.draws import with_random_signs, with_replacement
from scoring.significance.items import Array, Items


def resampled_sums(runs: list[Items], resamples: int, seed: int) -> Iterator[list[Array]]:
    """Yield blocks of each run's sums, from the same draws with replacement."""
    from scipy.sparse import hstack

    tables, repeats = _common_groups(runs)
    for sums in with_replacement(hstack(tables, format="csr"), repeats, resamples, seed):
        yield np.split(sums, len(runs))


def swapped_gaps(first: Items, second: Items, resamples: int, seed: int) -> Iterator[Array]:
    """Yield blocks of the first run's sums less the second's, with each item swapped at random."""
    (one, other), repeats = _common_groups([first, second])
    differing = np.flatnonzero(abs(one - other).sum(axis=1))
    return with_random_signs((one - other)[differing], repeats[differing], resamples, seed)


def _common_groups(runs: list[Items]) -> tuple[list[Array], Array]:
    """Group the items that share a row in every run. Return each run's row for each group, and the groups' sizes."""
    from scipy.sparse import csr_array

    rows = [np.asarray(run.rows, dtype=np.int64) for run in runs]
    keys = np.ravel_multi_index(rows, [run.counts.shape[0] for run in runs])
    _, firsts, repeats = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(firsts)  # unlike that of the keys, this order does not depend on the run that was named first
    tables = [csr_array(run.counts, dtype=float)[own[firsts[order]]] for run, own in zip(runs, rows, strict=True)]
    return tables, repeats[order]
