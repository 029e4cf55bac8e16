"""What became of each relation that counts in a scenario, and how each side came to have it. It reveals the gold."""

from collections.abc import Collection
from typing import NamedTuple

from scoring.harem.documents import Document, Entity
from scoring.harem.evaluation import Evaluator
from scoring.harem.findings import Finding, Outcome, find
from scoring.harem.rerelem.evaluation import Comparison
from scoring.harem.rerelem.expansion import Rule
from scoring.harem.rerelem.graphs import Graph, Selected
from scoring.harem.rerelem.relation_types import IDENT, scored_type


class Side(NamedTuple):
    """A relation as the gold or the run has it. Its two ends are named by the gold's entities."""

    relation: Selected
    graph: Graph
    gold_entities: list[Entity]

    @property
    def source_index(self) -> int:
        return self.relation[0]

    @property
    def target_index(self) -> int:
        return self.relation[2]

    @property
    def source(self) -> str:
        return self.gold_entities[self.source_index].plain_text

    @property
    def type(self) -> str:
        return self.relation[1]

    @property
    def target(self) -> str:
        return self.gold_entities[self.target_index].plain_text

    @property
    def source_facet(self) -> list[str]:
        return sorted(self.relation[3])

    @property
    def target_facet(self) -> list[str]:
        return sorted(self.relation[4])

    @property
    def rule(self) -> Rule:
        return self.graph.origins[self.graph.selected[self.relation]][0]

    @property
    def premises(self) -> list[tuple[str, str, str]]:
        edge = self.graph.selected[self.relation]
        rule, edges = self.graph.origins[edge]
        if rule == Rule.IDENTITY:
            [(source, _, target)] = edges
            edges += tuple(each for each in ((edge[0], IDENT, source), (target, IDENT, edge[2])) if each[0] != each[2])
        return [(self._text(source), kind, self._text(target)) for source, kind, target in edges]

    def _text(self, end: int) -> str:
        entity, _ = self.graph.ends[end]
        return entity if isinstance(entity, str) else self.graph.entities[entity].plain_text


class RelationFinding(NamedTuple):
    document: str
    gold: Side | None
    run: Side | None

    @property
    def outcome(self) -> Outcome:
        return Outcome.SPURIOUS if self.gold is None else Outcome.MISSING if self.run is None else Outcome.RIGHT

    @property
    def sides(self) -> list[Side]:
        return [side for side in (self.gold, self.run) if side]

    @property
    def shown(self) -> Side:
        """Return the gold's relation, or the run's if it is spurious."""
        return self.sides[0]

    @property
    def is_stated(self) -> bool:
        return any(side.rule == Rule.STATED for side in self.sides)


class DocumentRelations(NamedTuple):
    gold: Document
    findings: list[RelationFinding]
    """The errors come first, and among them those that a file states, from which the others often follow."""
    entities: list[Finding]
    """These are the classic track's findings."""


def analyse(comparison: Comparison, evaluator: Evaluator, types: Collection[str]) -> DocumentRelations:
    document, partners = comparison.document, dict(comparison.pairs)
    paired = set(partners.values())

    def side(relation: Selected | None, graph: Graph) -> Side | None:
        return Side(relation, graph, document.entities) if relation else None

    couples: list[tuple[Selected | None, Selected | None]] = [
        *((each, partners.get(each)) for each in comparison.gold.selected),
        *((None, each) for each in comparison.run.selected if each not in paired),
    ]
    everything = (
        RelationFinding(document.id, side(gold, comparison.gold), side(run, comparison.run)) for gold, run in couples
    )
    findings = sorted(
        (each for each in everything if scored_type(each.shown.type) in types),
        key=lambda each: (each.outcome == Outcome.RIGHT, not each.is_stated, each.shown.relation[:3]),
    )
    return DocumentRelations(document, findings, find(comparison.judgement, evaluator))
