"""The run's entities that count against its precision."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from scoring.harem.aligner import Link
from scoring.harem.documents import Entity
from scoring.harem.veils import Values


class Spurious(NamedTuple):
    values: Values
    is_strict_only: bool
    """Relaxed evaluation forgives what met an ALT, where it may be one more way to segment the text."""


Answers = Sequence[tuple[Link, Values]]


def as_published(
    answers: Answers, gold: list[Entity], kept: Container[int], alts: Container[int | None]
) -> Iterator[Spurious]:
    """`kept` are the gold's entities that are in the scenario, and `alts` the ALTs that still have an alternative."""
    for link, values in answers:
        if not any(index in kept for index in link.matches):
            yield Spurious(values, bool(link.overlaps) and gold[link.overlaps[0]].alt in alts)


def as_released(
    answers: Answers, gold: list[Entity], kept: Container[int], alts: Container[int | None]
) -> Iterator[Spurious]:
    """The programs of 2010 note an entity at each gold one that it fails to match, and keep one note for each ID."""
    nowhere, notes = len(gold), []
    for number, (link, _) in enumerate(answers):
        failures = [index for index in link.overlaps if index not in link.matches or index not in kept]
        if failures or not link.overlaps:
            notes.append((failures[0] if failures else nowhere, number))
    texts = {(each.alt, _flat(each.text)) for index, each in enumerate(gold) if each.alt and index in kept}
    noted: set[str | int] = set()
    for index, number in sorted(notes):
        link, values = answers[number]
        name, alt = number if link.entity.id is None else link.entity.id, None if index == nowhere else gold[index].alt
        if name not in noted and (alt, _flat(link.entity.text)) not in texts:
            yield Spurious(values, alt in alts)
        noted.add(name)


def _flat(text: str) -> str:
    return text.strip().replace("\n", " ")
