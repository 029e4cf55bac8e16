"""xlsx files, in and out. openpyxl is imported on use, since the command line must start fast."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.sheets import MOST_COLUMNS, Converted, Grid
from scoring.sources import LARGEST_FILE, MEBIBYTE, Source
from scoring.tables import Table

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 200_000

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_IN_TITLES = re.compile(r"[\\/*?:\[\]']")
_WIDEST_COLUMN = 60


def is_workbook(source: Source) -> bool:
    return source.data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in source.data


def workbook_grid(source: Source, notes: Notes) -> Grid:
    """The first visible sheet that is not empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            is_too_large = sum(member.file_size for member in archive.infolist()) > LARGEST_FILE
        grids = {} if is_too_large else _grids(source.data)
    except Exception as error:  # openpyxl passes on whatever its XML and zip libraries raise
        template = translatable("The workbook is damaged. Open it in a spreadsheet and save it again, as xlsx or CSV.")
        raise refusal("bad-workbook", template, source.name) from error
    if is_too_large or any(len(grid) > MOST_ROWS for grid in grids.values()):
        template = translatable("The workbook is over the limit of %(rows)s rows, or of %(size)s MiB unpacked.")
        raise refusal("too-large", template, source.name, rows=MOST_ROWS, size=LARGEST_FILE // MEBIBYTE)
    filled = [(title, grid) for title, grid in grids.items() if grid]
    for title, _ in filled[1:]:
        template = translatable("Only the first sheet is read, so “%(title)s” was left out.")
        notes.warn("other-sheet", template, source.name, title=excerpt(title))
    notes.fact("layout", translatable("Read as a workbook. A line is a row of its sheet."), source.name)
    return filled[0][1] if filled else []


def as_workbook(tables: Iterable[Table], choices: Mapping[str, Sequence[str]] | None = None) -> bytes:
    """One sheet for each table. A column whose label is among the `choices` offers them in a list."""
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
                offer = DataValidation("list", formula1=f'"{",".join(words)}"', allow_blank=True)
                offer.add(f"{letter}2:{letter}{len(table.rows) + 2}")
                sheet.data_validations.append(offer)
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
        # Text, even if it starts with “=”, and whatever is typed there later.
        cell.data_type, cell.number_format = "s", "@"
    else:
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = "0.0%" if is_rate else "General"
    return cell


def _grids(data: bytes) -> dict[str, Grid]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it does not know
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return {sheet.title: _grid(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}


def _grid(sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs state them wrongly, and rows would be lost
    grid: Grid = []
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if any(cell.value is not None for cell in cells):
            grid.append((line, [_value(cell) for cell in cells[:MOST_COLUMNS]]))
        if len(grid) > MOST_ROWS:
            break
    return grid


def _value(cell: Any) -> str | Converted:
    value = cell.value
    if cell.data_type == "e" or not isinstance(value, str | int | float | None):
        return Converted(str(value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_\n", "\n")  # Excel's escape for CR
