"""Rates as every report gives them. Each is from 0 to 1, or None if its denominator is zero."""


def rate(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def f_measure(precision: float | None, recall: float | None) -> float | None:
    """Return the harmonic mean. It is None if nothing was expected, and otherwise 0 if nothing is correct."""
    if recall is None:
        return None
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0
