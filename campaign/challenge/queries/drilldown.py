"""The utterances that a number in the analysis counts. They are selected from the same cases as the number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from campaign.challenge.queries.cases import AnalysisScope
from campaign.challenge.queries.utterances import find_sent
from campaign.models import DerivedUtterance, SystemVersion
from scoring.challenge.analysis import JUDGED, Case, leading_word
from scoring.challenge.classes import Keys
from scoring.challenge.comparison import pairs_of
from scoring.challenge.labels import label_key
from scoring.challenge.wording import folded

FAILED, ANY_VERDICT, FIXED, REGRESSED = "failed", "judged", "fixed", "regressed"


class SelectedCase(NamedTuple):
    case: Case
    earlier: Case | None
    """The same utterance's case in the version that is being compared with."""


@dataclass(frozen=True)
class Selection:
    show: str = FAILED
    keys: Keys = ()
    is_exact: bool = False
    """Whether utterances with any other label are left out."""
    team: str = ""
    initial: int | None = None
    word: str | None = None
    search: str = ""
    against: SystemVersion | None = None
    is_suggested: bool | None = None
    path: str | None = None
    """Only utterances with an error in this part of the meaning are kept."""

    def apply(self, scope: AnalysisScope) -> list[SelectedCase]:
        analysis = scope.analysis
        if self.against:
            gains = {FIXED: {1}, REGRESSED: {-1}}.get(self.show, {-1, 0, 1})
            pairs = pairs_of(scope.analysis_of(self.against), analysis)
            found = [SelectedCase(pair.new, pair.old) for pair in pairs if pair.gain in gains]
        else:
            statuses = {FAILED: analysis.failing, ANY_VERDICT: JUDGED}.get(self.show, {self.show})
            found = [SelectedCase(case, None) for case in analysis.cases if case.status in statuses]
        words = folded(self.search)
        return [
            each
            for each in found
            if self._fits(each.case, scope.grouping.keys(each.case.labels))
            and (not words or words in folded(f"{each.case.id} {each.case.text} {each.case.note}"))
        ]

    def _fits(self, case: Case, keys: Keys) -> bool:
        return (
            (set(self.keys) == set(keys) if self.is_exact else set(self.keys) <= set(keys))
            and self.team in ("", case.team)
            and self.initial in (None, case.initial)
            and self.is_suggested in (None, case.is_suggested)
            and (self.path is None or any(self.path == path for _, path in (case.match.errors if case.match else ())))
            and (self.word is None or self.word == label_key(leading_word(case.note)))
        )


def with_utterances(scope: AnalysisScope, found: Sequence[SelectedCase]) -> list[tuple[SelectedCase, DerivedUtterance]]:
    utterances = find_sent(scope.entry, [each.case.id for each in found], "initial")
    return [(each, utterances[each.case.id]) for each in found]
