"""Which of a track's runs may be ranked in a phase. Whatever people can change is read anew each time."""

from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet
from numpy.typing import NDArray

from campaign.models import Evaluation, Job, Phase, Submission, Team, Track
from campaign.queries.leaderboards.memory import SHARED, Memory, Table

_RUN = np.dtype(
    [("id", "i8"), ("received", "f8"), ("phase", "i8"), ("team", "i8"), ("is_counted", "?"), ("is_final", "?")],
    align=True,
)


class Standings:
    def __init__(self, track: Track, phase: Phase, memory: Memory = SHARED) -> None:
        self._track, self._phase, self._memory = track, phase, memory
        runs = Submission.objects.filter(track=track, phase=phase).order_by()
        self._excluded = list(runs.exclude(exclusion="").values_list("pk", flat=True))
        self._chosen = runs.filter(is_chosen=True).values_list("pk", flat=True)
        unusual = Team.objects.filter(Q(is_baseline=True) | ~Q(status=Team.Status.ADMITTED), campaign=track.campaign_id)
        teams = unusual.order_by().values_list("pk", "status", "is_baseline")
        self._turned_away = [pk for pk, status, _ in teams if status != Team.Status.ADMITTED]
        self._baselines = [pk for pk, _, is_baseline in teams if is_baseline]

    def admits(self, table: Table, *, only_official: bool) -> NDArray[np.bool_]:
        """For each row of a table that has the columns `run`, `phase` and `team`."""
        may_stand = np.isin(table["run"], self.official) if only_official else ~np.isin(table["run"], self._excluded)
        may_stand &= table["phase"] == self._phase.pk
        return may_stand & ~np.isin(table["team"], self._turned_away)

    @cached_property
    def official(self) -> NDArray[np.int64]:
        """Of a phase that limits them: those that a team chose or, until it chooses, its latest. And all baselines."""
        runs = self._runs()
        ids, teams, in_phase = runs["id"], runs["team"], runs["phase"] == self._phase.pk
        is_counted, is_excluded = in_phase & runs["is_counted"], np.isin(ids, self._excluded)
        is_chosen = is_counted & np.isin(ids, list(self._chosen))
        # An exclusion lets a team choose again, but promotes no other run by itself.
        candidates = np.flatnonzero((is_chosen & ~is_excluded) | (is_counted & ~np.isin(teams, teams[is_chosen])))
        by_team = candidates[np.lexsort((runs["received"][candidates], teams[candidates]))]
        recency = np.searchsorted(teams[by_team], teams[by_team], side="right") - np.arange(len(by_team))
        is_official = in_phase & np.isin(teams, self._baselines)
        is_official[by_team[recency <= (self._phase.official_runs or 0)]] = True
        official: NDArray[np.int64] = ids[is_official & ~is_excluded]
        return official

    def _runs(self) -> Table:
        track = self._track
        runs = Submission.objects.filter(track=track)
        return self._memory.read((track.pk, track.campaign.created_at), runs, _as_table)


def _as_table(runs: QuerySet[Any, Any]) -> Table:
    """A run that has been scored once counts for good."""
    own = Evaluation.objects.filter(submission=OuterRef("pk"))
    is_counted, is_scored = (
        Exists(own.exclude(job__state=Job.State.FAILED)),
        Exists(own.filter(job__state=Job.State.DONE)),
    )
    rows = runs.values_list("pk", "received_at", "phase", "team", is_counted, is_scored)
    return np.array([(pk, received_at.timestamp(), *rest) for pk, received_at, *rest in rows], _RUN)
