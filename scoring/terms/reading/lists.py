"""The reader of plain lists, which have one term a line. A tab and a label may follow the term."""

from typing import NamedTuple

from scoring.notes import Notes, refusal, translatable
from scoring.reports.tables import undefuse
from scoring.terms.reading.checks import refuse_other_shapes, warn_of_odd_lines
from scoring.terms.reading.content import Content
from scoring.terms.reading.decoration import FENCES, remove_decoration, remove_leading_numbers
from scoring.terms.reading.headings import Headings, warn_of_heading
from scoring.terms.reading.labels import take_labels, unquoted
from scoring.terms.reading.lines import LONGEST_TERM, Lines


class TermList(NamedTuple):
    terms: dict[int, str]
    """The terms are keyed by line number, and repeats are included."""
    labels: dict[int, str]


def read_list(content: Content, notes: Notes, *, clean: bool = True) -> TermList:
    """Read a plain list. Without `clean`, decoration is a problem instead of a warning."""
    file, lines = content.file, Lines(content.as_list(notes))
    _drop_empty_and_long(lines, file, notes)
    for number in content.heading_lines:
        if text := lines.texts.get(number):
            warn_of_heading(Headings(number, "\t", [cell.strip() for cell in text.split("\t")]), file, notes)
            lines.rewrite(number, "")
    _drop_empty_columns(lines)
    labels = take_labels(lines, file, notes)
    refuse_other_shapes(lines, file)
    for number, text in lines.unusual():
        lines.rewrite(number, undefuse(unquoted(text)))
    remove_decoration(lines, file, notes, clean=clean)
    remove_leading_numbers(lines, file, notes, clean=clean)
    for number, text in lines.first(1):
        if number not in labels and (top := Headings(number, "", [text])).names_terms:
            warn_of_heading(top, file, notes)
            lines.rewrite(number, "")
    warn_of_odd_lines(lines, file, notes, clean=clean)
    notes.stop_at_problems()
    if not lines:
        raise refusal("empty", translatable("There is no term here. Give one term a line."), file)
    template = translatable("Plain list. Lines with a term: %(count)s. A repeated term counts once.")
    notes.fact("terms", template, file, count=len(lines))
    return TermList(lines.texts, labels)


def _drop_empty_and_long(lines: Lines, file: str, notes: Notes) -> None:
    for number, text in lines.unusual():
        if not text.strip().strip(",;"):  # a spreadsheet saves an empty row as its separators
            lines.rewrite(number, "")
        elif len(text) > LONGEST_TERM:
            template = translatable("This line has over %(limit)s characters. Give one term a line.")
            notes.problem("long-line", template, file, number, limit=LONGEST_TERM)
            lines.rewrite(number, "")


def _drop_empty_columns(lines: Lines) -> None:
    """Remove the separators that end every line, which a spreadsheet writes for its empty columns."""
    for separator in ";,":
        if all(text.rstrip().endswith(separator) or text.startswith(FENCES) for text in lines.texts.values()):
            rows = {number: text.rstrip() for number, text in lines.texts.items() if not text.startswith(FENCES)}
            count = min((len(text) - len(text.rstrip(separator)) for text in rows.values()), default=0)
            for number, text in rows.items():
                lines.rewrite(number, text[:-count])
