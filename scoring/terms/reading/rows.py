"""This module takes the cells of forms and of scores from a table's rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scoring.formats.sheets import Converted, quoted_rows
from scoring.notes import Notes, UnusableInputError, excerpt, translatable
from scoring.reports.tables import undefuse
from scoring.terms.reading.columns import Columns
from scoring.terms.reading.content import Content, cell_text
from scoring.terms.reading.decoration import FENCES
from scoring.terms.reading.headings import top_rows

_Row = tuple[int, Sequence[str]]


class Cells(NamedTuple):
    """The cells of the columns that are read, each keyed by line number."""

    forms: dict[int, str]
    scores: dict[int, str]
    extras: dict[int, str]


def read_cells(content: Content, columns: Columns, notes: Notes) -> Cells:
    file, top, forms_at, score_at = content.file, columns.top, columns.forms, columns.score
    _warn_of_titles(content, columns, notes)
    width, needed = len(top.cells), max(forms_at, score_at or 0) + 1
    heading = top.cells[forms_at] if columns.has_headings else None
    form_cells, score_cells, extras = cells = Cells({}, {}, {})
    extra_at = columns.extra
    for line, row in _rows(content, columns, notes):
        forms = row[forms_at].strip() if needed <= len(row) else ""
        is_usual = forms and forms != heading and len(row) <= width and forms not in FENCES
        if is_usual or _is_candidate(row, line, columns, file, notes):
            form_cells[line] = undefuse(forms)
            if score_at is not None:
                score_cells[line] = row[score_at]
            if extra_at is not None and extra_at < len(row):
                extras[line] = undefuse(row[extra_at].strip())
    return cells


def _is_candidate(row: Sequence[str], line: int, columns: Columns, file: str, notes: Notes) -> bool:
    row, top = [cell.strip() for cell in row], columns.top.cells
    if not any(row):
        return False
    text = excerpt(" | ".join(filter(None, row)))
    if text.startswith(FENCES):
        notes.warn("decoration", translatable("“%(text)s” is not a term, and was left out."), file, line, text=text)
    elif len(row) <= max(columns.forms, columns.score or 0):
        template = translatable("“%(text)s” has only %(count)s of the %(width)s columns. Mend this line, or remove it.")
        notes.problem("short-row", template, file, line, text=text, count=len(row), width=len(top))
    elif any(row[len(top) :]):
        template = translatable(
            "“%(text)s” has more cells than the first row. If a cell holds the separator, put it in double quotes."
        )
        notes.problem("extra-cell", template, file, line, text=text)
    elif columns.has_headings and len(top) > 1 and row[: len(top)] == top:
        notes.warn("heading", translatable("“%(text)s” names the columns, and was left out."), file, line, text=text)
    elif not row[columns.forms]:
        notes.warn("no-form", translatable("“%(text)s” has no form, and was left out."), file, line, text=text)
    else:
        return True
    return False


def _warn_of_titles(content: Content, columns: Columns, notes: Notes) -> None:
    for row in top_rows(content, columns.top.separator):
        if row.line < columns.top.line:
            template = translatable("“%(text)s” stands above the table, and was left out.")
            notes.warn("title-line", template, content.file, row.line, text=excerpt(" ".join(row.cells)))


def _rows(content: Content, columns: Columns, notes: Notes) -> Iterable[_Row]:
    first, separator = columns.top.line + columns.has_headings, columns.top.separator
    if content.grid is not None:
        return _workbook_rows(content, first, columns, notes)
    lines = content.lines[first - 1 :]
    # Extractors write their tabs without quoting, so there a stray quote is part of a term.
    if any('"' in line for line in lines) and (separator != "\t" or _is_quoted_between_tabs(lines)):
        return _quoted_rows(lines, first, separator, content.file)
    return enumerate((line.split(separator) for line in lines), first)


def _is_quoted_between_tabs(lines: list[str]) -> bool:
    """Return whether the lines parse as quoted TSV. A tab inside a cell means that two stray quotes enclose it."""
    try:
        return not any("\t" in "".join(row) for _, row in quoted_rows(lines, 1, "\t", "", skips_spaces=True))
    except UnusableInputError:
        return False


def _quoted_rows(lines: list[str], first: int, separator: str, file: str) -> Iterator[_Row]:
    for line, row in quoted_rows(lines, first, separator, file, skips_spaces=True):
        yield line, [cell.replace("\n", " ").replace("\t", " ") for cell in row]


def _workbook_rows(content: Content, first: int, columns: Columns, notes: Notes) -> Iterator[_Row]:
    """Yield a workbook's rows. A cell that became a date is a problem only in the columns that are read."""

    def text(cell: str | Converted, at: int, line: int) -> str:
        if at == columns.score and isinstance(cell, Converted) and cell.value:
            return cell.value
        is_read = at in (columns.forms, columns.score, columns.extra)
        return cell_text(cell, content.file, line, notes) if is_read else str(cell)

    width = len(columns.top.cells)
    for line, cells in content.grid or ():
        if line >= first:
            yield line, [text(cell, at, line) for at, cell in enumerate([*cells, *[""] * width][:width])]
