from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from campaign.exports.downloads import csv_download
from campaign.kinds.harem import queries, tables
from campaign.kinds.harem.pages import at_position, documents_page, page_of, with_analysis
from scoring.harem import KIND
from scoring.harem.analysis import LISTS, Analysis, cells
from scoring.harem.findings import Finding
from scoring.harem.viewer import VERDICTS, mark_up

_with_analysis = with_analysis(KIND, queries.analysis, lists=tables.LIST_NAMES)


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
        "page": page_of(request, _filtered_findings(request, analysis, name)),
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
        {"id": each.gold.id, **each.sums.identification(), **each.sums.classification()} for each in analysis.documents
    ]
    return documents_page(request, rows, "harem/documents.html")


@_with_analysis
def document(request: HttpRequest, analysis: Analysis, position: int) -> HttpResponse:
    result = at_position(analysis.documents, position)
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
