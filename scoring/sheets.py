"""Rows with named columns, from CSV, TSV, JSON Lines or xlsx."""

import csv
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.tables import undefuse

_SEPARATORS = {
    "\t": translatable("Read as a table with tabs between its columns."),
    ";": translatable("Read as a table with semicolons between its columns."),
    ",": translatable("Read as a table with commas between its columns."),
}
_MOST_TITLE_LINES = 10
MOST_COLUMNS = 100

ColumnNamer = Callable[[str], str | None]
"""Gives the name of the column that a heading stands for, or None for a heading that it does not know."""


@dataclass(frozen=True)
class Converted:
    """A cell that a spreadsheet turned into a date or an error, so that what was typed is lost."""

    shown: str


Grid = list[tuple[int, list[str | Converted]]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    rows: list[Row]


def text_grid(lines: list[str], file: str, column_of: ColumnNamer, notes: Notes) -> Grid | None:
    """None if no line near the top has a known heading."""
    filled = [(index, line) for index, line in enumerate(lines) if line.strip()]
    if filled and filled[0][1].lstrip().startswith("{"):
        notes.fact("layout", translatable("Read as JSON Lines."), file)
        return _json_grid(filled, file)
    candidates = [
        (sum(bool(column_of(cell.strip(' "'))) for cell in line.split(separator)), -index, separator)
        for index, line in filled[:_MOST_TITLE_LINES]
        for separator in _SEPARATORS
    ]
    known, negated_start, separator = max(candidates, default=(0, 0, ""), key=lambda each: each[:2])
    if not known:
        return None
    notes.fact("layout", _SEPARATORS[separator], file)
    titles: Grid = [(index + 1, [line]) for index, line in filled[:_MOST_TITLE_LINES] if index < -negated_start]
    return titles + _separated_grid(lines, -negated_start, separator, file)


def name_columns(grid: Grid, file: str, column_of: ColumnNamer, notes: Notes) -> Sheet | None:
    """None if no row near the top has a known heading."""
    filled = [
        (line, cells) for line, cells in grid if any(isinstance(each, Converted) or each.strip() for each in cells)
    ]
    known = [sum(bool(column_of(str(cell))) for cell in cells) for _, cells in filled[:_MOST_TITLE_LINES]]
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
    rows = [_row(line, cells, headings, columns, file, notes) for line, cells in filled[start + 1 :]]
    return Sheet(file, [column for column in columns if column], rows)


def _row(
    line: int, cells: list[str | Converted], headings: list[str], columns: list[str | None], file: str, notes: Notes
) -> Row:
    named = dict.fromkeys(filter(None, columns), "")
    for index, cell in enumerate(cells):
        column = columns[index] if index < len(columns) else None
        if column and isinstance(cell, Converted):
            template = translatable(
                "The spreadsheet turned this row’s %(column)s into “%(text)s”. Format the cell as text, and retype it."
            )
            notes.problem("converted-cell", template, file, line, column=column, text=excerpt(cell.shown))
        elif column:
            named[column] = str(cell).strip()
        elif str(cell).strip() and not (index < len(headings) and headings[index]):
            template = translatable(
                "“%(text)s” is under no heading. If it belongs to the cell before it, put that cell in double quotes."
            )
            notes.problem("extra-cell", template, file, line, text=excerpt(str(cell)))
    return Row(line, named)


def _separated_grid(lines: list[str], start: int, separator: str, file: str) -> Grid:
    reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=separator, strict=True)
    grid: Grid = []
    line = start + 1
    try:
        for cells in reader:
            grid.append((line, list(map(undefuse, cells))))
            line = start + reader.line_num + 1
    except csv.Error as error:
        template = translatable(
            "A cell that starts with a double quote must end with one, and double those inside it. Check this row."
        )
        raise refusal("bad-quotes", template, file, line) from error
    return grid


def _json_grid(filled: list[tuple[int, str]], file: str) -> Grid:
    objects = list(_json_objects(filled, file))
    keys = list(dict.fromkeys(key for _, each in objects for key in each))
    if len(keys) > MOST_COLUMNS:
        template = translatable(
            "The objects have over %(limit)s different keys. Give each the same ones, such as “id”."
        )
        raise refusal("bad-json", template, file, limit=MOST_COLUMNS)
    rows: Grid = [(line, [_json_cell(key, each.get(key)) for key in keys]) for line, each in objects]
    return [(objects[0][0], [*keys]), *rows]


def _json_objects(filled: list[tuple[int, str]], file: str) -> Iterator[tuple[int, dict[str, object]]]:
    notes = Notes()
    for index, line in filled:
        try:
            parsed = json.loads(line)
        except (ValueError, RecursionError):
            parsed = None
        if isinstance(parsed, dict):
            yield index + 1, parsed
        else:
            template = translatable("“%(text)s” is not a JSON object. JSON Lines has one whole object on each line.")
            notes.problem("bad-json", template, file, index + 1, text=excerpt(line))
    notes.stop_at_problems()


def _json_cell(key: str, value: object) -> str:
    if key == "labels" and isinstance(value, list):
        return " + ".join(map(str, value))
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
