"""This module adds the temporal attributes' points to the classification of the classic track."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from scoring.harem import documents
from scoring.harem.aligner import Alignment
from scoring.harem.evaluation import Evaluator, Judgement
from scoring.harem.scenario_filter import Values, labels_of
from scoring.harem.summary import Sums, total
from scoring.harem.tempo.attributes import AttributeScore, AttributeScorer, Time
from scoring.harem.tempo.values import attributes_of, form_of

CATEGORY = ("TEMPO",)
MODES = ("strict", "relaxed")


class Addition(NamedTuple):
    """What the attributes of one gold entity add."""

    entity: documents.Entity
    alternatives: int
    scores: list[AttributeScore]

    @property
    def sums(self) -> Sums:
        return total(each.sums for each in self.scores).divided_by(self.alternatives)


class Extended(NamedTuple):
    """A document's judgement, and its additions under strict and under relaxed ALT."""

    judgement: Judgement
    additions: dict[str, list[Addition]]

    def sums(self, evaluator: Evaluator) -> dict[str, Sums]:
        classic = evaluator.tally([self.judgement])._asdict()
        return {mode: total([classic[mode], *(each.sums for each in self.additions[mode])]) for mode in MODES}


def extend(
    alignments: list[Alignment], run: documents.Collection, evaluator: Evaluator, names: Collection[str]
) -> dict[str, Extended]:
    """Score the attributes in each document, by DOCID. The run's order is followed, since the bugs of 2010 need it."""
    judgements = {each.alignment.gold.id: each for each in evaluator.judge(alignments)}
    scorers = {mode: AttributeScorer(names, as_released=evaluator.as_released) for mode in MODES}
    extended = {}
    for name in filter(judgements.__contains__, dict.fromkeys([*run.documents, *judgements])):
        additions: dict[str, list[Addition]] = {mode: [] for mode in MODES}
        for entity, gold, given, alternatives, is_chosen in _times(judgements[name], evaluator):
            additions["strict"].append(Addition(entity, alternatives, scorers["strict"].score(gold, given)))
            if is_chosen:
                additions["relaxed"].append(Addition(entity, 1, scorers["relaxed"].score(gold, given)))
        extended[name] = Extended(judgements[name], additions)
    return {name: extended[name] for name in judgements}


def _times(
    judgement: Judgement, evaluator: Evaluator
) -> Iterator[tuple[documents.Entity, Time, Time | None, int, bool]]:
    def time(entity: documents.Entity, values: Values) -> Time:
        return Time(attributes_of(entity), form_of(labels_of(values) if evaluator.as_released else entity.labels))

    gold, matches = judgement.alignment.gold.entities, judgement.first_matches()
    for (index, expected, _), alternatives, is_chosen in evaluator.weighed_targets(judgement):
        if CATEGORY in expected:
            given = time(matches[index][0].entity, matches[index][1]) if index in matches else None
            yield gold[index], time(gold[index], expected), given, alternatives, is_chosen
