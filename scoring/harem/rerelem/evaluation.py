"""ReRelEM's steps for one scenario, on top of those of the classic track, and their counts."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import NamedTuple

from scoring.harem.aligner import align
from scoring.harem.documents import Document
from scoring.harem.evaluation import Evaluator, Judgement
from scoring.harem.rerelem.graphs import Graph, Rules, Selected, build_graphs
from scoring.harem.rerelem.markup import Related
from scoring.harem.rerelem.pairing import Pair, pair_up
from scoring.harem.rerelem.relation_types import scored_type
from scoring.harem.summary import Sums
from scoring.kinds.contract import Metrics

_METRICS = ("gold", "system", "correct", "spurious", "missing", "precision", "recall", "f")


class Counts(NamedTuple):
    """The number of relations of each type."""

    gold: Counter[str]
    system: Counter[str]
    correct: Counter[str]

    def of_types(self, types: Collection[str]) -> tuple[int, int, int]:
        gold, system, correct = (sum(n for name, n in side.items() if scored_type(name) in types) for side in self)
        return gold, system, correct

    def metrics(self, types: Collection[str]) -> Metrics:
        gold, system, correct = self.of_types(types)
        figures = Sums(gold=gold, correct=correct, spurious=system - correct).identification()
        return {name: figures[name] for name in _METRICS}


class Comparison(NamedTuple):
    judgement: Judgement
    gold: Graph
    run: Graph
    pairs: list[Pair]

    @property
    def document(self) -> Document:
        return self.judgement.alignment.gold

    def counts(self) -> Counts:
        return Counts(
            _by_type(self.gold.selected), _by_type(self.run.selected), _by_type(map(itemgetter(0), self.pairs))
        )


def compare(gold: Related, run: Related, evaluator: Evaluator, inverses: Mapping[str, str]) -> Iterator[Comparison]:
    """Compare each document that both have. In any other, no entity is kept, and so no relation counts."""
    rules = Rules(frozenset(evaluator.scenario.tree), inverses)
    for judgement in evaluator.judge(each for each in align(gold.collection, run.collection) if each.is_in_run):
        document = judgement.alignment.gold
        entities = run.collection.documents[document.id].entities
        ours, theirs = build_graphs(judgement, entities, gold.relations[document.id], run.relations[document.id], rules)
        pairs = pair_up(ours.selected, theirs.selected, as_released=evaluator.as_released)
        yield Comparison(judgement, ours, theirs, list(pairs))


def total(parts: Iterable[Counts]) -> Counts:
    sums = Counts(Counter(), Counter(), Counter())
    for part in parts:
        for whole, side in zip(sums, part, strict=True):
            whole.update(side)
    return sums


def _by_type(relations: Iterable[Selected]) -> Counter[str]:
    return Counter(map(itemgetter(1), relations))
