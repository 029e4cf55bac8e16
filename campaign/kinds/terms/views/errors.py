"""The pages of one run's error analysis."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.exports.downloads import csv_download
from campaign.kinds.terms.lookups import ROWS_PER_PAGE, asked_measure
from campaign.kinds.terms.queries import candidates_of, reference_of
from campaign.kinds.terms.tables import LISTS, TABLES, RunExhibits
from campaign.models import Team
from campaign.permissions import Role, may_see_team
from campaign.queries.lookups import require
from campaign.web.access import for_team
from campaign.web.analyses import analysed_run
from scoring.terms import KIND


@for_team(may_see_team)
def summary(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    exhibits, context = _analysed(request, role, team, number)
    context |= {
        "counts": {name: len(exhibits.table(name).rows) for name in LISTS},
        "tables": {name: exhibits.table(name) for name in ("lengths", "labels", "ranked")},
        "slider": exhibits.slider(),
    }
    return render(request, "terms/summary.html", context)


@for_team(may_see_team)
def listing(request: HttpRequest, role: Role, team: Team, number: int, name: str) -> HttpResponse:
    require(name in LISTS)
    exhibits, context = _analysed(request, role, team, number)
    table, sought = exhibits.table(name), request.GET.get("q", "").strip().casefold()
    rows = [row for row in table.rows if sought in " ".join(map(str, row[:2])).casefold()] if sought else table.rows
    shown = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "terms/list.html", {**context, "name": name, "table": table, "page": shown})


@for_team(may_see_team)
def download(request: HttpRequest, role: Role, team: Team, number: int, name: str) -> HttpResponse:
    require(name in TABLES)
    exhibits, context = _analysed(request, role, team, number)
    file_name = f"{team.code}-{number}-{name}-{context['view'].name}-{context['measure'].name}.csv"
    return csv_download(exhibits.table(name).as_csv(), file_name)


def _analysed(request: HttpRequest, role: Role, team: Team, number: int) -> tuple[RunExhibits, dict[str, Any]]:
    context = analysed_run(request, role, team, number, KIND)
    run = context["run"]
    measure = asked_measure(request.GET.get("measure"), run.track)
    exhibits = RunExhibits(reference_of(run.evaluation.board), candidates_of(run), context["view"], measure)
    return exhibits, {**context, "measure": measure, "lists": LISTS, "track": run.track}
