"""The pages that analyse where one version of one system fails."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext

from campaign.challenge.exports.figures import exhibit_download
from campaign.challenge.forms.analysis import AnalysisScopeForm
from campaign.challenge.permissions import may_see_analysis, may_see_dashboard, may_see_reviews
from campaign.challenge.queries.drilldown import with_utterances
from campaign.challenge.queries.results import results_for
from campaign.challenge.tags import lens_query
from campaign.challenge.views.access import entry_page, for_entry
from campaign.challenge.views.queues import PAGE_SIZE
from campaign.models import Entry
from campaign.permissions import Role
from scoring.challenge.analysis import Analysis
from scoring.challenge.comparison import compare
from scoring.challenge.exhibits import Exhibit, Exhibits

HEAT_LINES = 40
MOST_WORDS = 8

for_analysis = for_entry(may_see_analysis, among=may_see_dashboard)


@for_analysis
def rates(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    analysis, grouping = form.lens.analysis, form.lens.grouping
    lone = analysis.lone_challengers(grouping)
    rows = [(row, lone.get(row.keys)) for row in analysis.rows(grouping)]
    return _page(request, role, form, "rates", rows=rows, combinations=analysis.combinations(grouping))


@for_analysis
def heat_maps(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    analysis, grouping = form.lens.analysis, form.lens.grouping
    by_initial, by_challenger = analysis.by_initial(grouping), analysis.by_challenger(grouping)
    lone = analysis.lone_challengers(grouping)
    page = Paginator(by_initial.lines, HEAT_LINES).get_page(request.GET.get("page"))
    columns, texts = by_initial.columns, form.lens.initial_texts
    return _page(
        request,
        role,
        form,
        "heat_maps",
        page=page,
        columns=columns,
        initials=[(number, texts[number], list(zip(columns, own, strict=True))) for number, own in page],
        challengers=[(team, list(zip(columns, own, strict=True))) for team, own in by_challenger.lines],
        lone=[(row, lone[row.keys]) for row in columns if row.keys in lone],
    )


@for_analysis
def notes(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    return _page(request, role, form, "notes", groups=form.lens.analysis.note_groups())


@for_analysis
def versions(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    lens, old = form.lens, form.baseline
    comparison = compare(lens.analysis_of(old), lens.analysis, lens.grouping) if old else None
    return _page(request, role, form, "versions", old=old, comparison=comparison)


@for_analysis
def utterances(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    lens, selection = form.lens, form.selection()
    found = selection.apply(lens)
    groups = Analysis([each.case for each in found], is_lenient=lens.is_lenient).note_groups()
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    listed = with_utterances(lens, list(page))
    results = results_for(lens.version, [each for _, each in listed]) if may_see_reviews(role, entry) else {}
    return _page(
        request,
        role,
        form,
        "utterances",
        page=page,
        selection=selection,
        note_groups=groups[:MOST_WORDS] if selection.word is None and any(group.key for group in groups) else [],
        subject=lens.grouping.name(selection.keys),
        rows=[(one, each, lens.initial_texts[one.case.initial], results.get(each.pk)) for one, each in listed],
        kept=[
            (name, value)
            for name, values in request.GET.lists()
            for value in values
            if name not in ("show", "search", "page")
        ],
    )


@for_analysis
def download(request: HttpRequest, role: Role, entry: Entry, name: str, extension: str) -> HttpResponse:
    form = AnalysisScopeForm(request.GET, entry)
    lens, old = form.lens, form.baseline
    exhibits = Exhibits(lens.analysis, lens.grouping, str(lens.version), lens.is_by_class, gettext)
    makers: dict[str, Callable[[], Exhibit]] = {
        "rates": exhibits.rates,
        "combinations": exhibits.combinations,
        "initials": lambda: exhibits.by_initial(lens.initial_texts),
        "challengers": exhibits.by_challenger,
        "notes": exhibits.notes,
    }
    if old:
        makers["changes"] = lambda: exhibits.differences(
            compare(lens.analysis_of(old), lens.analysis, lens.grouping), old.label
        )
    if name not in (*makers, "all"):
        raise Http404
    made = [make() for each, make in makers.items() if name in (each, "all")]
    return exhibit_download(made, f"{entry.code}-{name}", extension)


def _page(request: HttpRequest, role: Role, form: AnalysisScopeForm, name: str, **context: Any) -> HttpResponse:
    lens = form.lens
    query = lens_query(lens.version, is_lenient=lens.is_lenient, is_by_label=lens.is_by_label)
    base = lens.entry.url("behind") + query
    context |= {"lens": lens, "analysis": lens.analysis, "form": form, "query": query, "base": base}
    return entry_page(request, role, lens.entry, f"analysis/{name}", **context)
