from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from campaign.exports.downloads import csv_download
from campaign.kinds.harem import queries, tables
from campaign.models import Team
from campaign.permissions import Role, may_see_team
from campaign.queries.lookups import require
from campaign.web.access import View, for_team
from campaign.web.analyses import analysis_context
from scoring.harem import KIND
from scoring.harem.analysis import LISTS, Analysis, cells
from scoring.harem.findings import Finding
from scoring.harem.viewer import VERDICTS, mark_up

_ROWS_PER_PAGE = 100


def _with_analysis(view: Callable[..., HttpResponse]) -> View:
    """Guard a view and pass it the analysis. Add the run and the scenario to its template's context."""

    @for_team(may_see_team)
    @wraps(view)
    def guarded(request: HttpRequest, role: Role, team: Team, number: int, **arguments: Any) -> HttpResponse:
        context = analysis_context(request, role, team, number, KIND)
        response = view(request, queries.analysis(context["run"].evaluation, context["view"]), **arguments)
        if isinstance(response, TemplateResponse):
            response.context_data = {**context, "lists": tables.LIST_NAMES, **(response.context_data or {})}
        return response

    return guarded


@_with_analysis
def summary(request: HttpRequest, analysis: Analysis) -> HttpResponse:
    findings = analysis.findings
    context = {
        "counts": {name: sum(map(belongs, findings)) for name, belongs in LISTS.items()},
        "by_label": analysis.by_label(),
        "matrix": tables.matrix(analysis),
    }
    return TemplateResponse(request, "harem/summary.html", context)


@_with_analysis
def entities(request: HttpRequest, analysis: Analysis, name: str) -> HttpResponse:
    context = {
        "name": name,
        "page": Paginator(_filtered_findings(request, analysis, name), _ROWS_PER_PAGE).get_page(
            request.GET.get("page")
        ),
        "positions": {each.gold.id: position for position, each in enumerate(analysis.documents, 1)},
        "filters": tables.filters(request.GET),
    }
    return TemplateResponse(request, "harem/entities.html", context)


@_with_analysis
def entities_csv(request: HttpRequest, analysis: Analysis, name: str) -> HttpResponse:
    return csv_download(tables.as_table(_filtered_findings(request, analysis, name)).as_csv(), f"entities-{name}.csv")


@_with_analysis
def documents(request: HttpRequest, analysis: Analysis) -> HttpResponse:
    rows = [
        {"position": position, "id": each.gold.id, **each.sums.identification(), **each.sums.classification()}
        for position, each in enumerate(analysis.documents, 1)
    ]
    if is_sorted := request.GET.get("order") == "worst":
        rows.sort(key=lambda row: (row["f"] is None, row["f"]))
    shown = Paginator(rows, _ROWS_PER_PAGE * 2).get_page(request.GET.get("page"))
    return TemplateResponse(request, "harem/documents.html", {"page": shown, "is_sorted": is_sorted})


@_with_analysis
def document(request: HttpRequest, analysis: Analysis, position: int) -> HttpResponse:
    require(1 <= position <= len(analysis.documents))
    result = analysis.documents[position - 1]
    context = {
        "position": position,
        "count": len(analysis.documents),
        "document": result.gold,
        "scores": result.sums.classification(),
        "reading": mark_up(result.gold, result.findings),
        "verdicts": VERDICTS,
    }
    return TemplateResponse(request, "harem/document.html", context)


def _filtered_findings(request: HttpRequest, analysis: Analysis, name: str) -> list[Finding]:
    if name not in LISTS:
        raise Http404
    findings = list(filter(LISTS[name], analysis.findings))
    if label := tuple(filter(None, request.GET.get("label", "").split("/"))):
        findings = [each for each in findings if label in (each.expected or ()) or label in (each.given or ())]
    if "gold" in request.GET:
        findings = [each for each in findings if (request.GET["gold"], request.GET.get("run")) in cells(each)]
    return findings
