"""This module reads a column of scores, with a decimal point or a decimal comma."""

import math
import re
from contextlib import suppress

from scoring.notes import Notes, excerpt, translatable

_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_NOT_IN_A_NUMBER = re.compile(r"[^-+0-9.,eE]")
_PERCENT = re.compile(r"\s?%$")
_LONGEST_NUMBER = 100


def is_number(cell: str) -> bool:
    return _value(cell) is not None


def read_scores(cells: dict[int, str], file: str, notes: Notes) -> list[float]:
    """Parse cells that are keyed by line number. A cell that is not a finite number is a problem."""
    joined = "".join(cells.values())
    is_plain = not _NOT_IN_A_NUMBER.search(joined) and not ("," in joined and "." in joined)
    # One mark that is surely decimal settles them all, and float() is many times faster than the patterns.
    if is_plain and not (_has_mark(joined) and all(map(_is_ambiguous, filter(_has_mark, cells.values())))):
        with suppress(ValueError):
            scores = [float(cell.replace(",", ".")) for cell in cells.values()]
            if all(map(math.isfinite, scores)):
                return scores

    values = {line: _value(cell) for line, cell in cells.items()}
    for line, cell in cells.items():
        if not cell.strip():
            notes.problem("bad-score", translatable("This line has no score. Give it one, or remove it."), file, line)
        elif values[line] is None:
            template = translatable("The score “%(text)s” is not a number. Mend it, or name another column of scores.")
            notes.problem("bad-score", template, file, line, text=excerpt(cell))
    if first := next((line for line, cell in cells.items() if "%" in cell and values[line]), None):
        template = translatable(
            "Percentages were read as fractions, so “%(text)s” is %(value)s. Write a threshold in the same way."
        )
        notes.warn("percentage", template, file, first, text=excerpt(cells[first].strip()), value=f"{values[first]:g}")
    return _with_thousands({line: value or 0.0 for line, value in values.items()}, cells, file, notes)


def _with_thousands(values: dict[int, float], cells: dict[int, str], file: str, notes: Notes) -> list[float]:
    """Settle the scores such as “1,234”, by the other cells' marks, the order of the lines, or whole numbers nearby."""
    marked = {line: cell.strip() for line, cell in cells.items() if _has_mark(cell)}
    ambiguous = {line: cell for line, cell in marked.items() if _is_ambiguous(cell)}
    as_decimals = list(values.values())
    if not ambiguous:
        return as_decimals
    as_thousands = [float(re.sub("[.,]", "", cells[line])) if line in ambiguous else values[line] for line in values]
    marks = {cell[-4] for cell in ambiguous.values()}
    sure_marks = {_decimal_mark(cell) for line, cell in marked.items() if line not in ambiguous}
    is_grouped = any(_GROUPED.fullmatch(cell) for line, cell in marked.items() if line not in ambiguous)

    if len(marks) == 1 and sure_marks == marks:
        return as_decimals
    if len(marks) == len(sure_marks) == 1 and is_grouped:
        return as_thousands
    if len(marks | sure_marks) > 1:
        template = translatable(
            "The scores have both points and commas, so “%(text)s” can be read in two ways. "
            "Write them with no separator of thousands."
        )
        for line, cell in ambiguous.items():
            if sure_marks != {cell[-4]}:
                notes.problem("bad-score", template, file, line, text=excerpt(cell))
        return as_decimals

    has_whole_numbers, falls = len(ambiguous) < len(cells), as_decimals == sorted(as_decimals, reverse=True)
    is_ordered_by_thousands = _is_sorted(as_thousands) and not _is_sorted(as_decimals)
    scores = as_thousands if is_ordered_by_thousands or (has_whole_numbers and not falls) else as_decimals
    if has_whole_numbers or marks == {","}:
        template = translatable(
            "The mark in “%(text)s” may be a decimal one or a separator of thousands. It was read as %(value)s. "
            "If that is wrong, write the scores another way."
        )
        line, cell = next(iter(ambiguous.items()))
        value = f"{scores[list(cells).index(line)]:g}"
        notes.warn("ambiguous-score", template, file, line, text=excerpt(cell), value=value)
    return scores


def _has_mark(cell: str) -> bool:
    return "." in cell or "," in cell


def _decimal_mark(cell: str) -> str:
    """Return the decimal mark that a number shows or, like “1,234,567”, implies."""
    last = max(".,", key=cell.rfind)
    return last if cell.count(last) == 1 else ".,".replace(last, "")


def _is_sorted(scores: list[float]) -> bool:
    return sorted(scores) in (scores, scores[::-1])


def _value(cell: str) -> float | None:
    cell = cell.strip().replace("−", "-")
    if len(cell) > _LONGEST_NUMBER:
        return None
    cell = _PERCENT.sub("e-2", cell)
    if not _NUMBER.fullmatch(cell):
        if not (grouped := _GROUPED.fullmatch(cell)):
            return None
        cell = cell.replace(grouped[1], "")
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def _is_ambiguous(cell: str) -> bool:
    """Return whether the cell's mark could be decimal or could group thousands, as in “1,234”."""
    return bool(_GROUPED.fullmatch(cell.strip()) and _NUMBER.fullmatch(cell.strip()))
