"""Organizador and Selector de ALTs: the gold's alternative segmentations, strictly and relaxed."""

from collections.abc import Iterable
from typing import NamedTuple

from scoring.harem.documents import Entity
from scoring.harem.summary import Sums
from scoring.harem.veils import Values


class Target(NamedTuple):
    """A gold entity that is in the scenario."""

    entity: Entity
    values: Values
    answer: Values | None
    """The union of the values of the run's entities that match it, or None if it is missing."""


def organise(targets: Iterable[Target]) -> list[list[Target]]:
    """One ALT's alternatives that still have an entity, with those that have the same texts merged."""
    alternatives: dict[int, list[Target]] = {}
    for target in targets:
        alternatives.setdefault(target.entity.alternative, []).append(target)
    merged: dict[tuple[str, ...], list[Target]] = {}
    for own in alternatives.values():
        texts = tuple(" ".join(target.entity.text.split()) for target in own)
        merged[texts] = list(map(_united, merged[texts], own)) if texts in merged else own
    return list(merged.values())


def select(alternatives: list[Sums], *, by_worth_alone: bool) -> Sums:
    """The alternative that suits the run best. Of equals, the last."""

    def merit(sums: Sums) -> tuple[float, ...]:
        balance = 0 if by_worth_alone else 2 * (1 + sums.score) / (2 + sums.gold_max + sums.system_max)
        return round(balance, 9), round(sums.score, 9), sums.gold

    return max(reversed(alternatives), key=merit)


def _united(first: Target, second: Target) -> Target:
    answers = [target.answer for target in (first, second) if target.answer is not None]
    return Target(first.entity, first.values | second.values, frozenset().union(*answers) if answers else None)
