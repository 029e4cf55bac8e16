"""Downloads of a challenge's tables and charts."""

from collections.abc import Sequence

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from campaign.challenge.queries.dashboard import Dashboard
from campaign.exports.downloads import csv_download, generated_download, text_download
from scoring.challenge.charts import profile_chart
from scoring.challenge.figures import (
    RATES_METHOD,
    UNLABELLED,
    Figure,
    rate_cells,
    rate_columns,
    rate_legend,
    strictness,
)
from scoring.formats.workbooks import CONTENT_TYPE, as_workbook
from scoring.reports.tables import Cell, Column, Table


def figure_download(figures: Sequence[Figure], name: str, extension: str) -> HttpResponse:
    """Return the tables or the chart as a file. Only a workbook can hold more than one table."""
    file_name, first = f"{name}.{extension}", figures[0]
    if extension == "xlsx":
        return generated_download(as_workbook(figure.table for figure in figures), file_name, CONTENT_TYPE)
    if len(figures) == 1 and extension == "csv":
        return csv_download(first.table.as_csv(), file_name)
    if len(figures) == 1 and extension == "tex":
        return text_download(first.table.as_latex(_), file_name, "application/x-tex")
    if len(figures) == 1 and extension == "svg" and first.chart:
        return text_download(first.chart, file_name, "image/svg+xml")
    raise Http404


def profiles_figure(dashboard: Dashboard, *, is_lenient: bool) -> Figure:
    title = f"{_('Failures by class and system')}, {strictness(is_lenient, _)}"
    columns = [Column(_("Class")), Column(_("System")), Column(_("Version")), *rate_columns(_, dashboard.has_automatic)]
    cells: list[list[Cell]] = [
        [
            line.name or _(UNLABELLED),
            str(profile.entry),
            profile.version.label,
            *rate_cells(own, _, dashboard.has_automatic),
        ]
        for line in dashboard.lines
        for profile, own in line.cells
        if own.judged
    ]
    lines = [(line.name or _(UNLABELLED), [own for _profile, own in line.cells]) for line in dashboard.lines]
    caveat = _("Test sets differ, so this is no ranking.")
    chart = profile_chart(
        title, f"{rate_legend(_)} {caveat}", [str(each.version) for each in dashboard.profiles], lines
    )
    return Figure(Table(title, columns, cells, f"{caveat} {_(RATES_METHOD)}"), chart)


def systems_figure(dashboard: Dashboard) -> Figure:
    counts = [Column(label, is_number=True) for label in (_("Judged"), _("Not judged"), _("Reviewed"), _("Rejected"))]
    columns = [Column(_("System")), Column(_("Version")), Column(_("Team")), Column(_("Approach")), *counts]
    cells: list[list[Cell]] = [
        [
            *(str(each.entry), each.version.label, each.entry.team.name, each.entry.system.approach),
            *(each.analysis.overall.judged, each.unjudged, each.reviewed, each.rejected, each.rejection_rate),
        ]
        for each in dashboard.profiles
    ]
    return Figure(Table(_("Systems"), [*columns, Column(_("Rejection rate"), is_number=True, is_rate=True)], cells))
