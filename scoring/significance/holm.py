"""Holm's correction for the number of tests."""

from collections.abc import Sequence


def corrected(p: Sequence[float]) -> list[float]:
    """Return Holm's adjusted p-values. The chance that any falls at or below a level by luck is at most that level."""
    results, highest = [1.0] * len(p), 0.0
    for done, index in enumerate(sorted(range(len(p)), key=p.__getitem__)):
        highest = results[index] = min(1.0, max(highest, (len(p) - done) * p[index]))
    return results
