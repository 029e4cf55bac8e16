"""This module pairs as many of a run's relations as it can with the gold's, one to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from scoring.harem.rerelem.graphs import Selected
from scoring.harem.rerelem.markup import Facet, meet
from scoring.harem.rerelem.relation_types import BASIC, OTHER

Pair = tuple[Selected, Selected]
"""A pair holds a relation of the gold, then the run's that fits it."""
Facets = tuple[Facet, Facet]


def pair_up(gold: Iterable[Selected], run: Iterable[Selected], *, as_released: bool) -> Iterator[Pair]:
    """Yield the correct relations. The programs of 2010 forget to compare the targets."""
    expected, given = _rivals(gold, as_released), _rivals(run, as_released)
    for key, candidates in given.items():
        if wanted := expected.get(key):
            if wanted == candidates:
                yield from zip(wanted, candidates, strict=True)
            else:
                yield from _largest_pairing(wanted, candidates)


def _rivals(relations: Iterable[Selected], as_released: bool) -> dict[tuple[int, str, int | None], list[Selected]]:
    """Group the relations that only their facets can tell apart."""
    groups = defaultdict(list)
    for each in relations:
        groups[each[0], each[1] if each[1] in BASIC else OTHER, None if as_released else each[2]].append(each)
    return groups


def _largest_pairing(gold: list[Selected], run: list[Selected]) -> Iterator[Pair]:
    """Find it by augmenting paths. Gold relations with the same facets are interchangeable, so they are pooled."""
    shared_targets = {each[2] for each in gold} & {each[2] for each in run}

    def true_targets_first(relation: Selected) -> tuple[bool, int, str]:
        return relation[2] not in shared_targets, relation[2], relation[1]

    pools: dict[Facets, list[Selected]] = defaultdict(list)
    for relation in sorted(gold, key=true_targets_first):
        pools[relation[3:]].append(relation)
    placed: dict[Facets, list[Selected]] = {facets: [] for facets in pools}

    def place(relation: Selected, tried: set[Facets]) -> bool:
        for facets, taken in placed.items():
            if facets in tried or None in map(meet, facets, relation[3:]):
                continue
            tried.add(facets)
            if len(taken) == len(pools[facets]):
                moved = next((other for other in taken if place(other, tried)), None)
                if moved is None:
                    continue
                taken.remove(moved)
            taken.append(relation)
            return True
        return False

    for relation in sorted(run, key=true_targets_first):
        place(relation, set())
    for facets, taken in placed.items():
        yield from zip(pools[facets], sorted(taken, key=true_targets_first), strict=False)
