"""A table that can be written as text, CSV, LaTeX or HTML. Each format escapes the text that people supplied."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from scoring.kinds.contract import Metric
from scoring.notes import translatable

Cell = str | float | None

# A spreadsheet that expects another separator, as French and Portuguese ones do, starts cells inside ours.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
# Apostrophes count, so that a text that starts with one comes back from undefuse() as it was.
_FORMULA = r"""(?='*[ "]*[-=+@])"""
_LIVE_FORMULA, _DEFUSED_FORMULA = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")
# This matches controls, line breaks and text-direction marks. Joiners stay, since some scripts need them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]+")
_LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be read as its arguments
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        # pdfLaTeX stops at these. French puts the thin spaces before its punctuation.
        **dict.fromkeys("\u2009\u202f", r"\,"),
        "−": r"\ensuremath{-}",
        "≤": r"\ensuremath{\leq}",
        "≥": r"\ensuremath{\geq}",
    }
)
_LATEX_LIGATURE = re.compile(r"([-,'])(?=\1)")


class Column(NamedTuple):
    label: str
    is_number: bool = False
    is_rate: bool = False
    is_probability: bool = False
    decimals: int | None = None

    def shown(self, cell: Cell, mark: str = ".") -> str:
        is_p = self.is_probability
        text = show_probability(cell) if is_p and isinstance(cell, float) else show(cell, self.is_rate, self.decimals)
        return text if isinstance(cell, str) else text.replace(".", mark)

    @classmethod
    def of(cls, metric: Metric, label: str) -> "Column":
        return cls(label, is_number=True, is_rate=metric.is_rate, decimals=metric.decimals)


class Table(NamedTuple):
    caption: str
    columns: list[Column]
    rows: list[list[Cell]]
    method: str = ""
    """This note on the method is added to the LaTeX caption, since a table in a paper must stand alone."""

    def as_data(self) -> list[dict[str, Cell]]:
        """Return the rows for a JSON report. The keys are the columns' labels in snake case."""
        keys = [column.label.lower().replace(" ", "_") for column in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

    def as_csv(self, separator: str = ",") -> str:
        """Return the table as CSV. Rates stay unrounded and from 0 to 1, as in the JSON report."""
        output = io.StringIO()
        rows: list[list[Cell]] = [[column.label for column in self.columns], *self.rows]
        csv.writer(output, delimiter=separator, lineterminator="\n").writerows(
            [_defuse(cell) for cell in row] for row in rows
        )
        return output.getvalue()

    def as_text(self) -> str:
        rows = self._formatted_rows()
        widths = [max(len(row[index]) for row in rows) for index in range(len(self.columns))]
        rows.insert(1, ["-" * width for width in widths])
        lines = [
            "  ".join(
                cell.rjust(width) if column.is_number else cell.ljust(width)
                for cell, width, column in zip(row, widths, self.columns, strict=True)
            ).rstrip()
            for row in rows
        ]
        return "\n".join([plain_line(self.caption), "", *lines, ""])

    def as_latex(self, translate: Callable[[str], str] = str) -> str:
        shown = self._formatted_rows(decimal_mark(translate))
        header, *rows = (" & ".join(map(_as_latex, row)) + r" \\" for row in shown)
        alignment = "".join("r" if column.is_number else "l" for column in self.columns)
        caption = f"{self.caption}. {self.method}" if self.method else self.caption
        lines = [
            r"% Needs \usepackage{booktabs,adjustbox} and, with pdfLaTeX, \usepackage[T1]{fontenc}.",
            "% Other scripts than the Latin one need LuaLaTeX or XeLaTeX, and a font that has them.",
            r"\begin{table}",
            r"\centering\small",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            rf"\caption{{{_as_latex(caption)}}}",
            r"\end{table}",
        ]
        return "\n".join([*lines, ""])

    def as_html(self) -> str:
        import html

        def row_of(tag: str, cells: list[str]) -> str:
            starts = [f'<{tag} class="number">' if column.is_number else f"<{tag}>" for column in self.columns]
            return "".join(f"{start}{html.escape(cell)}</{tag}>" for start, cell in zip(starts, cells, strict=True))

        header, *rows = self._formatted_rows()
        body = "\n".join(f"<tr>{row_of('td', row)}</tr>" for row in rows)
        return (
            f"<table>\n<caption>{html.escape(self.caption)}</caption>\n"
            f"<thead><tr>{row_of('th', header)}</tr></thead>\n<tbody>\n{body}\n</tbody>\n</table>\n"
        )

    def _formatted_rows(self, mark: str = ".") -> list[list[str]]:
        header = [f"{column.label} (%)" if column.is_rate else column.label for column in self.columns]
        rows = [[column.shown(cell, mark) for cell, column in zip(row, self.columns, strict=True)] for row in self.rows]
        return [list(map(plain_line, row)) for row in (header, *rows)]


def show(cell: Cell, is_rate: bool, decimals: int | None = None) -> str:
    """Format a cell. A rate is a percentage, by default with one decimal. Other numbers have up to four by default."""
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell
    if is_rate:
        return f"{cell * 100:.{1 if decimals is None else decimals}f}"
    return f"{cell:.4f}".rstrip("0").rstrip(".") if decimals is None else f"{cell:.{decimals}f}"


def decimal_mark(translate: Callable[[str], str]) -> str:
    """Return the language's decimal mark, which is read from its translation of “0.5”."""
    return translate(translatable("0.5"))[1]


def show_probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def plain_line(text: str) -> str:
    return _INVISIBLE.sub(" ", text)


def undefuse(cell: str) -> str:
    return _DEFUSED_FORMULA.sub("", cell) if "'" in cell else cell


def _defuse(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    # The writer may leave a carriage return unquoted, and it would end the row.
    return _LIVE_FORMULA.sub("'", cell.replace("\r\n", "\n").replace("\r", "\n"))


def _as_latex(text: str) -> str:
    escaped = unicodedata.normalize("NFC", plain_line(text)).translate(_LATEX_ESCAPES)
    return _LATEX_LIGATURE.sub(r"\1{}", escaped)
