"""The content of a file before its layout is known: lines of text, or a workbook's rows."""

from collections.abc import Iterable
from typing import NamedTuple

from scoring.formats.sheets import Converted, Grid
from scoring.formats.text import DETECT, read_text
from scoring.formats.workbooks import is_workbook, workbook_grid
from scoring.formats.zips import unpack
from scoring.notes import Notes, excerpt, translatable
from scoring.sources import Source
from scoring.terms.reading.lines import Line

# TermoStat's own heading, in Latin-1. It settles the encoding, so there is no guess to warn of.
_WESTERN_HEADING = "Spécificité".encode("latin-1")


class Content(NamedTuple):
    file: str
    lines: list[str]
    grid: Grid | None = None

    def size(self) -> tuple[int, int]:
        """Return the number of non-empty lines or rows, and the number of their characters."""
        if self.grid is None:
            return len(self.lines) - self.lines.count(""), sum(map(len, self.lines))
        return len(self.grid), sum(len(str(cell)) for _, cells in self.grid for cell in cells)

    def as_list(self, notes: Notes) -> Iterable[Line]:
        """Return numbered lines. A workbook's row becomes a line with tabs between its cells."""
        if self.grid is None:
            return enumerate(self.lines, 1)
        return [
            (number, "\t".join(cell_text(cell, self.file, number, notes) for cell in cells))
            for number, cells in self.grid
        ]


def read_content(source: Source, notes: Notes, encoding: str = DETECT) -> Content:
    source = unpack(source, notes)
    if is_workbook(source):
        return Content(source.name, [], workbook_grid(source, notes))
    text, _ = read_text(source, notes, encoding, is_western_expected=_WESTERN_HEADING in source.data[:1000])
    return Content(source.name, text.split("\n"))


def cell_text(cell: str | Converted, file: str, line: int, notes: Notes) -> str:
    if isinstance(cell, Converted):
        template = translatable(
            "The spreadsheet turned a cell of this row into “%(text)s”. Format the cell as text, and retype it."
        )
        notes.problem("converted-cell", template, file, line, text=excerpt(cell.shown))
        return cell.shown
    return " ".join(cell.split())
