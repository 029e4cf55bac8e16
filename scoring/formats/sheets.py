"""This module reads rows with named columns from CSV, TSV, JSON Lines or xlsx."""

import csv
import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from scoring.notes import Allowance, Note, Notes, excerpt, refusal, translatable
from scoring.reports.tables import SPREADSHEET_ERROR, undefuse

_SEPARATORS = {
    "\t": translatable("Read as a table with tabs between its columns."),
    ";": translatable("Read as a table with semicolons between its columns."),
    ",": translatable("Read as a table with commas between its columns."),
}
MOST_TITLE_LINES = 10
MOST_ROWS = 200_000
MOST_COLUMNS = 100
MOST_CELLS = 2_000_000

ColumnNamer = Callable[[str], str | None]
"""Such a function returns the name of the column that a heading stands for, or None for an unknown heading."""
CellWriter = Callable[[str, object], str]
"""Such a function returns the cell for a key and its value in JSON Lines."""


@dataclass(frozen=True)
class Converted:
    """A cell that a spreadsheet turned into a date, a percentage, an error or the like. What was typed is lost."""

    shown: str
    value: str | None = None
    """This is the number or the truth value that the cell holds, if any. It serves where no text is expected."""
    is_formula: bool = False

    def __str__(self) -> str:
        return self.shown

    def problem(self, file: str, line: int) -> Note:
        template = translatable(
            "The spreadsheet turned a cell of this row into “%(text)s”. Format the cell as text, and retype it."
        )
        if self.is_formula:
            template = translatable(
                "The formula “%(text)s” was saved without its result. "
                "Open the workbook in a spreadsheet and save it again or, if this is text, format the cell as text."
            )
        return Note("converted-cell", template, {"text": excerpt(self.shown)}, file, line)


GridRow = tuple[int, list[str | Converted]]
Grid = list[GridRow]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    rows: list[Row]


def as_grid(rows: Iterable[GridRow], file: str) -> Grid:
    """Collect the rows, dropping empty rows and trailing empty cells. Refuse the table as soon as it passes a limit."""
    row_limit = row_allowance(file)
    cell_limit = Allowance(MOST_CELLS, translatable("The table has more than the limit of %(limit)s cells."), file)
    grid: Grid = []
    for line, cells in rows:
        if not any(cells):
            continue
        width = len(cells) - next(index for index, cell in enumerate(reversed(cells)) if cell)
        if width > MOST_COLUMNS:
            template = translatable("This row has more than the limit of %(limit)s columns.")
            raise refusal("limit", template, file, line, limit=MOST_COLUMNS)
        row_limit.spend(1, line)
        cell_limit.spend(width, line)
        grid.append((line, cells[:width]))
    return grid


def row_allowance(file: str) -> Allowance:
    return Allowance(MOST_ROWS, translatable("The file has more than the limit of %(limit)s rows or items."), file)


def json_cell(key: str, value: object) -> str:
    if key == "labels" and isinstance(value, list):
        return " + ".join(map(str, value))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def text_grid(
    lines: list[str], file: str, column_of: ColumnNamer, notes: Notes, cell_of: CellWriter = json_cell
) -> Grid | None:
    """Split JSON Lines or a delimited table into cells. Return None if no line near the top has a known heading."""
    top = list(islice(((index, line) for index, line in enumerate(lines) if line.strip()), MOST_TITLE_LINES))
    if top and "".join(line.strip() for _, line in top[:2]).startswith(("{", "[{")):
        notes.fact("layout", translatable("Read as JSON Lines."), file)
        keys: dict[str, None] = {}
        rows = as_grid(_json_rows(lines, keys, file, cell_of), file)
        return [(top[0][0] + 1, [*keys]), *rows]
    candidates = [
        (sum(bool(column_of(cell.strip(' "'))) for cell in line.split(separator)[:MOST_COLUMNS]), -index, separator)
        for index, line in top
        for separator in _SEPARATORS
    ]
    known, negated_start, separator = max(candidates, default=(0, 0, ""), key=lambda each: each[:2])
    if not known:
        return None
    notes.fact("layout", _SEPARATORS[separator], file)
    titles: Grid = [(index + 1, [line]) for index, line in top if index < -negated_start]
    return titles + as_grid(_separated_rows(lines, -negated_start, separator, file), file)


def name_columns(
    grid: Grid, file: str, column_of: ColumnNamer, text_columns: Collection[str], notes: Notes
) -> Sheet | None:
    """Key each row's cells by column name. Return None if no row near the top has a known heading."""
    filled = [(line, cells) for line, cells in grid if any(str(cell).strip() for cell in cells)]
    known = [sum(bool(column_of(str(cell))) for cell in cells) for _, cells in filled[:MOST_TITLE_LINES]]
    if not any(known):
        return None
    start = known.index(max(known))
    for line, cells in filled[:start]:
        template = translatable("“%(text)s” stands above the headings, and was left out.")
        notes.warn("title-line", template, file, line, text=excerpt(" ".join(map(str, cells))))
    heading_line, headings = filled[start][0], [str(cell).strip() for cell in filled[start][1]]
    columns = [column_of(heading) for heading in headings]
    for index, (heading, column) in enumerate(zip(headings, columns, strict=True)):
        if column and column in columns[:index]:
            template = translatable("Two columns stand for “%(column)s”. Keep one.")
            notes.problem("repeated-column", template, file, heading_line, column=column)
        elif heading and not column:
            template = translatable("The column “%(heading)s” is not known, and was left out.")
            notes.warn("unknown-column", template, file, heading_line, heading=excerpt(heading))
        elif not heading and any(cells[index : index + 1] not in ([], [""]) for _, cells in filled[start:]):
            template = translatable("Column %(number)s has no heading, and was left out.")
            notes.warn("unknown-column", template, file, heading_line, number=index + 1)
    rows = [_row(line, cells, columns, text_columns, file, notes) for line, cells in filled[start + 1 :]]
    return Sheet(file, [column for column in columns if column], rows)


def _row(
    line: int,
    cells: list[str | Converted],
    columns: list[str | None],
    text_columns: Collection[str],
    file: str,
    notes: Notes,
) -> Row:
    named = dict.fromkeys(filter(None, columns), "")
    for column, cell in zip(columns, cells, strict=False):
        if column and isinstance(cell, str):
            named[column] = cell.strip()
        elif column and isinstance(cell, Converted):
            if cell.value is None or column in text_columns:
                notes.add_problem(cell.problem(file, line))
            named[column] = cell.value or cell.shown
    for text in filter(str.strip, map(str, cells[len(columns) :])):
        template = translatable(
            "“%(text)s” is under no heading. If it belongs to the cell before it, put that cell in double quotes."
        )
        notes.problem("extra-cell", template, file, line, text=excerpt(text))
    return Row(line, named)


def quoted_rows(
    lines: list[str], first_line: int, separator: str, file: str, *, skips_spaces: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yield each CSV row with the number of the line on which it starts."""
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=skips_spaces, strict=True
    )
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        template = translatable(
            "A cell that starts with a double quote must end with one, and double those inside it. Check this row."
        )
        raise refusal("bad-quotes", template, file, line) from error


def _separated_rows(lines: list[str], start: int, separator: str, file: str) -> Iterator[GridRow]:
    for line, cells in quoted_rows(lines[start:], start + 1, separator, file):
        yield line, [Converted(cell) if SPREADSHEET_ERROR.fullmatch(cell) else undefuse(cell) for cell in cells]


def _json_rows(lines: list[str], keys: dict[str, None], file: str, cell_of: CellWriter) -> Iterator[GridRow]:
    """Yield a row for each JSON line. New keys are added to `keys`, whose order is that of the cells."""
    notes = Notes()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if (cells := _json_cells(line, cell_of)) is None:
            template = translatable("“%(text)s” is not a JSON object. JSON Lines has one whole object on each line.")
            notes.problem("bad-json", template, file, number, text=excerpt(line))
            continue
        keys.update(dict.fromkeys(cells))
        if len(keys) > MOST_COLUMNS:
            template = translatable(
                "The objects have over %(limit)s different keys. Give each the same ones, such as “id”."
            )
            raise refusal("bad-json", template, file, limit=MOST_COLUMNS)
        yield number, [cells.get(key, "") for key in keys]
    notes.stop_at_problems()


def _json_cells(line: str, cell_of: CellWriter) -> dict[str, str] | None:
    try:
        parsed = json.loads(line)
        return {key: cell_of(key, value) for key, value in parsed.items()} if isinstance(parsed, dict) else None
    except (ValueError, RecursionError):
        return None
