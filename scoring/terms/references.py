"""The annotators' lists, and the majority list that follows from them."""

import hashlib
import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple

from scoring.kinds.contract import View
from scoring.notes import translatable
from scoring.terms.rules import RULES, alphabetical, normalised, spellings

MAIN_VIEW = "reference"

FormsByRule = dict[str, set[str]]

_SLUG = re.compile("[A-Za-z0-9-]{1,30}")


class Annotator(NamedTuple):
    name: str
    """The name is the stem of the annotator's file, which is meant to be their initials."""
    terms: list[str]
    """The terms are spelled as they were written. Only those whose label counts are kept."""
    labels: list[str]
    """Each term has a label here, which may be empty."""
    forms: FormsByRule

    @classmethod
    def of(cls, name: str, terms: list[str], labels: list[str]) -> "Annotator":
        return cls(name, terms, labels, {rule: set(normalised(terms, rule)) - {""} for rule in RULES})


class Reference(NamedTuple):
    annotators: list[Annotator]
    min_votes: int
    majority: FormsByRule
    voters: list[Annotator]
    """These are the annotators, less any list that repeats another."""

    @classmethod
    def voted(cls, annotators: list[Annotator], voters: list[Annotator], min_votes: int) -> "Reference":
        majority = {}
        for rule in RULES:
            votes = Counter(form for each in voters for form in each.forms[rule])
            majority[rule] = {form for form, count in votes.items() if count >= min_votes}
        return cls(annotators, min_votes, majority, voters)

    @property
    def views(self) -> list[View]:
        if len(self.annotators) == 1:
            return [View(MAIN_VIEW, translatable("Reference"))]
        return [View(MAIN_VIEW, translatable("Majority")), *(annotator_view(each.name) for each in self.annotators)]

    def behind(self, view: View) -> list[Annotator]:
        """Return the annotators whose lists make up a view."""
        if view.name == MAIN_VIEW:
            return self.voters
        return [each for each in self.annotators if view.name == annotator_view(each.name).name]

    def forms(self, view: View, rule: str) -> set[str]:
        return self.majority[rule] if view.name == MAIN_VIEW else self.behind(view)[0].forms[rule]

    def terms(self, view: View, rule: str) -> dict[str, str]:
        """Map each form of a view to its commonest spelling."""
        written = spellings((term for each in self.behind(view) for term in each.terms), rule)
        return {form: written[form] for form in self.forms(view, rule)}


def annotator_view(initials: str) -> View:
    """Return an annotator's view. Its name depends only on the initials, so it is stable as other lists come or go."""
    composed = unicodedata.normalize("NFC", initials).encode(errors="backslashreplace")
    slug = initials if _SLUG.fullmatch(initials) else hashlib.sha256(composed).hexdigest()[:12]
    return View(f"annotator-{slug}", initials, secret=True)


def for_calculator(reference: Reference) -> dict[str, Any]:
    """Return `minVotes` and `annotators`, as the browser's calculator takes them for one language."""
    annotators = [{"name": each.name, "terms": alphabetical(set(each.terms))} for each in reference.voters]
    return {"minVotes": reference.min_votes, "annotators": annotators}
