"""What a new board changes, against the one that it replaces."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from campaign.models import Board, Evaluation, Job, Phase, Score, Submission
from campaign.permissions import Role
from campaign.queries.leaderboards import entries
from campaign.queries.leaderboards.entries import Row
from campaign.queries.leaderboards.rankings import Ranking
from campaign.queries.leaderboards.selections import Selection, runs_that_count

_ROWS_SHOWN = 50


class RankingChange(NamedTuple):
    phase: Phase
    rows: list[tuple[Row, Row | None]]
    """These are the first rows of today's leaderboard, each with what it becomes, or None if it leaves."""


@dataclass(frozen=True)
class Effects:
    changed: int
    makes_runs_wait: bool
    failed: list[Evaluation]
    rankings: list[RankingChange]


def runs_with_other_scores(old: Board, new: Board) -> QuerySet[Submission]:
    """Return the runs that get another ranking score, in a view that both boards have and that is not secret."""
    views = {view.name for view in old.views} & {view.name for view in new.views if not view.secret}
    keys = [measure.ranking_key for measure in new.track.kind.measures]
    before = Score.objects.filter(
        evaluation__board=old,
        evaluation__submission=OuterRef("evaluation__submission"),
        view=OuterRef("view"),
        metric=OuterRef("metric"),
        value=OuterRef("value"),
    )
    scores = Score.objects.filter(~Exists(before), evaluation__board=new, view__in=views, metric__in=keys)
    return Submission.objects.filter(pk__in=scores.exclude(value=None).values("evaluation__submission"))


def effects_of(role: Role, live: Board, correction: Board) -> Effects:
    failed = correction.evaluations.filter(job__state=Job.State.FAILED)
    rankings = (_ranking_change(role, live, correction, phase) for phase in correction.track.phases())
    return Effects(
        changed=runs_with_other_scores(live, correction).count(),
        makes_runs_wait=entries.waiting(correction).exists(),
        failed=list(failed.select_related("job", "submission__team", "submission__track__campaign")),
        rankings=[ranking for ranking in rankings if ranking.rows],
    )


def _ranking_change(role: Role, live: Board, correction: Board, phase: Phase) -> RankingChange:
    measure = correction.track.kind.headline
    old = Selection(live, phase, live.views[0], measure, measure.ranked_by, runs_that_count(phase))
    new = replace(old, board=correction, view=correction.views[0])
    before = entries.rows(role, old, Ranking(old)[:_ROWS_SHOWN])
    shown = {row.place.contender for row in before}
    after = entries.rows(role, new, [place for place in Ranking(new) if place.contender in shown])
    by_contender = {row.place.contender: row for row in after}
    return RankingChange(phase, [(row, by_contender.get(row.place.contender)) for row in before])
