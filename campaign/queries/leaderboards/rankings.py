"""The order and the ranks of `scoring.ranking`, worked out on arrays so that their length hardly matters."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, overload

import numpy as np
from django.db.models import FilteredRelation, Q, QuerySet
from numpy.typing import NDArray

from campaign.models import Board, Evaluation, Job
from campaign.queries.leaderboards import significance
from campaign.queries.leaderboards.memory import SHARED, Memory, Table
from campaign.queries.leaderboards.selections import Runs, Selection
from campaign.queries.leaderboards.standings import Standings
from scoring.kinds.contract import Metric
from scoring.reports.ranking import best_first

Numbers = NDArray[np.int64]

_EVALUATION = np.dtype(
    [
        *((name, "i8") for name in ("id", "run", "phase", "team", "system", "score")),
        ("received", "f8"),
        ("key", "f8"),
        ("is_final", "?"),
        ("has_failed", "?"),
    ],
    align=True,
)


class Place(NamedTuple):
    rank: int | None
    evaluation_id: int
    contender: int
    """What holds the place from board to board: the system where only its best run is shown, and else the run."""
    run_id: int
    is_like_best: bool | None = None


class Ranking(Sequence[Place]):
    """Ranks always follow the measure's own metric. Sorting by another changes only the order of the places."""

    def __init__(self, selection: Selection, memory: Memory = SHARED) -> None:
        self._selection, self._memory = selection, memory
        self._contender = "system" if selection.runs == Runs.BEST else "run"
        self._standings = Standings(selection.board.track, selection.phase, memory)
        self._table = self._evaluations(selection.board, selection.measure.ranked_by)
        self._entries = self._best_first(self._table)
        self._rows, self._ranks = self._ranked(self._table, self._entries)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Place]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Place: ...
    @overload
    def __getitem__(self, index: slice) -> list[Place]: ...
    def __getitem__(self, index: int | slice) -> Place | list[Place]:
        shown = np.atleast_1d(self._order[index])
        columns = (self._table[name][self._rows[shown]].tolist() for name in ("id", self._contender, "run"))
        places = [
            Place(rank or None, pk, contender, run, self.marks.get(pk))
            for rank, pk, contender, run in zip(self._ranks[shown].tolist(), *columns, strict=True)
        ]
        return places if isinstance(index, slice) else places[0]

    @cached_property
    def ranks(self) -> dict[int, int]:
        """By evaluation, for those that have one."""
        has_rank = self._ranks > 0
        return dict(zip(self._table["id"][self._rows[has_rank]].tolist(), self._ranks[has_rank].tolist(), strict=True))

    @cached_property
    def marks(self) -> dict[int, bool]:
        return significance.marks(self._selection, self.ranks)

    @property
    def scored(self) -> set[int]:
        """The evaluations that it is drawn from."""
        return set(self._table["id"][self._admits(self._table) & self._table["is_final"]].tolist())

    def since(self, earlier: Board) -> tuple[dict[int, int], int]:
        """The ranks that each contender gained since an earlier board, and how many of its runs failed on this one.

        Runs that came later are no part of that.
        """
        old, new = self._evaluations(earlier, self._selection.measure.ranked_by), self._table
        old_entries, new_entries = self._best_first(old), self._entries
        old_runs, new_runs = old["run"][old_entries], new["run"][new_entries]
        contenders, before = self._ranks_by_contender(old, old_entries[np.isin(old_runs, new_runs)])
        _, after = self._ranks_by_contender(new, new_entries[np.isin(new_runs, old_runs)])
        has_moved = (before > 0) & (after > 0) & (before != after)
        moves = dict(zip(contenders[has_moved].tolist(), (before - after)[has_moved].tolist(), strict=True))
        failed = new[new["has_failed"]]
        return moves, int(np.isin(failed["run"][self._admits(failed)], old["run"][old["is_final"]]).sum())

    @cached_property
    def _order(self) -> Numbers:
        selection = self._selection
        if selection.sort == selection.measure.ranked_by and not selection.worst_first:
            return np.arange(len(self))
        other = self._evaluations(selection.board, selection.sort)
        keys = other["key"][np.searchsorted(other["id"], self._table["id"][self._rows])]
        return np.argsort(np.where(selection.worst_first & np.isfinite(keys), -keys, keys), kind="stable")

    def _admits(self, table: Table) -> NDArray[np.bool_]:
        return self._standings.admits(table, only_official=self._selection.runs == Runs.OFFICIAL)

    def _best_first(self, table: Table) -> Numbers:
        """The rows that may be ranked. Of two equals, the one received first comes first."""
        rows = np.flatnonzero(self._admits(table) & (table["score"] > 0))
        return rows[np.lexsort([table[name][rows] for name in ("score", "received", "key")])]

    def _ranked(self, table: Table, entries: Numbers) -> tuple[Numbers, Numbers]:
        """Each contender's first row, and its rank or 0."""
        _, firsts = np.unique(table[self._contender][entries], return_index=True)
        rows = entries[np.sort(firsts)]
        keys = table["key"][rows]
        return rows, np.where(np.isfinite(keys), np.searchsorted(keys, keys) + 1, 0)

    def _ranks_by_contender(self, table: Table, entries: Numbers) -> tuple[Numbers, Numbers]:
        rows, ranks = self._ranked(table, entries)
        contenders = table[self._contender][rows]
        order = np.argsort(contenders)
        return contenders[order], ranks[order]

    def _evaluations(self, board: Board, metric: Metric) -> Table:
        view, key = self._selection.view.name, self._selection.measure.key(metric)
        score = FilteredRelation("scores", condition=Q(scores__view=view, scores__metric=key))
        rows = Evaluation.objects.filter(board=board).annotate(score=score)
        return self._memory.read((board.pk, board.created_at, view, key), rows, partial(_as_table, metric))


def _as_table(metric: Metric, evaluations: QuerySet[Any, Any]) -> Table:
    """Scores are written in the transaction that ends their job, and never again."""
    rows = evaluations.values_list(
        *("pk", "submission", "submission__phase", "submission__team", "submission__version__system"),
        *("score__pk", "submission__received_at", "score__value", "job__state"),
    )
    return np.array(
        [
            (
                *ids,
                score or 0,
                received_at.timestamp(),
                best_first(value, metric.higher_is_better),
                state == Job.State.DONE,
                state == Job.State.FAILED,
            )
            for *ids, score, received_at, value, state in rows
        ],
        _EVALUATION,
    )
