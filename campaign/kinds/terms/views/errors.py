"""The pages of one run's error analysis."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.exports.downloads import csv_download
from campaign.kinds.terms.queries import ROWS_PER_PAGE, candidates_of, reference_of, requested_measure
from campaign.kinds.terms.tables import LISTS, TABLES, RunTables
from campaign.models import Team
from campaign.permissions import Role, may_see_team
from campaign.queries.lookups import require
from campaign.web.access import for_team
from campaign.web.analyses import analysis_context
from scoring.terms import KIND


@for_team(may_see_team)
def summary(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    tables, context = _tables_and_context(request, role, team, number)
    context |= {
        "counts": {name: len(tables.table(name).rows) for name in LISTS},
        "tables": {name: tables.table(name) for name in ("lengths", "labels", "ranked")},
        "slider": tables.slider(),
    }
    return render(request, "terms/summary.html", context)


@for_team(may_see_team)
def listing(request: HttpRequest, role: Role, team: Team, number: int, name: str) -> HttpResponse:
    require(name in LISTS)
    tables, context = _tables_and_context(request, role, team, number)
    table, search = tables.table(name), request.GET.get("q", "").strip().casefold()
    rows = [row for row in table.rows if search in " ".join(map(str, row[:2])).casefold()] if search else table.rows
    shown = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "terms/list.html", {**context, "name": name, "table": table, "page": shown})


@for_team(may_see_team)
def download(request: HttpRequest, role: Role, team: Team, number: int, name: str) -> HttpResponse:
    require(name in TABLES)
    tables, context = _tables_and_context(request, role, team, number)
    file_name = f"{team.code}-{number}-{name}-{context['view'].name}-{context['measure'].name}.csv"
    return csv_download(tables.table(name).as_csv(), file_name)


def _tables_and_context(request: HttpRequest, role: Role, team: Team, number: int) -> tuple[RunTables, dict[str, Any]]:
    context = analysis_context(request, role, team, number, KIND)
    run = context["run"]
    measure = requested_measure(request.GET.get("measure"), run.track)
    tables = RunTables(reference_of(run.evaluation.board), candidates_of(run), context["view"], measure)
    return tables, {**context, "measure": measure, "lists": LISTS, "track": run.track}
