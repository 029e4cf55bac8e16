"""A leaderboard, read from stored scores in a constant number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext

from campaign.models import Board, Evaluation, Job, Phase, Score, Submission, Team
from campaign.permissions import Role, may_see_team
from campaign.queries import significance
from campaign.queries.campaigns import teams_of_insiders
from campaign.queries.selections import Runs, Selection
from scoring.contract import Metric
from scoring.ranking import best_first, rank
from scoring.significance import Interval

_LONG_TEXTS = ("stored_facts", "stored_warnings", "prompt", "track__description", "track__campaign__description")


class Place(NamedTuple):
    rank: int | None
    evaluation_id: int
    contender: int
    """What holds the place from board to board: the system where only its best run is shown, and else the run."""
    run_id: int
    is_like_best: bool | None = None


@dataclass(frozen=True)
class Entrant:
    """All that a ranking tells of a run's origin. In an anonymous one, that is its team's alias."""

    team: str
    code: str
    laboratory: str = ""
    system: str = ""
    version: str = ""
    number: int | None = None
    received_at: datetime | None = None
    url: str = ""
    has_organiser: bool = False
    is_baseline: bool = False

    @property
    def system_and_version(self) -> str:
        if self.is_baseline or not self.system:
            return self.system
        return gettext("%(system)s (version %(label)s)") % {"system": self.system, "label": self.version}


@dataclass(frozen=True)
class Row:
    place: Place
    entrant: Entrant
    is_own: bool
    metrics: dict[Metric, float | None]
    interval: Interval | None
    """Around the metric that ranks."""
    handle: str
    """Names the run in an address, even in an anonymous ranking."""

    @property
    def is_like_best(self) -> bool | None:
        """Whether it is the best or cannot be told from it. None unless this very ranking has been tested."""
        return self.place.is_like_best


class _Entry(NamedTuple):
    evaluation_id: int
    run_id: int
    system_id: int
    value: float | None


class Progress(NamedTuple):
    done: int
    total: int


def places(selection: Selection) -> list[Place]:
    """Ranks always follow the measure's own metric. Sorting by another changes only the order of the rows."""
    ordered = _ranked(selection, _entries(selection))
    if marks := significance.marks(selection, _ranks(ordered)):
        ordered = [place._replace(is_like_best=marks.get(place.evaluation_id)) for place in ordered]
    if selection.sort != selection.measure.ranked_by or selection.worst_first:
        values = dict(_scores(selection, selection.sort).values_list("evaluation", "value"))
        ordered.sort(key=lambda place: best_first(values.get(place.evaluation_id), selection.is_descending))
    return ordered


def ranks(selection: Selection) -> dict[int, int]:
    """By evaluation, for those that have one."""
    return _ranks(_ranked(selection, _entries(selection)))


def eligible_runs(phase: Phase, runs: Runs) -> QuerySet[Submission]:
    admitted = phase.submissions.filter(team__status=Team.Status.ADMITTED, exclusion="")
    return admitted.official(phase) if runs == Runs.OFFICIAL else admitted


def moves(selection: Selection, earlier: Board) -> dict[int, int]:
    """The ranks that each contender gained since an earlier board. Runs that came later are no part of that."""
    both = [_entries(replace(selection, board=earlier)), _entries(selection)]
    common = set.intersection(*({entry.run_id for entry in entries} for entries in both))
    before, after = (
        {each.contender: each.rank for each in _ranked(selection, [one for one in entries if one.run_id in common])}
        for entries in both
    )
    return {key: old - new for key, new in after.items() if new and (old := before[key]) and old != new}


def dropped(selection: Selection, earlier: Board) -> int:
    """How many of the runs that an earlier board scored could not be scored on this one."""
    had_scores = earlier.evaluations.filter(job__state=Job.State.DONE).values("submission")
    failed = selection.board.evaluations.filter(job__state=Job.State.FAILED, submission__in=had_scores)
    return failed.filter(submission__in=eligible_runs(selection.phase, selection.runs)).count()


def rows(role: Role, selection: Selection, shown: Sequence[Place]) -> list[Row]:
    ids = [place.evaluation_id for place in shown]
    evaluations = (
        Evaluation.objects.select_related(
            "submission__team", "submission__version__system", "submission__track__campaign"
        )
        .defer(*(f"submission__{name}" for name in _LONG_TEXTS))
        .in_bulk(ids)
    )
    keys = {selection.measure.key(metric): metric for metric in selection.measure.metrics}
    metrics: dict[int, dict[Metric, float | None]] = {each: dict.fromkeys(keys.values()) for each in ids}
    for score in Score.objects.filter(evaluation__in=ids, view=selection.view.name, metric__in=keys):
        metrics[score.evaluation_id][keys[score.metric]] = score.number
    intervals = significance.intervals(ids, selection.view, selection.measure)
    with_organiser = set(teams_of_insiders(role.campaign).values())

    def row(place: Place) -> Row:
        run = evaluations[place.evaluation_id].submission
        is_hidden = selection.is_anonymous and not run.team.is_baseline
        entrant = _alias(run, selection.phase) if is_hidden else _named(run, run.team in with_organiser)
        if may_see_team(role, run.team):
            entrant = replace(entrant, url=run.get_absolute_url())
        interval, handle = intervals.get(place.evaluation_id), selection.phase.handle_of(run.pk)
        return Row(place, entrant, run.team == role.team, metrics[place.evaluation_id], interval, handle)

    return list(map(row, shown))


def progress(board: Board) -> Progress:
    """Of scoring again the runs that came before it."""
    jobs = Job.objects.filter(evaluation__board=board, is_background=True)
    return Progress(**jobs.aggregate(done=Count("pk", filter=~Q(state__in=Job.UNFINISHED)), total=Count("pk")))


def _named(run: Submission, has_organiser: bool) -> Entrant:
    team, version = run.team, run.version
    return Entrant(
        team=gettext("Baseline") if team.is_baseline else team.name,
        code=team.code,
        laboratory=team.laboratory,
        system=version.system.name,
        version=version.label,
        number=run.number,
        received_at=run.received_at,
        has_organiser=has_organiser,
        is_baseline=team.is_baseline,
    )


def _alias(run: Submission, phase: Phase) -> Entrant:
    alias = phase.alias_of(run.team)
    return Entrant(gettext("Team %(alias)s") % {"alias": alias}, alias)


def _entries(selection: Selection) -> list[_Entry]:
    scores = _scores(selection, selection.measure.ranked_by)
    fields = ("evaluation", "evaluation__submission", "evaluation__submission__version__system", "value")
    return list(map(_Entry._make, scores.order_by("evaluation__submission__received_at", "pk").values_list(*fields)))


def _ranked(selection: Selection, entries: list[_Entry]) -> list[Place]:
    higher_is_better = selection.measure.ranked_by.higher_is_better
    contenders: dict[int, _Entry] = {}
    for entry in sorted(entries, key=lambda entry: best_first(entry.value, higher_is_better)):
        contenders.setdefault(entry.system_id if selection.runs == Runs.BEST else entry.run_id, entry)
    ranking = rank(contenders, lambda key: contenders[key].value, higher_is_better)
    return [Place(place, contenders[key].evaluation_id, key, contenders[key].run_id) for place, key in ranking]


def _ranks(ranking: list[Place]) -> dict[int, int]:
    return {place.evaluation_id: place.rank for place in ranking if place.rank}


def _scores(selection: Selection, metric: Metric) -> QuerySet[Score]:
    return Score.objects.filter(
        evaluation__board=selection.board,
        evaluation__submission__in=eligible_runs(selection.phase, selection.runs),
        view=selection.view.name,
        metric=selection.measure.key(metric),
    )
