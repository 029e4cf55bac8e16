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
"""An origin is a rule and the edges to which it was applied, less those of `ident`."""

# X first Y and Y second Z give X result Z.
_COMPOSITIONS = (
    (INCLUDES, INCLUDES, INCLUDES, Rule.TRANSITIVITY),
    (INCLUDED, INCLUDED, INCLUDED, Rule.TRANSITIVITY),
    (INCLUDES, SEAT_OF, SEAT_OF, Rule.LOCATION),
    (SEAT_OF, INCLUDES, SEAT_OF, Rule.LOCATION),
)
_COMPOSED = {kind for first, second, *_ in _COMPOSITIONS for kind in (first, second)}


def expand(stated: Iterable[Edge], node_count: int, inverses: Mapping[str, str]) -> dict[Edge, Origin]:
    """Return all the edges that hold. Only the ends numbered below `node_count` are nodes, and can be sources."""
    closure = _Closure(node_count, inverses)
    edges = [edge for edge in stated if edge[0] < node_count and edge[0] != edge[2]]
    closure.add_identities([edge for edge in edges if edge[1] == IDENT])
    for edge in edges:
        closure.add(edge, Rule.STATED)
    for edge in closure.to_compose:  # which grows meanwhile
        closure.compose(edge)
    closure.origins |= dict.fromkeys(edges, (Rule.STATED, ()))
    return closure.origins


class _Closure:
    """A growing graph. `ident` is applied to whole chains at once, since edge by edge would take cubic time."""

    def __init__(self, node_count: int, inverses: Mapping[str, str]) -> None:
        self.origins: dict[Edge, Origin] = {}
        self.to_compose: list[Edge] = []
        self._node_count, self._inverses = node_count, inverses
        self._chains: dict[int, set[int]] = {}
        self._chain_nodes: dict[int, set[int]] = {}
        self._targets: dict[tuple[int, str], set[int]] = defaultdict(set)
        self._sources: dict[tuple[str, int], set[int]] = defaultdict(set)

    def add_identities(self, stated: list[Edge]) -> None:
        for member, chain in chains((source, target) for source, _, target in stated).items():
            if member < self._node_count and member not in self._chains:
                nodes = {each for each in chain if each < self._node_count}
                self.origins |= dict.fromkeys(product(nodes, [IDENT], chain), (Rule.CHAIN, ()))
                for node in nodes:
                    self._chains[node], self._chain_nodes[node] = chain, nodes
                    del self.origins[node, IDENT, node]
        self.origins |= {edge[::-1]: (Rule.INVERSE, (edge,)) for edge in stated if edge[2] < self._node_count}

    def add(self, edge: Edge, rule: Rule, *premises: Edge) -> None:
        """Add an edge, its copies between the ends that are `ident` with its own, and its inverse."""
        source, kind, target = edge
        if source == target or source >= self._node_count or edge in self.origins:
            return
        starts, ends = self._chain_nodes.get(source, {source}), self._chains.get(target, {target})
        copies = list(product(starts, [kind], ends))
        if target in starts:
            # The rules move one end at a time, and never onto the other, so two nodes alone cannot swap places.
            barred = (target, kind, source) if len(starts) == 2 else None
            copies = [each for each in copies if each[0] != each[2] and each != barred]
        self.origins |= dict.fromkeys(copies, (Rule.IDENTITY, (edge,)))
        self.origins[edge] = rule, premises
        if kind in _COMPOSED:
            self.to_compose += copies
            for start, _, end in copies:
                self._targets[start, kind].add(end)
                self._sources[kind, end].add(start)
        if inverse := self._inverses.get(kind):
            self.add((target, inverse, source), Rule.INVERSE, edge)

    def compose(self, edge: Edge) -> None:
        source, kind, target = edge
        for first, second, result, rule in _COMPOSITIONS:
            if kind == first and (further := self._targets.get((target, second))):
                for end in further - self._targets[source, result]:
                    self.add((source, result, end), rule, edge, (target, second, end))
            if kind == second and (earlier := self._sources.get((first, source))):
                for start in earlier - self._sources[result, target]:
                    self.add((start, result, target), rule, (start, first, source), edge)
