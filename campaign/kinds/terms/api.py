"""The API for term runs' errors and the annotators' agreement. All of it is as secret as the reference."""

from typing import Literal, Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router

from campaign.api.access import RUN, TRACK, RunPath, TrackPath
from campaign.api.schemas import Figures, Input, Number, Output, Page, Paging
from campaign.kinds.terms.queries import candidates_of, readable_reference, reference_of, requested_measure
from campaign.permissions import may_see_results
from campaign.queries.runs.scores import analysed_view
from scoring.kinds.contract import View
from scoring.terms import KIND
from scoring.terms.analysis.agreement import agreement, disputed_terms
from scoring.terms.analysis.breakdowns import recall_by_label, scores_by_length
from scoring.terms.analysis.errors import compare, errors
from scoring.terms.analysis.near_misses import near_misses
from scoring.terms.analysis.ranked import Point, ranked_measures, threshold_curve
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical
from scoring.terms.runs import Run

router = Router(tags=["Term analyses"])

_FINDERS = ("this", "other", "both", "neither")


class TermQuery(Input):
    view: str = ""
    """The view is the majority, or one annotator's list."""
    measure: str = ""
    """The name of the matching rule."""


class PagedTermQuery(TermQuery, Paging):
    pass


class LengthScores(Output):
    words: int
    is_open_ended: bool
    """Whether longer terms are counted in this row too."""
    forms: int
    found: int
    reference: int
    precision: float | None
    recall: float | None
    f1: float | None


class LabelRecall(Output):
    label: str
    reference: int
    found: int
    recall: float


class PrecisionAt(Output):
    k: int
    precision: float


class RankedMeasures(Output):
    precision_at: list[PrecisionAt]
    average_precision: float | None


class TermAnalysis(Output):
    lengths: list[LengthScores]
    labels: list[LabelRecall]
    ranked: RankedMeasures | None


class Candidate(Output):
    forms: list[str]
    score: float | None
    terms: list[str]
    """The terms of the reference that the candidate matches."""


class NearMiss(Output):
    form: str
    term: str
    reason: str
    score: float | None


class Threshold(Output):
    threshold: float
    metrics: Figures

    @classmethod
    def of(cls, point: Point) -> Self:
        counts = point.counts
        rates = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        return cls(threshold=point.threshold, metrics=counts._asdict() | rates)


class FoundTerm(Output):
    term: str
    found_by: str
    """The term was found by `this` run, the `other`, `both` or `neither`."""


class Agreement(Output):
    annotators: list[str]
    sizes: list[int]
    f1: list[list[float | None]]
    """The F1 of each annotator's list against each other list."""
    mean: float | None


class DisputedTerm(Output):
    term: str
    voters: list[str]
    is_in_majority: bool


@router.get(RUN + "/terms", response=TermAnalysis)
def get_term_analysis(request: HttpRequest, path: Path[RunPath], query: Query[TermQuery]) -> TermAnalysis:
    """Return the scores by number of words, the recall by label, and the measures of a ranked list."""
    subject = _subject(request, path, query)
    return TermAnalysis.model_validate(
        {
            "lengths": scores_by_length(*subject),
            "labels": recall_by_label(*subject),
            "ranked": ranked_measures(*subject),
        }
    )


@router.get(RUN + "/terms/candidates", response=Page[Candidate])
def list_candidates(
    request: HttpRequest, path: Path[RunPath], query: Query[PagedTermQuery], show: Literal["correct", "wrong"]
) -> Page[Candidate]:
    found = errors(*_subject(request, path, query))
    return query.of(found.correct if show == "correct" else found.wrong, Candidate.model_validate)


@router.get(RUN + "/terms/missed", response=Page[str])
def list_missed_terms(request: HttpRequest, path: Path[RunPath], query: Query[PagedTermQuery]) -> Page[str]:
    return query.of(errors(*_subject(request, path, query)).missed, str)


@router.get(RUN + "/terms/near-misses", response=Page[NearMiss])
def list_near_misses(request: HttpRequest, path: Path[RunPath], query: Query[PagedTermQuery]) -> Page[NearMiss]:
    return query.of(near_misses(*_subject(request, path, query)), NearMiss.model_validate)


@router.get(RUN + "/terms/thresholds", response=Page[Threshold])
def list_thresholds(request: HttpRequest, path: Path[RunPath], query: Query[PagedTermQuery]) -> Page[Threshold]:
    """List the scores that each threshold would give, from the strictest threshold on."""
    return query.of(threshold_curve(*_subject(request, path, query)), Threshold.of)


@router.get(RUN + "/terms/comparison", response=Page[FoundTerm])
def compare_term_runs(
    request: HttpRequest, path: Path[RunPath], query: Query[PagedTermQuery], other: Number
) -> Page[FoundTerm]:
    """List each term, and which of two runs found it. `other` is the number of another of the team's runs."""
    reference, run, view, rule = _subject(request, path, query)
    role, this_run = path.fetch_run(request)
    other_run = get_object_or_404(this_run.team.submissions, track=this_run.track, number=other)
    analysed_view(role, other_run, KIND, view.name)
    found = zip(_FINDERS, compare(reference, run, candidates_of(other_run), view, rule), strict=True)
    pairs = [(term, finder) for finder, terms in found for term in terms]
    return query.of(pairs, lambda pair: FoundTerm(term=pair[0], found_by=pair[1]))


@router.get(TRACK + "/agreement", response=Agreement)
def get_agreement(request: HttpRequest, path: Path[TrackPath], measure: str = "") -> Agreement:
    return Agreement.model_validate(agreement(*_reference(request, path, measure)))


@router.get(TRACK + "/agreement/disputed", response=Page[DisputedTerm])
def list_disputed_terms(
    request: HttpRequest, path: Path[TrackPath], paging: Query[Paging], measure: str = ""
) -> Page[DisputedTerm]:
    return paging.of(disputed_terms(*_reference(request, path, measure)), DisputedTerm.model_validate)


@router.get(TRACK + "/agreement/majority", response=Page[str])
def list_majority_terms(
    request: HttpRequest, path: Path[TrackPath], paging: Query[Paging], measure: str = ""
) -> Page[str]:
    reference, rule = _reference(request, path, measure)
    return paging.of(alphabetical(reference.terms(reference.views[0], rule).values()), str)


def _subject(request: HttpRequest, path: RunPath, query: TermQuery) -> tuple[Reference, Run, View, str]:
    role, run = path.fetch_run(request)
    view = analysed_view(role, run, KIND, query.view)
    rule = requested_measure(query.measure, run.track).name
    return reference_of(run.evaluation.board), candidates_of(run), view, rule


def _reference(request: HttpRequest, path: TrackPath, measure: str) -> tuple[Reference, str]:
    role, track = path.fetch(request, may_see_results)
    return readable_reference(role, track), requested_measure(measure, track).name
