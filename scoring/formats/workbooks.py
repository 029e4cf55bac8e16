"""This module reads and writes xlsx files. It imports openpyxl on use, since the command line must start fast."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from scoring.formats.sheets import Converted, Grid, GridRow, as_grid
from scoring.formats.text import LONGEST_LINE, TOO_LONG
from scoring.notes import Allowance, Notes, UnusableInputError, excerpt, refusal, translatable
from scoring.reports.tables import SPREADSHEET_ERROR, Table
from scoring.sources import LARGEST_FILE, Source

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_PLACES = 20_000_000
"""Empty cells count too: a few bytes can name a distant cell, and openpyxl walks all the way to it."""

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_TITLES = re.compile(r"[\\/*?:\[\]']")
_PLAIN_FORMATS = ("general", "@", "0")
_WIDEST_COLUMN = 60
_LEAST_PLACES_IN_A_ROW = 15


def is_workbook(source: Source) -> bool:
    return source.data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in source.data


def workbook_grid(source: Source, notes: Notes) -> Grid:
    """Return the cells of the first visible sheet that is not empty."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not know
            grid, other_titles = _first_grid(source)
    except (UnusableInputError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip libraries raise
        raise _damaged(source) from error
    for title in other_titles:
        template = translatable("Only the first sheet is read, so “%(title)s” was left out.")
        notes.warn("other-sheet", template, source.name, title=excerpt(title))
    notes.fact("layout", translatable("Read as a workbook. A line is a row of its sheet."), source.name)
    return grid


def as_workbook(tables: Iterable[Table], choices: Mapping[str, Sequence[str]] | None = None) -> bytes:
    """Write one sheet for each table. A column whose label is in `choices` offers them in a drop-down list."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    for table in tables:
        sheet = workbook.create_sheet(_NOT_IN_TITLES.sub(" ", _NOT_IN_XML.sub(" ", table.caption))[:28])
        sheet.freeze_panes = "A2"
        for index, column in enumerate(table.columns):
            letter = get_column_letter(index + 1)
            longest = max((len(row[index]) for row in table.rows if isinstance(row[index], str)), default=0)  # type: ignore[arg-type]
            sheet.column_dimensions[letter].width = min(max(longest, len(column.label), 10) + 3, _WIDEST_COLUMN)
            if words := (choices or {}).get(column.label):
                drop_down = DataValidation("list", formula1=f'"{",".join(words)}"', allow_blank=True)
                drop_down.add(f"{letter}2:{letter}{len(table.rows) + 2}")
                sheet.data_validations.append(drop_down)
        headings = [_cell(sheet, column.label, is_rate=False) for column in table.columns]
        for heading in headings:
            heading.font = Font(bold=True)
        sheet.append(headings)
        for row in table.rows:
            sheet.append([_cell(sheet, value, each.is_rate) for value, each in zip(row, table.columns, strict=True)])
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _cell(sheet: Any, value: str | float | None, is_rate: bool) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
        # The cell stays text even if it starts with “=”, and so does whatever is typed there later.
        cell.data_type, cell.number_format = "s", "@"
    else:
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = "0.0%" if is_rate else "General"
    return cell


def _damaged(source: Source) -> Exception:
    template = translatable("The workbook is damaged. Open it in a spreadsheet and save it again, as xlsx or CSV.")
    return refusal("bad-workbook", template, source.name)


def _first_grid(source: Source) -> tuple[Grid, list[str]]:
    """Return the cells of the first non-empty visible sheet, and the titles of the later non-empty ones."""
    from openpyxl import load_workbook

    from scoring.formats.workbook_parts import LimitedBuffer, checked_copy

    try:
        copy, has_formulas = checked_copy(source)
    except UnusableInputError as error:
        if error.problems[0].code == "bad-archive":  # whoever saved it does not know that it is a zip
            raise _damaged(source) from error
        raise
    # openpyxl gives either the formulas or their results, and a formula with no result looks like an empty cell.
    workbook = load_workbook(LimitedBuffer(copy), read_only=True, data_only=True, keep_links=False)
    formulas = load_workbook(LimitedBuffer(copy), read_only=True, keep_links=False) if has_formulas else None
    sheets = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
    rows = _Rows(source.name, formulas)
    grid = next(filter(None, (as_grid(rows.of(sheet), source.name) for sheet in sheets)), [])
    return grid, [sheet.title for sheet in sheets if any(rows.of(sheet))]


class _Rows:
    def __init__(self, file: str, formulas: Any) -> None:
        self._file, self._formulas = file, formulas
        template = translatable(
            "The sheets span more than the limit of %(limit)s cells, with the empty ones. Save the table as CSV."
        )
        self._places = Allowance(MOST_PLACES, template, file)
        # Any number of cells can share one text.
        template = translatable("The cells hold more than the limit of %(limit)s characters.")
        self._characters = Allowance(LARGEST_FILE, template, file)

    def of(self, sheet: Any) -> Iterator[GridRow]:
        """Yield the sheet's non-empty rows."""
        formula_rows = _all_rows(self._formulas[sheet.title]) if self._formulas else repeat(())
        for line, (cells, formula_cells) in enumerate(zip(_all_rows(sheet), formula_rows, strict=False), 1):
            self._places.spend(max(len(cells), _LEAST_PLACES_IN_A_ROW))
            values = ["" if cell.value is None else _value(cell) for cell in cells]
            for index, formula in enumerate(formula_cells):
                # A result that is an empty text has the type “str”.
                if formula.data_type == "f" and cells[index].value is None and cells[index].data_type != "str":
                    values[index] = Converted(str(getattr(formula.value, "text", formula.value)), is_formula=True)
            if not any(values):
                continue
            length = sum(len(str(value)) for value in filter(None, values))
            if length > LONGEST_LINE:
                raise refusal("long-line", TOO_LONG, self._file, line, limit=LONGEST_LINE)
            self._characters.spend(length, line)
            yield line, values


def _all_rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state them wrongly, and rows would be lost
    return sheet.iter_rows()


def _value(cell: Any) -> str | Converted:
    value = cell.value
    if cell.data_type == "e" or not isinstance(value, str | int | float):
        return Converted(str(value))
    if isinstance(value, str):
        is_error = SPREADSHEET_ERROR.fullmatch(value) and cell.number_format != "@"
        return Converted(value) if is_error else value.replace("_x000D_\n", "\n")  # Excel's escape for CR
    if isinstance(value, bool):
        return Converted(str(value).upper(), str(value))
    number = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if cell.number_format.lower() in _PLAIN_FORMATS:
        return number
    return Converted(f"{value * 100:g}%" if "%" in cell.number_format else number, number)
