"""A leaderboard, read from stored scores in a constant number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from campaign.models import Board, Evaluation, Phase, Score, Submission, Team
from campaign.queries.campaigns import teams_of_insiders
from scoring.contract import Measure, Metric, View
from scoring.ranking import best_first, rank


@dataclass(frozen=True)
class Selection:
    board: Board
    phase: Phase
    view: View
    measure: Measure
    sort: Metric
    worst_first: bool = False
    all_runs: bool = False

    @property
    def signature(self) -> str:
        return self.view.signed(self.board.signature)

    @property
    def is_descending(self) -> bool:
        return self.sort.higher_is_better != self.worst_first


class Place(NamedTuple):
    rank: int | None
    evaluation_id: int


@dataclass(frozen=True)
class Row:
    rank: int | None
    run: Submission
    metrics: dict[Metric, float | None]
    has_organiser: bool


def places(selection: Selection) -> list[Place]:
    """Ranks always follow the measure's own metric. Sorting by another changes only the order of the rows."""
    ranked_by = selection.measure.ranked_by
    entries = list(
        _scores(selection, ranked_by)
        .order_by("evaluation__submission__received_at", "evaluation")
        .values_list("evaluation", "evaluation__submission__version__system", "value")
    )
    if not selection.all_runs:
        entries.sort(key=lambda entry: best_first(entry[2], ranked_by.higher_is_better))
        best_by_system: dict[int, tuple[int, int, float | None]] = {}
        for entry in entries:
            best_by_system.setdefault(entry[1], entry)
        entries = list(best_by_system.values())
    ranking = rank(entries, lambda entry: entry[2], ranked_by.higher_is_better)
    ordered = [Place(place, entry[0]) for place, entry in ranking]

    if selection.sort != ranked_by or selection.worst_first:
        values = dict(_scores(selection, selection.sort).values_list("evaluation", "value"))
        ordered.sort(key=lambda place: best_first(values.get(place.evaluation_id), selection.is_descending))
    return ordered


def rows(selection: Selection, shown: Sequence[Place]) -> list[Row]:
    ids = [place.evaluation_id for place in shown]
    evaluations = (
        Evaluation.objects.select_related("submission__team", "submission__version__system")
        .defer("submission__stored_facts", "submission__stored_warnings")
        .in_bulk(ids)
    )
    keys = {selection.measure.key(metric): metric for metric in selection.measure.metrics}
    metrics: dict[int, dict[Metric, float | None]] = {each: dict.fromkeys(keys.values()) for each in ids}
    scores = Score.objects.filter(evaluation__in=ids, view=selection.view.name, metric__in=keys)
    for score in scores:
        metrics[score.evaluation_id][keys[score.metric]] = score.number
    with_organiser = set(teams_of_insiders(selection.phase.campaign).values())
    runs = [evaluations[evaluation_id].submission for evaluation_id in ids]
    return [
        Row(place.rank, run, metrics[place.evaluation_id], run.team in with_organiser)
        for place, run in zip(shown, runs, strict=True)
    ]


def last_correction(board: Board) -> Board | None:
    """The board at which figures that had been shown last changed. One that only adds a view changes none."""
    earlier = board.track.boards.filter(number__lte=board.number).defer("stored_warnings")
    other = earlier.exclude(signature=board.signature).last()
    first = earlier.filter(number__gt=other.number).first() if other else None
    return first if first and first.evaluations.filter(job__is_background=True).exists() else None


def _scores(selection: Selection, metric: Metric) -> QuerySet[Score]:
    return Score.objects.filter(
        evaluation__board=selection.board,
        evaluation__submission__phase=selection.phase,
        evaluation__submission__team__status=Team.Status.ADMITTED,
        view=selection.view.name,
        metric=selection.measure.key(metric),
    )
