"""Warnings about lines that probably hold more than a term. Such lines are still scored as they stand."""

import re

from scoring.notes import Notes, excerpt, translatable
from scoring.terms.reading.lines import Line, Lines

HEADING = re.compile(r"(?:candidate? )?(?:term(?:e|o|ine|ini)?s?|términos?|candidate?s?|candidatos?)", re.IGNORECASE)

_SAMPLE_SIZE = 200
_FEWEST_FOR_A_PATTERN = 3
_ODD_START = re.compile(r"^(?:[^\w\s]|\d+\s*[-–.:)]|[a-zA-Z][.)]\s)")
_ODD_END = re.compile(r"(?:[.,;)]|\s[\d.,%]+)$|\s[-–—=]\s|:\s")
_ODD_LINE = re.compile(r"^[^\w\s]\s|^\"[^\"]*$|[:!?,;]$|\S:\s|___|^(?:\S+\s+){5,}\S*\.$")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")


def warn_of_odd_lines(lines: Lines, file: str, notes: Notes, *, clean: bool) -> None:
    """Warn of odd lines, only once if most share the oddity. Without `clean`, a shared leading mark is a problem."""
    if line := _shared_by_most(lines, _ODD_START):
        template = translatable(
            "Most lines start with a mark, as in “%(text)s”, which would count as part of the term."
        )
        (notes.warn if clean else notes.problem)("shared-mark", template, file, line[0], text=excerpt(line[1]))
    elif line := _shared_by_most(lines, _ODD_END):
        template = translatable("Most lines seem to hold more than a term, as in “%(text)s”. Each is scored whole.")
        notes.warn("shared-mark", template, file, line[0], text=excerpt(line[1]))
    else:
        _warn_line_by_line(lines, file, notes)


def _shared_by_most(lines: Lines, pattern: re.Pattern[str]) -> Line | None:
    sample = lines.sample(_SAMPLE_SIZE)
    matching = [line for line in sample if pattern.search(line[1])]
    return matching[0] if len(matching) >= max(_FEWEST_FOR_A_PATTERN, 0.75 * len(sample)) else None


def _warn_line_by_line(lines: Lines, file: str, notes: Notes) -> None:
    doubtful = translatable("“%(text)s” does not look like a term, but counts as one. If it is not, mend the line.")
    invisible = translatable("“%(text)s” holds an invisible character (U+%(point)s), which prevents a match.")
    for number, term in lines.first(1):
        if HEADING.fullmatch(term):
            notes.warn("doubtful-term", doubtful, file, number, text=term)
    for number, term in lines.unusual():
        if _ODD_LINE.search(term):
            notes.warn("doubtful-term", doubtful, file, number, text=excerpt(term))
        elif hidden := _INVISIBLE.search(term):
            notes.warn("invisible", invisible, file, number, text=excerpt(term), point=f"{ord(hidden[0]):04X}")
