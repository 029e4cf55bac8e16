"""The reader of tables of candidates: TermoStat's, TermSuite's, or any other whose columns are named."""

import re

from scoring.kinds.options import Options
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.terms.declaration import CLEAN, DECORATION, SEPARATORS, TABLE, TERMOSTAT, TERMSUITE, VARIANT_SEPARATOR
from scoring.terms.reading.checks import warn_of_odd_lines
from scoring.terms.reading.columns import Columns
from scoring.terms.reading.content import Content
from scoring.terms.reading.decoration import remove_decoration
from scoring.terms.reading.lines import LONGEST_TERM, Lines
from scoring.terms.reading.numbers import read_scores
from scoring.terms.reading.rows import read_cells
from scoring.terms.runs import FORM_BREAK, Run

MOST_FORMS = 2_000_000

_TOTAL = re.compile(r"(?:grand )?tota(?:ls?|ux|is)(?: général| geral)? ?:?", re.IGNORECASE)
_LAYOUTS = {
    TERMOSTAT: translatable("TermoStat table. Lines with a candidate: %(count)s. The lemma is not compared."),
    TERMSUITE: translatable("TermSuite table. Lines with a candidate: %(count)s. Each variant is a candidate too."),
    TABLE: translatable("Table. Lines with a candidate: %(count)s."),
}
_COLUMN_SEPARATORS = {
    "\t": translatable("Tabs divide the columns."),
    ";": translatable("Semicolons divide the columns."),
    ",": translatable("Commas divide the columns."),
}
# The first of these in the column is used. Outside TermoStat's variants, a comma is more likely part of a term.
_VARIANT_SEPARATORS = {TERMOSTAT: ("___", "|", ";", ","), TERMSUITE: (), TABLE: ("___", "|")}


def read_table(content: Content, columns: Columns, options: Options, notes: Notes) -> Run:
    file = content.file
    cells, score_cells = read_cells(content, columns, notes)
    if columns.layout == TABLE:  # a language model may have written it
        written, clean = Lines(cells.items()), options[DECORATION.name] == CLEAN
        remove_decoration(written, file, notes, clean=clean)
        warn_of_odd_lines(written, file, notes, clean=clean)
        cells = written.texts
        _warn_of_total_row(cells, file, notes)
    separator = _variant_separator(cells, columns.layout, options, file, notes)
    lines = _split_variants(cells, separator, file, notes)
    scores = None
    if columns.score is not None:
        scores = read_scores({line: score_cells[line] for line in lines}, file, notes)
    notes.stop_at_problems()
    if not lines:
        raise refusal("empty", translatable("This table has no candidate. Check that it is the right file."), file)
    if len(lines) + "".join(lines.values()).count(FORM_BREAK) > MOST_FORMS:
        raise refusal(
            "limit", translatable("The table has more than the limit of %(limit)s forms."), file, limit=MOST_FORMS
        )
    _note_layout(columns, len(lines), separator, file, notes)
    return Run.ordered(list(lines.values()), scores)


def _warn_of_total_row(cells: dict[int, str], file: str, notes: Notes) -> None:
    last = next(reversed(cells), None)
    if last and _TOTAL.fullmatch(cells[last]):
        template = translatable("“%(text)s” does not look like a term, but counts as one. If it is not, mend the line.")
        notes.warn("doubtful-term", template, file, last, text=cells[last])


def _variant_separator(cells: dict[int, str], layout: str, options: Options, file: str, notes: Notes) -> str:
    if (asked := str(options[VARIANT_SEPARATOR.name])) in SEPARATORS:
        return SEPARATORS[asked]
    column = "\n".join(cells.values())
    separator = next((each for each in _VARIANT_SEPARATORS[layout] if each in column), "")
    if separator == ",":
        template = translatable(
            "“%(text)s” was divided at its commas. If they are part of the term, say that nothing divides variants."
        )
        line = next(line for line, cell in cells.items() if "," in cell)
        notes.warn("variant-separator", template, file, line, text=excerpt(cells[line]))
    elif not separator and layout == TABLE:
        listing = [line for line, cell in cells.items() if ";" in cell or "," in cell]
        if len(listing) * 10 > len(cells):
            template = translatable("“%(text)s” counts as one form. If it holds several, say what divides variants.")
            notes.warn("variant-separator", template, file, listing[0], text=excerpt(cells[listing[0]]))
    return separator


def _split_variants(cells: dict[int, str], separator: str, file: str, notes: Notes) -> dict[int, str]:
    lines = {}
    for line, cell in cells.items():
        forms = cell.replace(FORM_BREAK, " ")
        if separator and separator in forms:
            forms = FORM_BREAK.join(filter(None, map(str.strip, forms.split(separator))))
        if len(forms) > LONGEST_TERM and max(map(len, forms.split(FORM_BREAK))) > LONGEST_TERM:
            template = translatable("A form on this line has over %(limit)s characters. Check the column of forms.")
            notes.problem("long-line", template, file, line, limit=LONGEST_TERM)
        elif forms:
            lines[line] = forms
        else:
            template = translatable("“%(text)s” has no form, and was left out.")
            notes.warn("no-form", template, file, line, text=excerpt(cell))
    return lines


def _note_layout(columns: Columns, count: int, separator: str, file: str, notes: Notes) -> None:
    notes.fact("terms", _LAYOUTS[columns.layout], file, count=count)
    if columns.top.separator:
        notes.fact("column-separator", _COLUMN_SEPARATORS[columns.top.separator], file)
    forms = columns.name(columns.forms)
    if columns.score is None:
        template = translatable("Forms come from the column “%(forms)s”. No column of scores was read.")
        notes.fact("columns", template, file, forms=forms)
    else:
        template = translatable("Forms come from the column “%(forms)s”, and scores from “%(score)s”.")
        notes.fact("columns", template, file, forms=forms, score=columns.name(columns.score))
    if separator:
        notes.fact("variant-separator", translatable("“%(mark)s” divides a line’s forms."), file, mark=separator)
    else:
        notes.fact("variant-separator", translatable("Each line has one form."), file)
