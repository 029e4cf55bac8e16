"""This module separates terms from labels, in a list that has two columns or that a spreadsheet has saved."""

import csv
import re

from scoring.notes import Notes, excerpt, translatable
from scoring.terms.reading.decoration import MARKER
from scoring.terms.reading.headings import Headings, warn_of_heading
from scoring.terms.reading.lines import Lines

_LINES_FOR_A_TITLE = 4
_FEWEST_LABELLED_ROWS = 3
_SPREADSHEET_QUOTES = re.compile(r'"((?:[^"]|"")+)"')
# A word processor puts a tab after a bullet, which makes no column.
_TAB_AFTER_MARKER = re.compile(rf"^\s*({MARKER})\t")


def take_labels(lines: Lines, file: str, notes: Notes) -> dict[int, str]:
    """Return the labels by line number. Each line keeps its first cell, trimmed but still in any quotes."""
    for number, text in lines.unusual():
        lines.rewrite(number, _TAB_AFTER_MARKER.sub(r"\1 ", text))
    rows = {number: _cells(text) for number, text in lines.unusual() if "\t" in text.strip()}
    rows = rows or _csv_rows(lines)
    if rows:
        _check_columns(rows, len(lines), file, notes)
        _check_lone_cells(lines, rows, file, notes)
        _drop_heading(lines, rows, file, notes)
    if label := next((cells[1] for cells in rows.values() if cells[1]), None):
        template = translatable("Terms come from the first column. The second is a label, such as “%(label)s”.")
        notes.fact("labels", template, file, label=excerpt(label))
    for number, text in lines.unusual():
        lines.rewrite(number, rows[number][0] if number in rows else text.strip())
    return {number: unquoted(cells[1]) for number, cells in rows.items()}


def unquoted(text: str) -> str:
    quoted = _SPREADSHEET_QUOTES.fullmatch(text)
    return quoted[1].replace('""', '"').strip() if quoted else text


def _cells(text: str) -> list[str]:
    """Split a line into at most three cells. The third is only quoted in messages, so it holds all the rest."""
    cells = [cell.strip() for cell in text.split("\t") if cell.strip()]
    return cells if len(cells) <= 3 else [*cells[:2], " | ".join(cells[2:])]


def _csv_rows(lines: Lines) -> dict[int, list[str]]:
    """Divide a list that was saved as CSV, if each line has two cells and the second repeats itself as labels do."""
    for separator in ";,":
        if len(lines) < _FEWEST_LABELLED_ROWS or not all(separator in text for text in lines.texts.values()):
            continue
        rows = {number: next(csv.reader([text], delimiter=separator)) for number, text in lines.texts.items()}
        # A spreadsheet writes no space after the comma, as a person does inside a term.
        if all(len(cells) == 2 and cells[0].strip() and not cells[1].startswith(" ") for cells in rows.values()):
            labels = {cells[1] for cells in rows.values()}
            if 3 * len(labels) <= 2 * len(rows) and all(not label[:1].isdigit() for label in labels):
                return {number: [cell.strip() for cell in cells] for number, cells in rows.items()}
    return {}


def _check_columns(rows: dict[int, list[str]], line_count: int, file: str, notes: Notes) -> None:
    def add_problem(code: str, template: str, number: int) -> None:
        notes.problem(code, template, file, number, text=excerpt(" | ".join(rows[number])))

    first_number = next(iter(rows))
    wide = [number for number, cells in rows.items() if len(cells) > 2]
    without_letters = [number for number, cells in rows.items() if not any(map(str.isalpha, cells[0]))]
    if len(wide) * 2 > line_count:
        template = translatable(
            "This is a table of three or more columns: “%(text)s”. Keep only the terms, or head their column “term”."
        )
        add_problem("not-a-list", template, wide[0])
    elif len(without_letters) * 2 > len(rows):
        template = translatable(
            "The first column holds no words: “%(text)s”. Keep only the terms, or head their column “term”."
        )
        add_problem("not-a-list", template, without_letters[0])
    else:
        template = translatable("“%(text)s” has three or more columns. Keep the term, and at most a label after it.")
        for number in wide:
            add_problem("columns", template, number)

    if len({cells[0] for cells in rows.values()}) * 2 <= len({cells[1] for cells in rows.values()}):
        template = translatable("The first column repeats itself, as labels do, but is read as the terms: “%(text)s”.")
        notes.warn("swapped-columns", template, file, first_number, text=excerpt(rows[first_number][0]))


def _drop_heading(lines: Lines, rows: dict[int, list[str]], file: str, notes: Notes) -> None:
    number, cells = next(iter(rows.items()))
    top = Headings(number, "\t", list(map(unquoted, cells)))
    is_named = top.names_terms or top.roles[1] in ("label", "score", "frequency")
    is_a_label = sum(other[1] == cells[1] for other in rows.values()) > 1
    if number in dict(lines.first(_LINES_FOR_A_TITLE)) and is_named and not is_a_label:
        warn_of_heading(top, file, notes)
        lines.rewrite(number, "")
        del rows[number]


def _check_lone_cells(lines: Lines, rows: dict[int, list[str]], file: str, notes: Notes) -> None:
    indent = min(len(text) - len(text.lstrip("\t")) for number, text in lines.texts.items() if number in rows)
    lone = [line for line in lines.texts.items() if line[0] not in rows]
    for number, text in lone:
        if text.startswith("\t" * (indent + 1)):
            template = translatable("“%(text)s” stands in the column of labels, with no term before it.")
            notes.problem("no-term", template, file, number, text=excerpt(text))
        elif len(lone) < len(rows):
            template = translatable("“%(text)s” has no label, unlike most lines. It counts as a term: is it a title?")
            notes.warn("no-label", template, file, number, text=excerpt(text))
