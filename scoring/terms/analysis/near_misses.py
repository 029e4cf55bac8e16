"""Wrong candidates that come close to a term of the reference."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.kinds.contract import View
from scoring.notes import translatable
from scoring.terms.analysis.errors import Errors, errors
from scoring.terms.references import Reference
from scoring.terms.rules import LOOSE, LOWERCASE, RULES, alphabetical, normalised
from scoring.terms.runs import Run

LONGER, SHORTER, SPLIT_VOTE = "longer", "shorter", "split-vote"
REASONS = {
    LOWERCASE: translatable("Differs only in letter case"),
    LOOSE: translatable("Differs only in accents, hyphens or ligatures"),
    SPLIT_VOTE: translatable("The annotators spelled it in different ways"),
    LONGER: translatable("Longer than the term"),
    SHORTER: translatable("Shorter than the term"),
}
MOST_EXTRA_WORDS = 3

_Words = tuple[str, ...]


class NearMiss(NamedTuple):
    form: str
    """This is the form of a wrong candidate, spelled as in the run."""
    term: str
    reason: str
    """The reason is a key of REASONS."""
    score: float | None


def near_misses(reference: Reference, run: Run, view: View, rule: str, listed: Errors | None = None) -> list[NearMiss]:
    """Return each wrong candidate's nearest term, if any, in the order of REASONS and then of the candidates.

    A match under a looser rule is nearest. Then comes the term that needs the fewest words added or removed at the
    ends. Among equals, a term that the run missed goes first. `listed` is the run's errors, if they are at hand.
    """
    listed = listed or errors(reference, run, view, rule)
    forms = [form for candidate in listed.wrong for form in candidate.forms]
    nearest: dict[str, tuple[int, str, str]] = {}
    found = alphabetical(term for candidate in listed.correct for term in candidate.terms)
    neighbours = _Neighbours([*listed.missed, *found])
    for form, words in zip(forms, _words(forms), strict=True):
        if neighbour := neighbours.nearest(words):
            nearest[form] = neighbour
    for looser in reversed(RULES[RULES.index(rule) + 1 :]):
        terms, distance = reference.terms(view, looser), RULES.index(looser) - len(RULES)
        for form, loosened in zip(forms, normalised(forms, looser), strict=True):
            if loosened in terms:
                is_same = normalised([form], rule) == normalised([terms[loosened]], rule)
                nearest[form] = distance, terms[loosened], SPLIT_VOTE if is_same else looser

    misses = []
    for candidate in listed.wrong:
        if near := [form for form in candidate.forms if form in nearest]:
            form = min(near, key=lambda each: nearest[each][0])
            _, term, reason = nearest[form]
            misses.append(NearMiss(form, term, reason, candidate.score))
    return sorted(misses, key=lambda miss: list(REASONS).index(miss.reason))


class _Neighbours:
    """An index of terms by their words and by parts of them, so that no form is compared with every term."""

    def __init__(self, terms: list[str]) -> None:
        self._terms = terms
        self._whole: dict[_Words, int] = {}
        self._parts: dict[_Words, tuple[int, int]] = {}
        for index, words in enumerate(_words(terms)):
            self._whole.setdefault(words, index)
            for removed, part in _parts(words):
                self._parts[part] = min(self._parts.get(part, (removed, index)), (removed, index))

    def nearest(self, words: _Words) -> tuple[int, str, str] | None:
        """Return the number of words that differ, the nearest term and the reason, or None if no term is near."""
        choices = [(removed, self._whole[part], LONGER) for removed, part in _parts(words) if part in self._whole]
        if words in self._parts:
            choices.append((*self._parts[words], SHORTER))
        if not choices:
            return None
        distance, index, reason = min(choices)
        return distance, self._terms[index], reason


def _words(terms: list[str]) -> list[_Words]:
    # An elided article is a word: “l'essaim” is a longer form of “essaim”.
    return [tuple(form.replace("'", " ").split()) for form in normalised(terms, LOOSE)]


def _parts(words: _Words) -> Iterator[tuple[int, _Words]]:
    for removed in range(1, min(MOST_EXTRA_WORDS + 1, len(words))):
        for start in range(removed + 1):
            yield removed, words[start : start + len(words) - removed]
