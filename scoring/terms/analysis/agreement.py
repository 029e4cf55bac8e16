"""How far the annotators agree, and on which terms they do not."""

from typing import NamedTuple

from scoring.rates import rate
from scoring.terms.references import Reference
from scoring.terms.rules import alphabetical, spellings


class Agreement(NamedTuple):
    annotators: list[str]
    sizes: list[int]
    """Each annotator's number of distinct terms."""
    f1: list[list[float | None]]
    """A symmetric matrix, in the order of `annotators`."""
    mean: float | None
    """Over all pairs of different annotators."""


class DisputedTerm(NamedTuple):
    term: str
    voters: tuple[str, ...]
    is_in_majority: bool


def agreement(reference: Reference, rule: str) -> Agreement:
    """The F1 of each list against each other one."""
    lists = [each.forms[rule] for each in reference.annotators]
    f1 = [[rate(2 * len(one & other), len(one) + len(other)) for other in lists] for one in lists]
    pairs = [value for index, row in enumerate(f1) for value in row[:index] if value is not None]
    names = [each.name for each in reference.annotators]
    return Agreement(names, list(map(len, lists)), f1, rate(sum(pairs), len(pairs)))


def disputed_terms(reference: Reference, rule: str) -> list[DisputedTerm]:
    """The terms that some annotators listed and others did not: by falling votes, then alphabetically."""
    annotators = reference.annotators
    written = spellings((term for each in annotators for term in each.terms), rule)
    form_of = {term: form for form, term in written.items()}
    disputed = []
    for term in alphabetical(form_of):
        voters = tuple(each.name for each in annotators if form_of[term] in each.forms[rule])
        if len(voters) < len(annotators):
            disputed.append(DisputedTerm(term, voters, len(voters) >= reference.min_votes))
    return sorted(disputed, key=lambda each: -len(each.voters))
