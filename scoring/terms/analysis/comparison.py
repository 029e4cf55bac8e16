"""This module finds which of two runs has each term of the reference."""

from collections.abc import Set
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.terms.counting import found_by
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical
from scoring.terms.runs import Run


class Comparison(NamedTuple):
    only_first: list[str]
    only_second: list[str]
    both: list[str]
    neither: list[str]


def compare(reference: Reference, first: Run, second: Run, view: View, rule: str) -> Comparison:
    """Compare two runs, each at its own threshold. The terms are in alphabetical order."""
    terms = reference.terms(view, rule)
    one, other = (found_by(run, terms.keys(), rule).keys() for run in (first, second))

    def listed(forms: Set[str]) -> list[str]:
        return alphabetical(terms[form] for form in forms)

    return Comparison(listed(one - other), listed(other - one), listed(one & other), listed(terms.keys() - one - other))
