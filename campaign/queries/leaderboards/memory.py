"""Rows that a process has read before, and need not read again because they can no longer change.

Nothing here is ever invalidated. Each reading asks the database for the rows that are new or were not yet final.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

Table = NDArray[np.void]
"""Rows with named columns."""

_MOST_TABLES = 64
_MOST_IDS_IN_A_QUERY = 500


class Memory:
    """Threads can share one: a table is replaced and never changed, and an older one only leaves more to read."""

    def __init__(self) -> None:
        self._slot: Callable[[Hashable], dict[str, Table]] = lru_cache(_MOST_TABLES)(lambda key: {})

    def read(self, key: Hashable, rows: QuerySet[Any, Any], as_table: Callable[[QuerySet[Any, Any]], Table]) -> Table:
        """All the rows, by id. `key` names them, and their table has the columns `id`, `received` and `is_final`."""
        slot, rows = self._slot(key), rows.order_by("pk")
        known = slot.get("table")
        table = _brought_up_to_date(known, rows, as_table) if known is not None and len(known) else None
        slot["table"] = table = as_table(rows) if table is None else table
        return table


def _brought_up_to_date(
    known: Table, rows: QuerySet[Any, Any], as_table: Callable[[QuerySet[Any, Any]], Table]
) -> Table | None:
    """None if the database no longer continues what is known, as after a backup was restored."""
    unsure = np.append(np.flatnonzero(~known["is_final"][:-1]), len(known) - 1)[:_MOST_IDS_IN_A_QUERY]
    named, start = unsure[:-1], unsure[-1]
    wanted = rows.filter(Q(pk__in=known["id"][named].tolist()) | Q(pk__gte=int(known["id"][start])))
    # Given a range of ids, PostgreSQL may expect many rows, and scan every table that they join.
    ids = list(wanted.values_list("pk", flat=True)[: 2 * _MOST_IDS_IN_A_QUERY])
    fresh = as_table(rows.filter(pk__in=ids) if len(ids) < 2 * _MOST_IDS_IN_A_QUERY else wanted)
    again = np.append(named, np.arange(start, len(known)))
    if not all(np.array_equal(fresh[name][: len(again)], known[name][again]) for name in ("id", "received")):
        return None
    # A row may be committed after one with a higher id.
    if rows.filter(pk__lt=int(known["id"][start])).count() != start:
        return None
    if np.array_equal(fresh, known[again]):
        return known
    table = np.concatenate([known, fresh[len(again) :]])
    table[again] = fresh[: len(again)]
    return table


SHARED = Memory()
"""Not for a transaction that reads a snapshot, which may be older than what this knows."""
