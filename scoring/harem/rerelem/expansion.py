"""This module closes a graph of relations under ReRelEM's rules, and remembers how each relation came to be."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import product

from scoring.harem.rerelem.chains import chains
from scoring.harem.rerelem.relation_types import IDENT, INCLUDED, INCLUDES, SEAT_OF


class Rule(StrEnum):
    STATED = "stated"
    INVERSE = "inverse"
    CHAIN = "chain"
    """Entities that `ident` links through others are all `ident`."""
    IDENTITY = "identity"
    """Entities that are `ident` share their relations."""
    TRANSITIVITY = "transitivity"
    LOCATION = "location"


Edge = tuple[int, str, int]
"""An edge is a relation between two numbered ends."""
Origin = tuple[Rule, tuple[Edge, ...]]
"""An origin is a rule and the edges to which it was applied."""

# X first Y and Y second Z give X result Z.
_COMPOSITIONS = (
    (INCLUDES, INCLUDES, INCLUDES, Rule.TRANSITIVITY),
    (INCLUDED, INCLUDED, INCLUDED, Rule.TRANSITIVITY),
    (INCLUDES, SEAT_OF, SEAT_OF, Rule.LOCATION),
    (SEAT_OF, INCLUDES, SEAT_OF, Rule.LOCATION),
)
_AFTER = {kind: [each[1:] for each in _COMPOSITIONS if each[0] == kind] for kind, *_ in _COMPOSITIONS}
_BEFORE = {kind: [(each[0], *each[2:]) for each in _COMPOSITIONS if each[1] == kind] for _, kind, *_ in _COMPOSITIONS}


def expand(stated: Iterable[Edge], node_count: int, inverses: Mapping[str, str]) -> dict[Edge, Origin]:
    """Return all the edges that hold. Only the ends numbered below `node_count` are nodes, and can be sources."""
    closure = _Closure(node_count)
    edges = [edge for edge in stated if edge[0] < node_count and edge[0] != edge[2]]
    closure.add_identities([edge for edge in edges if edge[1] == IDENT])
    for edge in edges:
        closure.add(edge, Rule.STATED)
    for edge in closure.queue:  # which grows meanwhile
        closure.infer_from(edge, inverses.get(edge[1]))
    return closure.origins


class _Closure:
    def __init__(self, node_count: int) -> None:
        self.origins: dict[Edge, Origin] = {}
        self.queue: list[Edge] = []
        self._node_count = node_count
        self._targets: dict[tuple[int, str], set[int]] = defaultdict(set)
        self._sources: dict[tuple[str, int], set[int]] = defaultdict(set)

    def add_identities(self, stated: list[Edge]) -> None:
        """Close `ident` at once, since no other type leads to it, and edge by edge would take cubic time."""
        for member, chain in chains((source, target) for source, _, target in stated).items():
            if member < self._node_count and (member, IDENT) not in self._targets:
                nodes = {each for each in chain if each < self._node_count}
                self.origins |= dict.fromkeys(product(nodes, [IDENT], chain), (Rule.CHAIN, ()))
                for node in nodes:
                    self._targets[node, IDENT], self._sources[IDENT, node] = chain, nodes
                    del self.origins[node, IDENT, node]
        for edge in stated:
            if edge[2] < self._node_count:
                self.origins[edge[::-1]] = Rule.INVERSE, (edge,)
        self.origins |= dict.fromkeys(stated, (Rule.STATED, ()))

    def add(self, edge: Edge, rule: Rule, *premises: Edge) -> None:
        source, kind, target = edge
        if source != target and source < self._node_count and edge not in self.origins:
            self.origins[edge] = rule, premises
            self._targets[source, kind].add(target)
            self._sources[kind, target].add(source)
            self.queue.append(edge)

    def infer_from(self, edge: Edge, inverse: str | None) -> None:
        source, kind, target = edge
        if inverse:
            self.add((target, inverse, source), Rule.INVERSE, edge)
        for second, result, rule in ((IDENT, kind, Rule.IDENTITY), *_AFTER.get(kind, ())):
            if further := self._targets.get((target, second)):
                for end in further - self._targets[source, result]:
                    self.add((source, result, end), rule, edge, (target, second, end))
        for first, result, rule in ((IDENT, kind, Rule.IDENTITY), *_BEFORE.get(kind, ())):
            if earlier := self._sources.get((first, source)):
                for start in earlier - self._sources[result, target]:
                    self.add((start, result, target), rule, (start, first, source), edge)
