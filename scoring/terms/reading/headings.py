"""This module finds a table's row of headings. It knows TermoStat's and TermSuite's, in French and in English."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from scoring.formats.sheets import MOST_TITLE_LINES
from scoring.notes import Notes, excerpt, translatable
from scoring.terms.declaration import TABLE, TERMOSTAT, TERMSUITE
from scoring.terms.reading.content import Content
from scoring.terms.rules import LOOSE, normalised

SEPARATORS = "\t;,"

_LONGEST_HEADINGS = 10_000
_LONGEST_HEADING = 200
_ROLES = {
    "variants": re.compile(r"(?:orthographic(?:al)? |spelling )?variante?s?(?: orthographiques?)?"),
    "lemma": re.compile(r"candidate?s? .*(?:regroupement|grouping).*|lemm[ae]s?"),
    "candidate": re.compile(r"candidat[eo]?s?"),
    "specificity": re.compile(r"(?:score \(?)?specificit[ey]\)?(?: score)?"),
    "score": re.compile(r"(?:scores?|pontuacao)(?: \(.*\))?"),
    "frequency": re.compile(r"frequenc[ey]|freq"),
    "pattern": re.compile(r"matrice|pattern"),
    "pilot": re.compile(r"pilot"),
    "spec": re.compile(r"spec"),
    "term": re.compile(
        r"(?:list[ae]? (?:of|des?|dos) )?(?:candidate?s? |extracted )?"
        r"(?:term(?:e|o|in[eio])?s?|key ?(?:word|phrase|term)s?|mots? cles?|palavras? chave)"
        r"(?: candidat[eo]?s?| extraits?| extraidos?)?"
    ),
    "label": re.compile(r"(?:label|tag|type|tipo|classe?|etiquette|etiqueta|rotulo|categor(?:y|ie|ia))s?"),
}
# For each layout, the roles that can hold its forms and those that can hold its scores, the likeliest first.
FORM_ROLES = {TERMOSTAT: ("variants",), TERMSUITE: ("pilot",), TABLE: ("term", "candidate")}
SCORE_ROLES = {TERMOSTAT: ("specificity", "score"), TERMSUITE: ("spec",), TABLE: ("score", "specificity")}


class Headings(NamedTuple):
    """A row near the top of a file, which may be its headings."""

    line: int
    separator: str
    cells: list[str]

    @property
    def roles(self) -> list[str | None]:
        return [next((role for role, name in _ROLES.items() if name.fullmatch(key)), None) for key in keys(self.cells)]

    @property
    def layout(self) -> str | None:
        """Return the layout that the row suggests, if any. One known word is too few: “variants” can be a term."""
        roles = set(self.roles) - {None, "label"}
        if len(roles) < 2 and not ("variants" in roles and len(self.cells) > 2):
            return TERMOSTAT if keys(self.cells) == ["variantes orthographiques"] else None
        if "pilot" in roles:
            return TERMSUITE
        return TERMOSTAT if roles & {"variants", "lemma", "specificity", "pattern"} and "term" not in roles else TABLE

    @property
    def names_terms(self) -> bool:
        return any(role in FORM_ROLES[TABLE] for role in self.roles)

    def named(self, name: str) -> list[int]:
        [wanted] = keys([name])
        return [index for index, key in enumerate(keys(self.cells)) if key == wanted]


def find_headings(content: Content, separators: str = SEPARATORS, names: Sequence[str] = ()) -> Headings | None:
    """Return the row with the most of `names`, then with the most known headings, or None if no row has enough."""

    def merit(row: Headings) -> tuple[int, int]:
        return sum(bool(row.named(name)) for name in names), len(set(row.roles) - {None}) if row.layout else 0

    rows = [row for row in top_rows(content, separators) if any(merit(row))]
    return max(rows, key=lambda row: (*merit(row), -row.line, len(row.cells)), default=None)


def top_rows(content: Content, separators: str, most: int | None = MOST_TITLE_LINES) -> Iterator[Headings]:
    """Yield each of the first rows once for each separator, divided by that separator."""
    if content.grid is not None:
        for number, cells in content.grid[:most]:
            yield Headings(number, "", _trimmed(list(map(str, cells))))
    filled = ((number, line) for number, line in enumerate(content.lines, 1) if line.strip().strip(SEPARATORS))
    for number, line in islice(filled, most):
        for separator in separators:
            divided = csv.reader([line[:_LONGEST_HEADINGS]], delimiter=separator, skipinitialspace=True)
            yield Headings(number, separator, _trimmed(next(divided)))


def warn_of_heading(row: Headings, file: str, notes: Notes) -> None:
    """Say that a row was left out, where it only looks like headings."""
    template = translatable("“%(text)s” was taken for a heading, and left out. If it is a term, move it further down.")
    notes.warn("heading", template, file, row.line, text=excerpt(" | ".join(filter(None, row.cells))))


def keys(headings: Sequence[str]) -> list[str]:
    """Return each heading's comparison key, which ignores case, accents, hyphens and underscores."""
    return normalised([" ".join(heading[:_LONGEST_HEADING].replace("_", " ").split()) for heading in headings], LOOSE)


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
