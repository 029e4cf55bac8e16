"""Ranking in which ties share a rank (1, 2, 2, 4). The site and the command line both use it."""

import math
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import TypeVar

Item = TypeVar("Item")

# Equal fractions reached by different sums can differ in their last bits.
_DECIMALS = 12


def best_first(value: float | None, higher_is_better: bool) -> float:
    """Return a sort key under which ties are equal, and anything but a finite number comes last."""
    if value is None or not math.isfinite(value):
        return math.inf
    return round(-value if higher_is_better else value, _DECIMALS)


def rank(
    items: Iterable[Item], value_of: Callable[[Item], float | None], higher_is_better: bool
) -> list[tuple[int | None, Item]]:
    """Return the items with their ranks, best first and ties in the order given. A non-finite value has no rank."""
    keyed = sorted(((best_first(value_of(item), higher_is_better), item) for item in items), key=itemgetter(0))
    places: dict[float, int | None] = {math.inf: None}
    return [(places.setdefault(key, place), item) for place, (key, item) in enumerate(keyed, 1)]
