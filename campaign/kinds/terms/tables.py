"""The tables that analyse term runs, for pages and downloads."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from scoring.kinds.contract import Measure, Metric, View
from scoring.reports.tables import Cell, Column, Table
from scoring.terms import declaration as metrics
from scoring.terms.analysis.agreement import Agreement, disputed_terms
from scoring.terms.analysis.breakdowns import LengthScores, recall_by_label, scores_by_length
from scoring.terms.analysis.errors import Errors, errors
from scoring.terms.analysis.near_misses import REASONS, near_misses
from scoring.terms.analysis.ranked import Point, ranked_measures, threshold_curve
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical
from scoring.terms.runs import Run

LISTS = {
    "correct": gettext_lazy("Correct"),
    "wrong": gettext_lazy("Wrong"),
    "missed": gettext_lazy("Missed"),
    "near": gettext_lazy("Near misses"),
}
TABLES = (*LISTS, "lengths", "labels", "ranked", "curve")
_MAX_POINTS = 1500
_BETWEEN_FORMS = " | "


class RunTables:
    """The tables of one run, in one view and under one rule. Each name in TABLES is a method."""

    def __init__(self, reference: Reference, run: Run, view: View, measure: Measure) -> None:
        self._run, self._measure = run, measure
        self._subject = (reference, run, view, measure.name)

    def table(self, name: str) -> Table:
        table: Table = getattr(self, name)()
        return table

    def correct(self) -> Table:
        rows: list[list[Cell]] = [
            [_joined(each.forms), _joined(each.terms), each.score] for each in self._errors.correct
        ]
        return self._scored([_("Candidate"), _("In the reference")], rows)

    def wrong(self) -> Table:
        return self._scored([_("Candidate")], [[_joined(each.forms), each.score] for each in self._errors.wrong])

    def missed(self) -> Table:
        return Table("", [Column(_("Term"))], [[term] for term in self._errors.missed])

    def near(self) -> Table:
        misses = near_misses(*self._subject, self._errors)
        rows: list[list[Cell]] = [[each.form, each.term, _(REASONS[each.reason]), each.score] for each in misses]
        return self._scored([_("Candidate"), _("In the reference"), _("Difference")], rows)

    def lengths(self) -> Table:
        columns = [Column(_("Length")), *_columns(metrics.FORM_F1, metrics.FORM_PRECISION, metrics.RECALL)]
        columns += [Column(label, is_number=True) for label in (_("Forms"), _("Terms found"), _("Reference"))]
        rows: list[list[Cell]] = [
            [_length(each), each.f1, each.precision, each.recall, each.forms, each.found, each.reference]
            for each in scores_by_length(*self._subject)
        ]
        return Table(_("Scores by number of words"), columns, rows)

    def labels(self) -> Table:
        columns = [Column(_("Label")), *_columns(metrics.RECALL, metrics.FOUND), Column(_("Reference"), is_number=True)]
        rows: list[list[Cell]] = [
            [each.label or _("No label"), each.recall, each.found, each.reference]
            for each in recall_by_label(*self._subject)
        ]
        return Table(_("Recall by label"), columns, rows)

    def ranked(self) -> Table:
        rows: list[list[Cell]] = []
        if ranked := ranked_measures(*self._subject):
            rows = [[_("Precision at %(k)d") % {"k": k}, precision] for k, precision in ranked.precision_at]
            rows.append([_("Average precision"), ranked.average_precision])
        method = _("Of the whole list, whatever its threshold. Tied candidates count as their mean over every order.")
        columns = [Column(_("Measure")), Column(_("Value"), is_number=True, is_rate=True)]
        return Table(_("As a ranked list"), columns, rows, method)

    def curve(self) -> Table:
        shown = self._measure.metrics
        rows: list[list[Cell]] = [[point.threshold, *_values(point, shown)] for point in self._points]
        return Table("", [Column(_("Threshold"), is_number=True), *_columns(*shown)], rows)

    def slider(self) -> dict[str, Any] | None:
        """Return the slider's data, lowest threshold first. Thinning keeps the run's own point and the best one."""
        if not (points := self._points[::-1]):
            return None
        threshold, sign, ranked_by = self._run.threshold, self._run.sign, self._measure.ranked_by
        own = next((each for each in points if threshold is None or sign * each.threshold >= sign * threshold), None)
        best = max(points, key=lambda point: getattr(point.counts, ranked_by.name) or 0)
        kept = sorted({*points[:: len(points) // _MAX_POINTS + 1], points[-1], best, own or best})
        shown = [*self._measure.highlights, metrics.CANDIDATES]
        return {
            "axis": _("Threshold"),
            "thresholds": [point.threshold for point in kept],
            "own": kept.index(own) if own else None,
            "best": kept.index(best),
            "series": [
                {
                    "label": _(metric.label),
                    "isRate": metric.is_rate,
                    "values": [getattr(each.counts, metric.name) for each in kept],
                }
                for metric in shown
            ],
        }

    @cached_property
    def _errors(self) -> Errors:
        return errors(*self._subject)

    @cached_property
    def _points(self) -> list[Point]:
        return threshold_curve(*self._subject)

    def _scored(self, labels: list[str], rows: list[list[Cell]]) -> Table:
        """Build a table from rows that end with a score. That column is dropped if the run has no scores."""
        if self._run.scores is None:
            return Table("", list(map(Column, labels)), [row[:-1] for row in rows])
        return Table("", [*map(Column, labels), Column(_("Score"), is_number=True)], rows)


def agreement_table(agreement: Agreement, measure: Measure) -> Table:
    names, sizes, f1, _mean = agreement
    columns = [Column(_("Annotator")), *(Column(name, is_number=True, is_rate=True) for name in names)]
    rows: list[list[Cell]] = [
        [name, *(None if other == name else value for other, value in zip(names, own, strict=True)), size]
        for name, size, own in zip(names, sizes, f1, strict=True)
    ]
    return Table(_(measure.label), [*columns, Column(_("Terms"), is_number=True)], rows)


def disputed_table(reference: Reference, rule: str) -> Table:
    columns = [
        Column(_("Term")),
        Column(_("Votes"), is_number=True),
        Column(_("Listed by")),
        Column(_("In the majority")),
    ]
    rows: list[list[Cell]] = [
        [each.term, len(each.voters), ", ".join(each.voters), _("Yes") if each.is_in_majority else _("No")]
        for each in disputed_terms(reference, rule)
    ]
    return Table("", columns, rows)


def majority_table(reference: Reference, rule: str) -> Table:
    terms = alphabetical(reference.terms(reference.views[0], rule).values())
    return Table("", [Column(_("Term"))], [[term] for term in terms])


def _columns(*shown: Metric) -> list[Column]:
    return [Column.of(metric, _(metric.label)) for metric in shown]


def _values(point: Point, shown: Sequence[Metric]) -> list[Cell]:
    return [getattr(point.counts, metric.name) for metric in shown]


def _joined(forms: Sequence[str]) -> str:
    return _BETWEEN_FORMS.join(forms)


def _length(scores: LengthScores) -> str:
    if scores.is_open_ended:
        return _("%(count)d words or more") % {"count": scores.words}
    return ngettext("%(count)d word", "%(count)d words", scores.words) % {"count": scores.words}
