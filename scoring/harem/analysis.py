"""The analysis of where a run gains and loses in one scenario, under strict ALT. All of it reveals the gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from scoring.harem.aligner import Alignment
from scoring.harem.documents import Document
from scoring.harem.evaluation import Evaluator
from scoring.harem.findings import Finding, Outcome, find
from scoring.harem.scenario_filter import Values
from scoring.harem.summary import Sums, total
from scoring.harem.taxonomy import Label
from scoring.kinds.contract import Metrics

ABSENT, UNCLASSIFIED = "(absent)", "(unclassified)"
"""A confusion matrix lists these beside the categories. They cannot clash, since no category's name has brackets."""

LISTS: dict[str, Callable[[Finding], bool]] = {
    "boundaries": lambda finding: finding.outcome == Outcome.SPURIOUS and finding.near is not None,
    "missing": lambda finding: finding.outcome == Outcome.MISSING,
    "spurious": lambda finding: finding.outcome == Outcome.SPURIOUS,
    "labels": lambda finding: finding.outcome == Outcome.OTHER_LABELS,
    "all": lambda finding: True,
}

Cell = tuple[str, str]


class DocumentResult(NamedTuple):
    gold: Document
    findings: list[Finding]

    @property
    def sums(self) -> Sums:
        return total(finding.sums.divided_by(finding.alternatives) for finding in self.findings)


@dataclass(frozen=True)
class Analysis:
    documents: list[DocumentResult]

    @classmethod
    def of(cls, alignments: Iterable[Alignment], evaluator: Evaluator) -> "Analysis":
        return cls([DocumentResult(each.alignment.gold, find(each, evaluator)) for each in evaluator.judge(alignments)])

    @property
    def findings(self) -> list[Finding]:
        return [finding for document in self.documents for finding in document.findings]

    def by_label(self) -> dict[Label, Metrics]:
        """Score each category, then its types. A label is correct if both sides give it to a matched entity."""
        parts: dict[Label, list[Sums]] = defaultdict(list)
        for finding in self.findings:
            expected, given = finding.expected or frozenset(), finding.given or frozenset()
            for label in (each for each in expected | given if len(each) <= 2):
                in_gold, in_run = finding.weight * (label in expected), finding.weight * (label in given)
                parts[label].append(Sums(gold=in_gold, correct=min(in_gold, in_run), spurious=0 if in_gold else in_run))
        return {label: total(parts[label]).identification() for label in sorted(parts)}

    def confusions(self) -> dict[Cell, float]:
        """Return the confusion matrix, keyed by the gold's category and the run's."""
        counts: dict[Cell, float] = defaultdict(float)
        for finding in self.findings:
            finding_cells = cells(finding)
            for cell in finding_cells:
                counts[cell] += finding.weight / len(finding_cells)
        return counts


def cells(finding: Finding) -> list[Cell]:
    """Return a finding's confusion cells: the categories that both sides share or, if there are none, every pair."""
    gold, run = _categories(finding.expected), _categories(finding.given)
    return [(name, name) for name in gold if name in run] or [(row, column) for row in gold for column in run]


def _categories(values: Values | None) -> list[str]:
    return [ABSENT] if values is None else sorted({value[0] for value in values}) or [UNCLASSIFIED]
