"""Alinhador and AvalIDa: which entities overlap, and which of those match. No scenario changes that."""

from typing import NamedTuple

from scoring.harem.documents import Document, Entity, Key


class Link(NamedTuple):
    """A run's entity, with the gold's that it meets, by their index in document order."""

    entity: Entity
    overlaps: list[int]
    matches: list[int]


class Alignment(NamedTuple):
    gold: list[Entity]
    links: list[Link]


def align(gold: Document, run: Document | None) -> Alignment:
    holders: dict[Key, list[int]] = {}
    for index, entity in enumerate(gold.entities):
        for anchor in entity.anchors:
            holders.setdefault(anchor, []).append(index)
    links = []
    for entity in run.entities if run else ():
        overlaps = sorted({index for anchor in entity.anchors for index in holders.get(anchor, ())})
        if overlaps or gold.omitted.isdisjoint(entity.anchors):
            links.append(
                Link(entity, overlaps, [index for index in overlaps if is_match(gold.entities[index], entity)])
            )
    return Alignment(gold.entities, links)


def is_match(gold: Entity, run: Entity) -> bool:
    """The boundary judge, for entities that overlap. The Second HAREM gives no credit for a partial overlap."""
    return gold.words == run.words or (len(gold.words) == len(run.words) and set(gold.words) <= set(run.words))
