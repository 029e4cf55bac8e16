"""A run's counts against a reference, under one rule, and the rates that follow from them."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from scoring.kinds.contract import Metrics
from scoring.rates import f_measure, rate
from scoring.terms.runs import Run

_RATES = ("precision", "recall", "f1", "form_precision", "form_f1", "forms_per_line")


class Counts(NamedTuple):
    candidates: int
    """This counts the lines that have a form which no earlier line has."""
    forms: int
    correct: int
    """This counts the candidates that have a form in the reference."""
    found: int
    """This counts the reference terms that some form matches."""
    reference: int

    @property
    def precision(self) -> float | None:
        return rate(self.correct, self.candidates)

    @property
    def recall(self) -> float | None:
        return rate(self.found, self.reference)

    @property
    def f1(self) -> float | None:
        return f_measure(self.precision, self.recall)

    @property
    def form_precision(self) -> float | None:
        """Return the precision by form, which gains nothing from putting many forms on one line."""
        return rate(self.found, self.forms)

    @property
    def form_f1(self) -> float | None:
        return f_measure(self.form_precision, self.recall)

    @property
    def forms_per_line(self) -> float | None:
        return rate(self.forms, self.candidates)

    def metrics(self) -> Metrics:
        return {name: getattr(self, name) for name in (*self._fields, *_RATES)}


def count(run: Run, references: Iterable[Set[str]], rule: str) -> list[Counts]:
    """Count the run against each reference, given as its forms under `rule`. The run's size is counted only once."""
    kept = run.kept
    lines = [line for line in run.owners(rule).values() if line < kept]
    candidates = len(set(lines))
    counts = []
    for reference in references:
        finders = found_by(run, reference, rule).values()
        counts.append(Counts(candidates, len(lines), len(set(finders)), len(finders), len(reference)))
    return counts


def found_by(run: Run, reference: Set[str], rule: str) -> dict[str, int]:
    """Map each reference form that the run finds at its threshold to the index of the line that finds it."""
    owners, kept = run.owners(rule), run.kept
    return {form: owners[form] for form in reference if owners.get(form, kept) < kept}
