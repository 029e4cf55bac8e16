"""The content of a file before its layout is known: lines of text, or a workbook's rows."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scoring.formats.sheets import Converted, Grid
from scoring.formats.text import DETECT, read_text
from scoring.formats.workbooks import is_workbook, workbook_grid
from scoring.formats.zips import unpack
from scoring.notes import Notes, excerpt, translatable
from scoring.sources import Source
from scoring.terms.reading.lines import Line
from scoring.terms.reading.markdown import with_tabs
from scoring.terms.rules import APOSTROPHE_LOOK_ALIKES, LIGATURES

# TermoStat's own heading, in Latin-1. It settles the encoding, so there is no guess to warn of.
_WESTERN_HEADING = "Spécificité".encode("latin-1")
_LOOK_ALIKE = re.compile(rf"[{LIGATURES}{APOSTROPHE_LOOK_ALIKES}](?:(?<=[{LIGATURES}])|(?<=\w.)(?=\w))")


class Content(NamedTuple):
    file: str
    lines: list[str]
    grid: Grid | None = None
    heading_lines: Sequence[int] = ()
    """These lines head a Markdown table, so they hold no term."""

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
        grid = workbook_grid(source, notes)
        _warn_of_look_alikes(((number, " ".join(map(str, cells))) for number, cells in grid), source.name, notes)
        return Content(source.name, [], grid)
    text, _ = read_text(source, notes, encoding, is_western_expected=_WESTERN_HEADING in source.data[:1000])
    lines = text.split("\n")
    if any(character in text for character in LIGATURES + APOSTROPHE_LOOK_ALIKES):
        _warn_of_look_alikes(enumerate(lines, 1), source.name, notes)
    lines, heading_lines = with_tabs(lines) if "|" in text else (lines, [])
    return Content(source.name, lines, heading_lines=heading_lines)


def _warn_of_look_alikes(lines: Iterable[Line], file: str, notes: Notes) -> None:
    template = translatable(
        "“%(text)s” holds “%(sign)s”, a ligature or a look-alike of the apostrophe. Only the loose rule ignores that."
    )
    for number, text in lines:
        if found := _LOOK_ALIKE.search(text):
            notes.warn("look-alike", template, file, number, text=excerpt(text), sign=found[0])


def cell_text(cell: str | Converted, file: str, line: int, notes: Notes) -> str:
    if isinstance(cell, Converted):
        notes.add_problem(cell.problem(file, line))
    return " ".join(str(cell).split())
