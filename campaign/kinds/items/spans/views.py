from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.exports.downloads import csv_download
from campaign.kinds.items.spans import queries
from campaign.models import Team
from campaign.permissions import Role, may_organise, may_see_team
from campaign.queries.lookups import track_of
from campaign.web.access import for_role, for_team
from campaign.web.analyses import analysis_context
from campaign.web.pages import page
from scoring.items.spans import KIND
from scoring.items.spans.errors import OUTCOMES, Error, Example, Span, example, pieces, spans_around
from scoring.items.spans.tags import TaggedText
from scoring.notes import translatable
from scoring.reports.tables import Column, Table

_ERRORS_PER_PAGE = 50


@for_team(may_see_team)
def summary(request: HttpRequest, role: Role, team: Team, number: int) -> HttpResponse:
    context = analysis_context(request, role, team, number, KIND)
    errors = queries.visible_errors(role, context["run"])
    counts = errors.counts()
    totals = {outcome: sum(row[outcome] for row in counts.values()) for outcome in OUTCOMES}
    table = errors.scorer.type_table()
    table.columns[0] = Column(translatable("Type"))
    context |= {"outcomes": OUTCOMES, "counts": list(counts.items()), "totals": totals, "table": table}
    return render(request, "spans/summary.html", context)


@for_team(may_see_team)
def listed_errors(request: HttpRequest, role: Role, team: Team, number: int, *, as_csv: bool = False) -> HttpResponse:
    context = analysis_context(request, role, team, number, KIND)
    errors = queries.visible_errors(role, context["run"])
    scorer, outcome, span_type = errors.scorer, request.GET.get("error"), request.GET.get("type")
    gold, indexes = scorer.gold, queries.filtered(errors, outcome, span_type)
    if as_csv:
        table = Table("", list(map(Column, Example._fields)), [[*example(gold, errors.at(at))] for at in indexes])
        return csv_download(table.as_csv(), "span-errors.csv")
    shown = Paginator(indexes, _ERRORS_PER_PAGE).get_page(request.GET.get("page"))
    cards = [_card(gold, each, spans_around(gold, each, scorer.given, scorer.types)) for each in map(errors.at, shown)]
    context |= {"outcomes": OUTCOMES, "outcome": outcome, "span_type": span_type, "page": shown, "cards": cards}
    return render(request, "spans/errors.html", context)


@for_role(may_organise)
def common_errors(request: HttpRequest, role: Role, track_slug: str, *, as_csv: bool = False) -> HttpResponse:
    track = track_of(role, track_slug)
    errors, systems, gold = queries.common_errors(track)
    if as_csv:
        columns = list(map(Column, (*Example._fields, "agreeing_runs")))
        table = Table("", columns, [[*example(gold, error), runs] for error, runs in errors])
        return csv_download(table.as_csv(), "common-errors.csv")
    shown = Paginator(errors, _ERRORS_PER_PAGE).get_page(request.GET.get("page"))
    cards = [_card(gold, error, [error.run] if error.run else []) | {"runs": runs} for error, runs in shown]
    return page(request, role, "spans/common_errors.html", track=track, page=shown, cards=cards, systems=systems)


def _card(gold: TaggedText, error: Error, run_spans: list[Span]) -> dict[str, Any]:
    return {
        "example": example(gold, error),
        "label": OUTCOMES[error.outcome],
        "gold": list(pieces(gold, error, spans_around(gold, error, gold.spans, gold.types))),
        "run": list(pieces(gold, error, run_spans)),
    }
