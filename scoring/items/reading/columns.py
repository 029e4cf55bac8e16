"""A file's cells, column by column, and the limits on their number."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scoring.notes import Note, excerpt, refusal, translatable

MOST_ROWS = 1_100_000
MOST_COLUMNS = 1000
MOST_CELLS = 7_000_000
TOO_MANY_CELLS = translatable("The table has more than the limit of %(limit)s cells.")
BARE = ""
"""This is the heading of values that have none."""
_MOST_LISTED = 8


class Columns(NamedTuple):
    file: str
    cells: dict[str, list[str]]
    """Each heading has its column's trimmed cells."""
    lines: Sequence[int]
    spoilt: Mapping[str, Note] = {}
    """A column in which a spreadsheet changed what was typed has its first such problem here."""

    def find(self, names: Iterable[str]) -> list[str]:
        """Return the headings that have these names, whatever their case, in the order of the names."""
        headings = {folded(heading): heading for heading in self.cells}
        return list(dict.fromkeys(headings[name] for name in map(folded, names) if name in headings))


class Expected(NamedTuple):
    """What tells a row of headings from a row of values."""

    headings: frozenset[str]
    value_headings: frozenset[str]
    has_numbers: bool
    has_empty_values: bool
    """An empty line at either end of a list of values is an item."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip().casefold())


def listed(texts: Sequence[str]) -> str:
    """Return the first few texts, for a message."""
    return ", ".join(map(excerpt, texts[:_MOST_LISTED])) + (", …" if len(texts) > _MOST_LISTED else "")


def refuse_repeated_headings(headings: Iterable[str], file: str, line: int | None = None) -> None:
    for heading, count in Counter(map(folded, filter(None, headings))).items():
        if count > 1:
            template = translatable("Two columns stand for “%(column)s”. Keep one.")
            raise refusal("repeated-column", template, file, line, column=excerpt(heading))


def check_size(rows: int, columns: int, file: str) -> None:
    for size, limit, template in (
        (rows, MOST_ROWS, translatable("The file has more than the limit of %(limit)s rows or items.")),
        (columns, MOST_COLUMNS, translatable("The table has more than the limit of %(limit)s columns.")),
        (rows * columns, MOST_CELLS, TOO_MANY_CELLS),
    ):
        if size > limit:
            raise refusal("limit", template, file, limit=limit)
