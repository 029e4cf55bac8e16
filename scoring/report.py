"""The report on one run, and its forms: JSON for programs, tables for people."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.contract import Metrics
from scoring.documents import document, listing
from scoring.notes import Note, notes_as_data
from scoring.ranking import rank
from scoring.registry import AnyKind
from scoring.tables import Cell, Column, Table


@dataclass(frozen=True)
class Report:
    kind: AnyKind
    run: str
    signature: str
    metrics: Metrics
    facts: Sequence[Note]
    warnings: Sequence[Note]

    def as_data(self, translate: Callable[[str], str] = str) -> dict[str, Any]:
        return {
            "kind": self.kind.name,
            "run": self.run,
            "signature": self.signature,
            "metrics": self.metrics,
            "tables": {},
            "reading": notes_as_data(self.facts, translate),
            "warnings": notes_as_data(self.warnings, translate),
        }


def as_json(reports: list[Report]) -> str:
    ranking = [{"rank": place, **report.as_data()} for place, report in _ranked(reports)]
    return json.dumps(ranking if len(reports) > 1 else reports[0].as_data(), ensure_ascii=False, indent=2) + "\n"


def as_csv(reports: list[Report]) -> str:
    keys = list(reports[0].metrics)
    rows: list[list[Cell]] = [
        [place, report.run, *(report.metrics[key] for key in keys), report.signature]
        for place, report in _ranked(reports)
    ]
    return Table("", [Column(label) for label in ("rank", "run", *keys, "signature")], rows).as_csv()


def as_text(reports: list[Report]) -> str:
    return "\n".join([*(table.as_text() for table in _tables(reports)), *_footnotes(reports), ""])


def as_html(reports: list[Report]) -> str:
    warnings = dict.fromkeys(str(warning) for report in reports for warning in report.warnings)
    tables = "".join(table.as_html() for table in _tables(reports))
    return document(reports[0].kind.label, tables + listing([*warnings, *_footnotes(reports)]))


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "html": as_html}


def _ranked(reports: list[Report]) -> list[tuple[int | None, Report]]:
    headline = reports[0].kind.headline
    key = headline.key(headline.ranked_by)
    return rank(reports, lambda report: report.metrics[key], headline.ranked_by.higher_is_better)


def _tables(reports: list[Report]) -> list[Table]:
    return [_ranking_table(reports)] if len(reports) > 1 else _measure_tables(reports[0])


def _ranking_table(reports: list[Report]) -> Table:
    measure = reports[0].kind.headline
    columns = [
        Column("Rank", is_number=True),
        Column("Run"),
        *(Column.of(each, each.label) for each in measure.metrics),
    ]
    rows: list[list[Cell]] = [
        [place, report.run, *(report.metrics[measure.key(metric)] for metric in measure.metrics)]
        for place, report in _ranked(reports)
    ]
    return Table(f"Ranking by {measure.ranked_by.label} ({measure.label})", columns, rows)


def _measure_tables(report: Report) -> list[Table]:
    return [
        Table(
            report.run,
            [Column("Measure"), *(Column.of(metric, metric.label) for metric in metrics)],
            [[measure.label, *(report.metrics[measure.key(metric)] for metric in metrics)] for measure in measures],
        )
        for metrics, measures in report.kind.measures_by_metrics().items()
    ]


def _footnotes(reports: list[Report]) -> list[str]:
    facts = dict.fromkeys(str(fact) for report in reports for fact in report.facts)
    return [*facts, f"Signature: {reports[0].signature}"]
