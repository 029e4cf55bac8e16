"""A base for kinds whose organiser chooses the metric that ranks."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from scoring.kinds.contract import Kind, Measure, Metric, ReferenceT, RunT
from scoring.kinds.options import Option, Options, Scope
from scoring.notes import translatable

RANKING = "ranking"


def ranking_option(measures: Sequence[Measure]) -> Option:
    """Return the option that offers each metric of these measures, except their details."""
    return Option(
        RANKING,
        translatable("Rank by"),
        translatable("The metric that orders the runs. The others are shown beside it."),
        Scope.RANKING,
        default=measures[0].ranked_by.name,
        choices={name: metric.label for name, (_, metric) in _choices(measures).items()},
    )


class KindWithRankingChoice(Kind[ReferenceT, RunT]):
    """A kind that lists ranking_option() among its options."""

    chosen_options: Options = {}

    def with_options(self, options: Options) -> Self:
        kind = copy(self)
        kind.chosen_options = options
        if choice := _choices(self.measures).get(str(options.get(RANKING))):
            measure, metric = choice
            kind.headline = measure._replace(ranked_by=metric)
            kind.measures = tuple(kind.headline if each is measure else each for each in self.measures)
        return kind


def _choices(measures: Sequence[Measure]) -> dict[str, tuple[Measure, Metric]]:
    """The first measure's metrics go by their own names, and the others by MEASURE.METRIC."""
    return {
        metric.name if measure is measures[0] else measure.key(metric): (measure, metric)
        for measure in measures
        for metric in measure.metrics
        if metric not in measure.details
    }
