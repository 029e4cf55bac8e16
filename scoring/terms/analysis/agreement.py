"""The agreement between annotators, and the terms on which they disagree."""

from typing import NamedTuple

from scoring.rates import rate
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical, spellings


class Agreement(NamedTuple):
    annotators: list[str]
    sizes: list[int]
    """A size is one annotator's number of distinct terms."""
    f1: list[list[float | None]]
    """The matrix is symmetric, and in the order of `annotators`."""
    mean: float | None
    """The mean is over all pairs of different annotators."""


class DisputedTerm(NamedTuple):
    term: str
    voters: tuple[str, ...]
    is_in_majority: bool


def agreement(reference: Reference, rule: str) -> Agreement:
    """Compute the F1 of each annotator's list against each other one."""
    lists = [annotator.forms[rule] for annotator in reference.voters]
    f1 = [[rate(2 * len(one & other), len(one) + len(other)) for other in lists] for one in lists]
    pairs = [value for index, row in enumerate(f1) for value in row[:index] if value is not None]
    names = [annotator.name for annotator in reference.voters]
    return Agreement(names, list(map(len, lists)), f1, rate(sum(pairs), len(pairs)))


def disputed_terms(reference: Reference, rule: str) -> list[DisputedTerm]:
    """Return the terms that only some annotators listed, by falling votes and then alphabetically."""
    annotators = reference.voters
    written = spellings((term for each in annotators for term in each.terms), rule)
    form_of = {term: form for form, term in written.items()}
    disputed = []
    for term in alphabetical(form_of):
        voters = tuple(each.name for each in annotators if form_of[term] in each.forms[rule])
        if len(voters) < len(annotators):
            disputed.append(DisputedTerm(term, voters, len(voters) >= reference.min_votes))
    return sorted(disputed, key=lambda each: -len(each.voters))
