"""This module measures how well the boundaries of two overlapping entities agree (HAREM's AvalIDa)."""

from typing import NamedTuple

from scoring.harem.documents import Entity


class Partial(NamedTuple):
    """A partial overlap. The Second HAREM gives it no credit, but it tells a boundary error from a false alarm."""

    is_by_excess: bool
    value: float


def is_match(gold: Entity, run: Entity) -> bool:
    return gold.words == run.words or (len(gold.words) == len(run.words) and set(gold.words) <= set(run.words))


def partial(gold: Entity, run: Entity) -> Partial:
    shared = len(set(gold.keys).intersection(run.keys))
    return Partial(len(run.words) >= len(gold.words), shared / (len(gold.words) + len(run.words) - shared) / 2)
