"""The tables of a HAREM analysis, for pages and downloads."""

from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from scoring.harem.analysis import ABSENT, UNCLASSIFIED, Analysis
from scoring.harem.findings import Finding
from scoring.harem.labels import write_labels
from scoring.reports.tables import Cell, Column, Table

LIST_NAMES = {
    "boundaries": gettext_lazy("Boundary errors"),
    "missing": gettext_lazy("Missing"),
    "spurious": gettext_lazy("Spurious"),
    "labels": gettext_lazy("Other labels"),
    "all": gettext_lazy("All entities"),
}
_SHADES = 4
_COLUMNS = "document outcome text gold_labels run_labels overlaps overlap_labels weight score gold_max system_max"


def matrix(analysis: Analysis) -> dict[str, Any]:
    """Return the confusion matrix. A cell's shade shows its share of its row."""
    counts = analysis.confusions()
    categories = sorted({name for cell in counts for name in cell} - {ABSENT, UNCLASSIFIED})
    rows, columns = (
        [*categories, *(name for name in (UNCLASSIFIED, ABSENT) if any(cell[side] == name for cell in counts))]
        for side in (0, 1)
    )

    def row(gold: str) -> dict[str, Any]:
        own = {run: counts.get((gold, run), 0) for run in columns}
        whole = sum(own.values()) or 1
        cells = [(run, count, round(count / whole * _SHADES)) for run, count in own.items()]
        return {"name": gold, "label": _gold_side(gold), "cells": cells}

    return {"columns": list(map(_run_side, columns)), "rows": list(map(row, rows))}


def filters(asked: QueryDict) -> list[str]:
    shown = [str(asked["label"])] if asked.get("label") else []
    if "gold" in asked:
        shown.append(f"{_gold_side(str(asked['gold']))} → {_run_side(asked.get('run', ''))}")
    return shown


def as_table(findings: list[Finding]) -> Table:
    rows: list[list[Cell]] = [
        [
            each.document,
            each.outcome.value,
            each.entity.plain_text,
            write_labels(each.gold_labels),
            write_labels(each.run_labels),
            each.near_text or "",
            write_labels(each.near[0].labels) if each.near else "",
            each.weight,
            each.sums.score,
            each.sums.gold_max,
            each.sums.system_max,
        ]
        for each in findings
    ]
    return Table("", [Column(name) for name in _COLUMNS.split()], rows)


def _gold_side(name: str) -> str:
    return gettext("Spurious") if name == ABSENT else _run_side(name)


def _run_side(name: str) -> str:
    return {ABSENT: gettext("Missing"), UNCLASSIFIED: gettext("Unclassified")}.get(name, name)
