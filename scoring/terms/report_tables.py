"""The tables of a term list's report: its ranked measures and its recall by label."""

from scoring.reports.tables import Cell, Column, Table
from scoring.terms.analysis.breakdowns import recall_by_label
from scoring.terms.analysis.ranked import ranked_measures
from scoring.terms.references import Reference
from scoring.terms.runs import Run


def report_tables(reference: Reference, run: Run, rule: str, rule_label: str) -> dict[str, Table]:
    view = reference.views[0]
    tables = {}
    if ranked := ranked_measures(reference, run, view, rule):
        rows: list[list[Cell]] = [[f"Precision at {k}", precision] for k, precision in ranked.precision_at]
        tables["ranked"] = Table(
            f"The whole ranked list ({view.label}; {rule_label})",
            [Column("Label"), Column("Value", is_number=True, is_rate=True)],
            [*rows, ["Average precision", ranked.average_precision]],
        )
    if labels := recall_by_label(reference, run, view, rule):
        counts = [Column(label, is_number=True) for label in ("Reference", "Found")]
        tables["labels"] = Table(
            f"Recall by label ({view.label}; {rule_label})",
            [Column("Label"), *counts, Column("Recall", is_number=True, is_rate=True)],
            [[row.label or None, row.reference, row.found, row.recall] for row in labels],
        )
    return tables
