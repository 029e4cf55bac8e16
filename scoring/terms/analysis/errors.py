"""The correct and the wrong candidates of a run, the terms that it missed, and which of two runs has each term."""

from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.terms.counting import found_by
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical, spellings
from scoring.terms.runs import FORM_BREAK, Run


class Candidate(NamedTuple):
    forms: tuple[str, ...]
    """The forms are spelled as in the run. Those that count for an earlier line are left out."""
    score: float | None
    terms: tuple[str, ...]
    """The candidate finds these terms, which are spelled as in the reference."""


class Errors(NamedTuple):
    correct: list[Candidate]
    wrong: list[Candidate]
    missed: list[str]


def errors(reference: Reference, run: Run, view: View, rule: str) -> Errors:
    """List the errors at the run's threshold. Candidates go best first, then alphabetically like missed terms."""
    expected, owners = reference.terms(view, rule), run.owners(rule)
    written = spellings((form for line in run.lines[: run.kept] for form in line.split(FORM_BREAK)), rule)
    form_of = {spelling: form for form, spelling in written.items()}
    lines: defaultdict[int, list[str]] = defaultdict(list)
    for spelling in alphabetical(form_of):
        lines[owners[form_of[spelling]]].append(form_of[spelling])
    candidates = [
        Candidate(
            tuple(written[form] for form in forms),
            run.scores[line] if run.scores else None,
            tuple(expected[form] for form in forms if form in expected),
        )
        for line, forms in lines.items()
    ]
    candidates.sort(key=lambda candidate: -run.sign * (candidate.score or 0))
    found = found_by(run, expected.keys(), rule)
    return Errors(
        correct=[candidate for candidate in candidates if candidate.terms],
        wrong=[candidate for candidate in candidates if not candidate.terms],
        missed=alphabetical(term for form, term in expected.items() if form not in found),
    )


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
