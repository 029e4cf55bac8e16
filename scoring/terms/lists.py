"""Reads a plain list: one term a line, which a tab and a label may follow."""

import re

from scoring.notes import Notes, excerpt, translatable
from scoring.reading import DETECT, read_lines
from scoring.sources import Source
from scoring.terms.decoration import undecorate
from scoring.terms.shapes import Line, refuse_other_shapes

LONGEST_LINE = 1000

_HEADING = re.compile(r"(?:candidate? )?(?:term(?:e|o|ine|ini)?s?|términos?|candidate?s?|candidatos?)", re.IGNORECASE)
_SPREADSHEET_QUOTES = re.compile(r'"((?:[^"]|"")+)"')
_ROW_NUMBER = re.compile(r"\d+\s*\t")
_TABBED_MARKER = re.compile(r"([-*•]|\d+[.)])\t")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")
_WORDS_IN_A_SENTENCE = 6


def read_list(source: Source, notes: Notes, *, clean: bool = True, encoding: str = DETECT) -> list[str]:
    """The terms in the file's order, repeats included. Without `clean`, decoration is a problem."""
    file = source.name
    numbered = enumerate(map(str.strip, read_lines(source, notes, encoding)), 1)
    # A spreadsheet saves an empty row as its separators.
    lines = _within_limit([(number, text) for number, text in numbered if text.strip(",; ")], file, notes)
    lines = _first_column(lines, file, notes)
    refuse_other_shapes(lines, file)
    lines = _undecorated([(number, _unquoted(text)) for number, text in lines], file, notes, clean)
    notes.stop_at_problems()
    if not lines:
        notes.problem("empty", translatable("There is no term here. Give one term a line."), file)
        notes.stop_at_problems()
    _warn_of_doubtful_terms(lines, file, notes)
    notes.fact("terms", translatable("Plain list; lines with a term: %(count)s."), file, count=len(lines))
    return [term for _, term in lines]


def _within_limit(lines: list[Line], file: str, notes: Notes) -> list[Line]:
    template = translatable("This line has over %(limit)s characters. Give one term a line.")
    for number, text in lines:
        if len(text) > LONGEST_LINE:
            notes.problem("long-line", template, file, number, limit=LONGEST_LINE)
    return [line for line in lines if len(line[1]) <= LONGEST_LINE]


def _first_column(lines: list[Line], file: str, notes: Notes) -> list[Line]:
    # A word processor puts a tab after a bullet, which makes no column.
    lines = [
        (number, _TABBED_MARKER.sub(r"\1 ", text, 1) if _TABBED_MARKER.match(text) else text) for number, text in lines
    ]
    tabbed = [(number, text) for number, text in lines if "\t" in text]
    if not tabbed:
        return lines
    wide = [(number, text) for number, text in tabbed if len([cell for cell in text.split("\t") if cell.strip()]) > 2]
    numbered = [(number, text) for number, text in tabbed if _ROW_NUMBER.match(text)]
    if len(numbered) * 2 > len(tabbed) and not wide:
        template = translatable("The first column holds numbers: “%(text)s”. Keep only the column of terms.")
        notes.problem("not-a-list", template, file, numbered[0][0], text=excerpt(numbered[0][1]))
    elif len(wide) * 2 > len(lines):
        template = translatable("This is a table of three or more columns: “%(text)s”. Keep only the column of terms.")
        notes.problem("not-a-list", template, file, wide[0][0], text=excerpt(wide[0][1]))
    else:
        template = translatable("“%(text)s” has three or more columns. Keep the term, and at most a label after it.")
        for number, text in wide:
            notes.problem("columns", template, file, number, text=excerpt(text))

    number, text = tabbed[0]
    template = translatable("Terms come from the first column. The second is a label, such as “%(label)s”.")
    notes.fact("labels", template, file, label=excerpt(text.partition("\t")[2]))
    if number == lines[0][0] and _HEADING.fullmatch(_unquoted(text.partition("\t")[0].strip())):
        template = translatable("“%(text)s” names the columns, and was left out.")
        notes.warn("heading", template, file, number, text=excerpt(text))
        del lines[0]
    return [(number, text.partition("\t")[0].rstrip()) for number, text in lines]


def _unquoted(text: str) -> str:
    quoted = _SPREADSHEET_QUOTES.fullmatch(text)
    return quoted[1].replace('""', '"').strip() if quoted else text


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


def _warn_of_doubtful_terms(lines: list[Line], file: str, notes: Notes) -> None:
    """These could be terms, so they are scored as they stand, but not in silence."""
    doubtful = translatable("“%(text)s” does not look like a term, but counts as one. If it is not, remove the line.")
    invisible = translatable("“%(text)s” holds an invisible character (U+%(point)s), which prevents a match.")
    for number, term in lines:
        is_heading = term.endswith(":") or (number == lines[0][0] and _HEADING.fullmatch(term))
        is_sentence = term.endswith((".", "!", "?")) and len(term.split()) >= _WORDS_IN_A_SENTENCE
        if is_heading or is_sentence or (not term[0].isalnum() and term[1:2] == " "):
            notes.warn("doubtful-term", doubtful, file, number, text=excerpt(term))
        elif hidden := _INVISIBLE.search(term):
            notes.warn("invisible", invisible, file, number, text=excerpt(term), point=f"{ord(hidden[0]):04X}")
