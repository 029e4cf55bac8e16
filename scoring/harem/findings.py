"""A finding says what became of one entity that counts in a scenario. The findings add up to the strict sums."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from scoring.harem.boundaries import Partial, partial
from scoring.harem.documents import Entity
from scoring.harem.evaluation import Evaluator, Judgement
from scoring.harem.scenario_filter import Values, labels_of
from scoring.harem.summary import Sums
from scoring.harem.taxonomy import Label


class Outcome(StrEnum):
    RIGHT = "right"
    OTHER_LABELS = "labels"
    MISSING = "missing"
    SPURIOUS = "spurious"


class Finding(NamedTuple):
    document: str
    number: int
    """Findings are numbered within their document."""
    entity: Entity
    """This is the gold's entity, or the run's if it is spurious."""
    expected: Values | None
    given: Values | None
    sums: Sums
    earnings: dict[Label, float]
    near: tuple[Entity, Partial] | None
    """If the entity has no match, this is the closest overlapping entity of the other side, if any."""
    alternatives: int
    counts_when_relaxed: bool

    @property
    def outcome(self) -> Outcome:
        if self.expected is None or self.given is None:
            return Outcome.SPURIOUS if self.expected is None else Outcome.MISSING
        return Outcome.RIGHT if self.expected == self.given else Outcome.OTHER_LABELS

    @property
    def weight(self) -> float:
        return 1 / self.alternatives

    @property
    def identification_score(self) -> float:
        return self.sums.score - sum(self.earnings.values())

    @property
    def gold_labels(self) -> list[Label]:
        return labels_of(self.expected or frozenset())

    @property
    def run_labels(self) -> list[Label]:
        return labels_of(self.given or frozenset())

    @property
    def not_given(self) -> list[Label]:
        return sorted(self.expected - self.given) if self.expected and self.given is not None else []


class _Case(NamedTuple):
    entity: Entity
    expected: Values | None
    given: Values | None
    overlapping: list[tuple[Entity, Partial]]
    alternatives: int
    counts_when_relaxed: bool


def find(judgement: Judgement, evaluator: Evaluator) -> list[Finding]:
    cases = [*_gold_cases(judgement, evaluator), *_spurious_cases(judgement)]
    return [
        Finding(
            judgement.alignment.gold.id,
            number,
            entity,
            expected,
            given,
            evaluator.sums(expected, given),
            {} if expected is None or given is None else evaluator.classifier.earnings(expected, given),
            max(overlapping, key=lambda near: near[1].value, default=None),
            alternatives,
            counts_when_relaxed,
        )
        for number, (entity, expected, given, overlapping, alternatives, counts_when_relaxed) in enumerate(cases, 1)
    ]


def _gold_cases(judgement: Judgement, evaluator: Evaluator) -> Iterator[_Case]:
    gold = judgement.alignment.gold.entities
    weighed = [(target, 1, True) for target in judgement.targets if not gold[target[0]].alt]
    for alternatives in judgement.alts.values():
        chosen = evaluator.relaxed_choice(alternatives)
        weighed += [(target, len(alternatives), each is chosen) for each in alternatives for target in each]
    overlaps: dict[int, list[Entity]] = {}
    for link, _ in judgement.answers:
        for index in link.overlaps:
            overlaps.setdefault(index, []).append(link.entity)
    for (index, expected, given), count, is_chosen in sorted(weighed, key=lambda each: each[0][0]):
        overlapping = [(run, partial(gold[index], run)) for run in overlaps.get(index, ())] if given is None else []
        yield _Case(gold[index], expected, given, overlapping, count, is_chosen)


def _spurious_cases(judgement: Judgement) -> Iterator[_Case]:
    gold, in_scenario = judgement.alignment.gold.entities, {index for index, _, _ in judgement.targets}
    for link, values, _, is_strict_only in judgement.spurious:
        missed = sorted(in_scenario.intersection(link.overlaps).difference(link.matches))
        overlapping = [(gold[index], partial(gold[index], link.entity)) for index in missed]
        yield _Case(link.entity, None, values, overlapping, 1, not is_strict_only)
