"""This module recognises a table by its shape, where it has no headings or too few that are known."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from scoring.terms.reading.content import Content
from scoring.terms.reading.decoration import FENCES
from scoring.terms.reading.headings import Headings, top_rows
from scoring.terms.reading.numbers import is_number

_MOST_COLUMNS = 5
# A cell that starts or ends with a digit may be what is left of a term that was cut at a decimal comma.
_WORDS = re.compile(r"(?!\d)(?=.*[^\W\d]).*\D")


class NumberedTable(NamedTuple):
    top: Headings
    has_headings: bool
    words: int
    scores: list[int]
    """These are the columns of numbers, less any that only numbers the rows."""


def numbered_table(content: Content, separators: str) -> NumberedTable | None:
    """Recognise an extractor's export, in which each row has one cell of words and the others are numbers."""
    for separator, rows in _divisions(content, separators):
        shapes = [tuple(map(_is_figure, row.cells)) for row in rows]
        [(shape, size)] = Counter(shapes).most_common(1)
        if shape.count(False) != 1 or not 1 < len(shape) <= _MOST_COLUMNS or size < 2:
            continue
        start, words = shapes.index(shape), shape.index(False)
        has_headings = start > 0 and len(shapes[start - 1]) == len(shape)
        numbers, body = [index for index in range(len(shape)) if index != words], rows[start:]
        if (
            all(len(title.cells) == 1 for title in rows[: start - has_headings])
            and all(
                len(row.cells) == len(shape) and all(_is_figure(row.cells[index]) for index in numbers)
                for row in islice(_unfenced(top_rows(content, separator, None)), start, None)
            )
            and any(_WORDS.fullmatch(row.cells[words]) for row in body)
        ):
            scores = [index for index in numbers if not _numbers_the_rows([row.cells[index] for row in body])]
            return NumberedTable(rows[start - has_headings], has_headings, words, scores)
    return None


def term_headings(content: Content, separators: str) -> Headings | None:
    """Return the first row of several cells, if one of them heads a column of terms."""
    for _, rows in _divisions(content, separators):
        # A list of candidates that the site wrote has one column, with bars between the forms of a line.
        if rows[0].roles == ["candidate"] and any(" | " in line for line in content.lines):
            return rows[0]
        if not (divided := [row for row in rows if len(row.cells) > 1]):
            continue
        top = divided[0]
        filled = [role for cell, role in zip(top.cells, top.roles, strict=True) if cell]
        is_labelled_list = top.separator in ("\t", "") and len(filled) == 2 and filled[0] in ("term", "candidate")
        is_table = "label" in top.roles or 2 * (len(divided) - 1) > sum(row.line > top.line for row in rows)
        if top.names_terms and is_table and not is_labelled_list:
            return top
    return None


def _divisions(content: Content, separators: str) -> Iterator[tuple[str, list[Headings]]]:
    """Yield the top rows as each separator divides them. A workbook's are divided already."""
    for separator in separators if content.grid is None else [""]:
        if rows := list(_unfenced(top_rows(content, separator))):
            yield separator, rows


def _unfenced(rows: Iterator[Headings]) -> Iterator[Headings]:
    return (row for row in rows if not "".join(row.cells).startswith(FENCES))


def _is_figure(cell: str) -> bool:
    return is_number(cell) and not cell.endswith(".")  # “1.” is a list's decoration


def _numbers_the_rows(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))
