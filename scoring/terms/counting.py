"""The majority list, and the counts and rates of a list of candidates against a reference."""

from collections import Counter
from collections.abc import Sequence

from scoring.contract import Metrics
from scoring.rates import f_measure, rate
from scoring.terms.rules import FormsByRule


def majority(lists: Sequence[FormsByRule], min_votes: int) -> FormsByRule:
    """Votes are counted under each rule separately, one per annotator and term."""
    votes = {rule: Counter(form for forms in lists for form in forms[rule]) for rule in lists[0]}
    return {rule: {form for form, count in counts.items() if count >= min_votes} for rule, counts in votes.items()}


def count(candidates: FormsByRule, reference: FormsByRule) -> Metrics:
    return {
        f"{rule}.{name}": value
        for rule, forms in candidates.items()
        for name, value in _count_under_rule(forms, reference[rule]).items()
    }


def _count_under_rule(forms: set[str], reference: set[str]) -> Metrics:
    # A line of a plain list has one form, so its candidates are its forms, and each correct one finds one term.
    found = len(forms & reference)
    precision, recall = rate(found, len(forms)), rate(found, len(reference))
    return {
        "candidates": len(forms),
        "forms": len(forms),
        "correct": found,
        "found": found,
        "reference": len(reference),
        "precision": precision,
        "recall": recall,
        "f1": f_measure(precision, recall),
    }
