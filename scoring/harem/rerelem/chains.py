"""This module finds the groups of things that pairs link, directly or through others."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def chains(pairs: Iterable[tuple[Item, Item]]) -> dict[Item, set[Item]]:
    """Map each item of the pairs to its group, which holds it too. The members of a group share one set."""
    groups: dict[Item, set[Item]] = {}
    for first, second in pairs:
        large, small = groups.setdefault(first, {first}), groups.setdefault(second, {second})
        if large is not small:
            if len(large) < len(small):
                large, small = small, large
            large |= small
            for item in small:
                groups[item] = large
    return groups
