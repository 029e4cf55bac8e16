"""The API for failure analyses. A team sees its own system's, and the others' once the organisers share them."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router

from campaign.api.access import CampaignPath
from campaign.api.schemas import Figures, Input, Number, Output, Page, Paging
from campaign.challenge.api.access import CHALLENGE, ENTRY, EntryPath
from campaign.challenge.permissions import may_see_all_analyses, may_see_analysis, may_see_dashboard, may_see_reviews
from campaign.challenge.queries.cases import AnalysisScope, main_versions
from campaign.challenge.queries.dashboard import dashboard_of
from campaign.challenge.queries.drilldown import SelectedCase, Selection, with_utterances
from campaign.challenge.queries.progress import entries_of
from campaign.challenge.queries.utterances import spellings_of
from scoring.challenge import report
from scoring.challenge.analysis import HeatMap
from scoring.challenge.labels import label_key, split_labels
from scoring.challenge.study import Study
from scoring.notes import Notes

router = Router(tags=["Challenge: analyses"])


class ScopeQuery(Input):
    version_id: Number | None = None
    """The default is the latest version with at least half as many verdicts as any other."""
    lenient: bool = False
    """Count incomplete understanding as a success."""


class CaseQuery(ScopeQuery, Paging):
    show: Literal["failed", "judged", "correct", "incomplete", "wrong", "unjudged"] = "failed"
    by: Literal["class", "label"] = "class"
    label: str = ""
    """The name of a class or a label, depending on `by`. Join several with `+`."""
    initial: Number | None = None
    search: str = ""


class VersionName(Output):
    id: int
    label: str


class ChallengeAnalysis(Output):
    version_id: int
    versions: list[VersionName]
    signature: str
    metrics: Figures
    tables: dict[str, list[dict[str, Any]]]
    """The tables of `joute score challenge --format json`, and the heat maps `initials` and `challengers`."""


class Case(Output):
    name: str
    initial_text: str
    text: str
    labels: list[str]
    verdict: str
    note: str
    is_automatic: bool

    @classmethod
    def all_of(cls, shown: list[SelectedCase], scope: AnalysisScope) -> Iterator[Self]:
        for (case, _earlier), utterance in with_utterances(scope, shown):
            yield cls(
                name=str(utterance),
                initial_text=scope.initial_texts[case.initial],
                text=case.text,
                labels=utterance.sent.labels,
                verdict=case.status,
                note=case.note,
                is_automatic=case.is_automatic,
            )


class ClassRate(Output):
    label: str
    metrics: Figures


class Profile(Output):
    system_id: int
    version_id: int
    metrics: Figures
    classes: list[ClassRate]


class Dashboard(Output):
    """The systems' results side by side. Each system has its own test set, so this is not a ranking."""

    systems: list[Profile]
    breakers: list[str]
    """The classes on which every system that was tested fails often."""
    conclusions: str


@router.get(ENTRY + "/analysis", response=ChallengeAnalysis)
def get_challenge_analysis(
    request: HttpRequest, path: Path[EntryPath], query: Query[ScopeQuery], against: Number | None = None
) -> ChallengeAnalysis:
    """Return a system's failure analysis. To add the table `changes`, give another version's id as `against`."""
    scope = _scope(request, path, query)
    entry, versions = scope.entry, scope.entry.system.versions.all()
    old = None if against is None else get_object_or_404(versions, pk=against)
    earlier = (old.label, scope.analysis_of(old)) if old else None
    spellings = spellings_of(entry.utterances.all())
    data = report.as_data(Study(str(entry), scope.analysis, spellings, scope.classes, {}, earlier, Notes()))
    heat_maps = {
        "initials": _cells(scope.analysis.by_initial(scope.grouping), "initial"),
        "challengers": _cells(scope.analysis.by_challenger(scope.grouping), "team_code"),
    }
    return ChallengeAnalysis(
        version_id=scope.version.pk,
        versions=list(map(VersionName.model_validate, versions)),
        signature=data["signature"],
        metrics=data["metrics"],
        tables=data["tables"] | heat_maps,
    )


@router.get(ENTRY + "/analysis/utterances", response=Page[Case])
def list_cases(request: HttpRequest, path: Path[EntryPath], query: Query[CaseQuery]) -> Page[Case]:
    """List the utterances that a number in the analysis counts."""
    scope = _scope(request, path, query, is_by_label=query.by == "label")
    keys = tuple(map(label_key, split_labels(query.label)))
    found = Selection(query.show, keys, initial=query.initial, search=query.search).apply(scope)
    return query.of_batch(found, lambda shown: Case.all_of(shown, scope))


@router.get(CHALLENGE + "/analysis", response=Dashboard)
def get_dashboard(request: HttpRequest, path: Path[CampaignPath], lenient: bool = False) -> Dashboard:
    """Return the failure rates, class by class, of all the systems that you may see."""
    role = path.role(request, may_see_dashboard)
    challenge = role.campaign.challenge
    board = dashboard_of([each for each in entries_of(challenge) if may_see_analysis(role, each)], is_lenient=lenient)
    systems = [
        Profile(
            system_id=profile.entry.pk,
            version_id=profile.version.pk,
            metrics=report.figures(profile.analysis.overall, board.has_automatic),
            classes=[
                ClassRate(label=line.name, metrics=report.figures(rate, board.has_automatic))
                for line in board.lines
                for owner, rate in line.cells
                if owner is profile and rate.judged
            ],
        )
        for profile in board.profiles
    ]
    if not may_see_all_analyses(role):
        return Dashboard(systems=systems, breakers=[], conclusions="")
    return Dashboard(
        systems=systems, breakers=[each.name for each in board.breakers], conclusions=challenge.conclusions
    )


def _scope(request: HttpRequest, path: EntryPath, query: ScopeQuery, *, is_by_label: bool = False) -> AnalysisScope:
    role, entry = path.fetch(request, may_see_analysis, among=may_see_dashboard)
    if query.version_id is None:
        version = main_versions([entry])[entry.pk]
    else:
        version = get_object_or_404(entry.system.versions, pk=query.version_id)
    return AnalysisScope(entry, version, query.lenient, is_by_label, with_meanings=may_see_reviews(role, entry))


def _cells(heat_map: HeatMap[Any], side: str) -> list[dict[str, Any]]:
    return [
        {side: name, "label": column.name, "judged": rate.judged, "failed": rate.failed}
        for name, rates in heat_map.lines
        for column, rate in zip(heat_map.columns, rates, strict=True)
        if rate.judged
    ]
