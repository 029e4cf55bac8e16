"""Reads a plain list: one term a line, which a tab and a label may follow."""

from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.reading import DETECT, read_lines
from scoring.sources import Source
from scoring.terms.columns import first_column, unquoted
from scoring.terms.decoration import undecorate
from scoring.terms.doubts import raise_doubts
from scoring.terms.shapes import Line, refuse_other_shapes

LONGEST_LINE = 1000


def read_list(source: Source, notes: Notes, *, clean: bool = True, encoding: str = DETECT) -> list[str]:
    """The terms in the file's order, repeats included. Without `clean`, decoration is a problem."""
    file = source.name
    numbered = enumerate(read_lines(source, notes, encoding), 1)
    # A spreadsheet saves an empty row as its separators.
    lines = _within_limit([(number, text) for number, text in numbered if text.strip().strip(",;")], file, notes)
    lines = first_column(lines, file, notes)
    refuse_other_shapes(lines, file)
    lines = _undecorated([(number, unquoted(text)) for number, text in lines], file, notes, clean)
    raise_doubts(lines, file, notes, clean=clean)
    notes.stop_at_problems()
    if not lines:
        raise refusal("empty", translatable("There is no term here. Give one term a line."), file)
    template = translatable("Plain list. Lines with a term: %(count)s. A repeated term counts once.")
    notes.fact("terms", template, file, count=len(lines))
    return [term for _, term in lines]


def _within_limit(lines: list[Line], file: str, notes: Notes) -> list[Line]:
    template = translatable("This line has over %(limit)s characters. Give one term a line.")
    for number, text in lines:
        if len(text) > LONGEST_LINE:
            notes.problem("long-line", template, file, number, limit=LONGEST_LINE)
    return [line for line in lines if len(line[1]) <= LONGEST_LINE]


def _undecorated(lines: list[Line], file: str, notes: Notes, clean: bool) -> list[Line]:
    terms: list[Line] = []
    for number, text in lines:
        term = undecorate(text, is_first=not terms)
        if term:
            terms.append((number, term))
        if term == text:
            continue
        if clean and term:
            template = translatable("“%(text)s” was read as “%(term)s”.")
        elif clean:
            template = translatable("“%(text)s” is not a term, and was left out.")
        elif term:
            template = translatable("“%(text)s” holds more than a term. Write only “%(term)s”.")
        else:
            template = translatable("“%(text)s” is not a term. Remove this line.")
        (notes.warn if clean else notes.problem)(
            "decoration", template, file, number, text=excerpt(text), term=excerpt(term)
        )
    return terms
