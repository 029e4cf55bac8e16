"""Rates as every report gives them: from 0 to 1, and None where the denominator is zero."""


def rate(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def f_measure(precision: float | None, recall: float | None) -> float | None:
    """The harmonic mean: 0 when something was expected and nothing is correct, None when nothing was expected."""
    if recall is None:
        return None
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0
