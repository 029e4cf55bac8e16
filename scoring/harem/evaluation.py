"""The chain after alignment, for one scenario: veils, ALTs, classification and sums."""

from functools import cache
from typing import NamedTuple

from scoring.harem import alts, spurious
from scoring.harem.aligner import Alignment
from scoring.harem.alts import Target
from scoring.harem.classification import Classifier, Weights
from scoring.harem.masks import Scenario
from scoring.harem.summary import Sums, total
from scoring.harem.veils import Values, Veil


class Tally(NamedTuple):
    strict: Sums
    relaxed: Sums


class Evaluator:
    """`as_released` follows the programs of 2010 where they depart from the published measure."""

    def __init__(self, scenario: Scenario, system_scenario: Scenario, weights: Weights, *, as_released: bool) -> None:
        self._as_released = as_released
        self._gold_veil = Veil(scenario, keeps_unclassified=as_released)
        self._run_veil = Veil(scenario, keeps_unclassified=system_scenario.meets(scenario))
        self._worth = Classifier(scenario.tree, weights, penalises=not as_released).worth
        self._sums = cache(self._sums_of)

    def tally(self, alignment: Alignment) -> Tally:
        """Of one document."""
        answers = [
            (link, values) for link in alignment.links if (values := self._run_veil[link.entity.labels]) is not None
        ]
        targets = self._targets(alignment, answers)
        strict, by_alt = [], dict[int | None, list[Target]]()
        for target in targets.values():
            if target.entity.alt is None:
                strict.append(self._sums(target.values, target.answer))
            else:
                by_alt.setdefault(target.entity.alt, []).append(target)
        strict = [total(strict)]
        relaxed = list(strict)
        for own in by_alt.values():
            alternatives = [total(self._sums(it.values, it.answer) for it in each) for each in alts.organise(own)]
            strict.append(total(alternatives).divided_by(len(alternatives)))
            relaxed.append(alts.select(alternatives, by_worth_alone=self._as_released))
        find_spurious = spurious.as_released if self._as_released else spurious.as_published
        for values, is_strict_only in find_spurious(answers, alignment.gold, targets, by_alt):
            strict.append(self._sums(None, values))
            if not is_strict_only:
                relaxed.append(strict[-1])
        return Tally(total(strict), total(relaxed))

    def _targets(self, alignment: Alignment, answers: spurious.Answers) -> dict[int, Target]:
        given: dict[int, Values] = {}
        for link, values in answers:
            for index in link.matches:
                given[index] = given[index] | values if index in given else values
        return {
            index: Target(entity, expected, given.get(index))
            for index, entity in enumerate(alignment.gold)
            if (expected := self._gold_veil[entity.labels]) is not None
        }

    def _sums_of(self, gold: Values | None, run: Values | None) -> Sums:
        worth = self._worth
        gold_max, system_max = (0 if values is None else worth(values, values) for values in (gold, run))
        if gold is None or run is None:
            return Sums(gold=gold is not None, spurious=gold is None, gold_max=gold_max, system_max=system_max)
        return Sums(gold=1, correct=1, gold_max=gold_max, system_max=system_max, score=worth(gold, run))
