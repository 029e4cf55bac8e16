"""This module reads a column of scores, with a decimal point or a decimal comma."""

import math
import re
from contextlib import suppress

from scoring.notes import Notes, excerpt, translatable

_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.'’\s])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_NOT_IN_A_NUMBER = re.compile(r"[^-+0-9.,eE]")
_LONGEST_NUMBER = 100


def is_number(cell: str) -> bool:
    return _value(cell) is not None


def read_scores(cells: dict[int, str], file: str, notes: Notes) -> list[float]:
    """Parse cells that are keyed by line number. A cell that is not a finite number is a problem."""
    joined = "".join(cells.values())
    is_mixed = "," in joined and "." in joined
    if not is_mixed and not _NOT_IN_A_NUMBER.search(joined):
        with suppress(ValueError):
            scores = [float(cell.replace(",", ".")) for cell in cells.values()]
            if all(map(math.isfinite, scores)):
                return scores

    sure_marks = {mark for cell in cells.values() if not _is_ambiguous(cell) for mark in re.findall("[.,]", cell)[-1:]}
    scores = []
    for line, cell in cells.items():
        value = _value(cell)
        if not cell.strip():
            notes.problem("bad-score", translatable("This line has no score. Give it one, or remove it."), file, line)
        elif value is None:
            template = translatable("The score “%(text)s” is not a number. Mend it, or name another column of scores.")
            notes.problem("bad-score", template, file, line, text=excerpt(cell))
        elif is_mixed and _is_ambiguous(cell) and sure_marks != set(cell) & set(".,"):
            template = translatable(
                "The scores have both points and commas, so “%(text)s” can be read in two ways. "
                "Write them with no separator of thousands."
            )
            notes.problem("bad-score", template, file, line, text=excerpt(cell))
        scores.append(value or 0.0)
    return scores


def _value(cell: str) -> float | None:
    cell = cell.strip().replace("−", "-")
    if len(cell) > _LONGEST_NUMBER:
        return None
    if not _NUMBER.fullmatch(cell):
        if not (grouped := _GROUPED.fullmatch(cell)):
            return None
        cell = cell.replace(grouped[1], "")
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def _is_ambiguous(cell: str) -> bool:
    """Return whether the cell's mark could be decimal or could group thousands, as in “1,234”."""
    return bool(_GROUPED.fullmatch(cell.strip()) and _NUMBER.fullmatch(cell.strip()))
