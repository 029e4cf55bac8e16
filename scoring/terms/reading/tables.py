"""The reader of tables of candidates: TermoStat's, TermSuite's, or any other whose columns are named."""

import re
from itertools import islice
from operator import gt, lt

from scoring.formats.text import DETECT
from scoring.kinds.options import Options
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.terms.declaration import (
    BEST_SCORE,
    CLEAN,
    DECORATION,
    LOWEST,
    SEPARATORS,
    TABLE,
    TERMOSTAT,
    TERMSUITE,
    VARIANT_SEPARATOR,
)
from scoring.terms.reading.checks import warn_of_odd_lines
from scoring.terms.reading.columns import Columns
from scoring.terms.reading.content import Content
from scoring.terms.reading.decoration import remove_decoration
from scoring.terms.reading.lines import LONGEST_TERM, Lines
from scoring.terms.reading.lists import TermList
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
    cells, score_cells, variants = read_cells(content, columns, notes)
    if columns.layout == TABLE:
        has_variants = columns.extra is None and options[VARIANT_SEPARATOR.name] == DETECT
        cells = _cleaned(cells, file, notes, clean=options[DECORATION.name] == CLEAN, has_variants=has_variants)
    if columns.extra is None:
        separator = _variant_separator(cells, columns.layout, options, file, notes)
        lines = _split_variants(cells, separator, file, notes)
    else:
        template = translatable(
            "The column “%(forms)s” and the column “%(variants)s” both give forms. To compare only one, name it."
        )
        names = {"forms": columns.name(columns.forms), "variants": columns.name(columns.extra)}
        notes.warn("two-columns", template, file, columns.top.line, **names)
        separator = _variant_separator(variants, TERMOSTAT, options, file, notes)
        variants = _split_variants({line: cell for line, cell in variants.items() if cell}, separator, file, notes)
        lines = _split_variants(cells, "", file, notes)
        lines |= {line: lines[line] + FORM_BREAK + forms for line, forms in variants.items() if line in lines}
    scores, sign = None, -1 if options[BEST_SCORE.name] == LOWEST else 1
    if columns.score is not None:
        scores = read_scores({line: score_cells[line] for line in lines}, file, notes)
        _warn_of_score_order(scores, sign, file, notes)
    notes.stop_at_problems()
    if not lines:
        raise refusal("empty", translatable("This table has no candidate. Check that it is the right file."), file)
    if len(lines) + "".join(lines.values()).count(FORM_BREAK) > MOST_FORMS:
        raise refusal(
            "limit", translatable("The table has more than the limit of %(limit)s forms."), file, limit=MOST_FORMS
        )
    _note_layout(columns, len(lines), separator, file, notes)
    return Run.ordered(list(lines.values()), scores, sign)


def read_term_column(content: Content, columns: Columns, notes: Notes) -> TermList:
    """Read a table as a reference list. Its labels are in the column so headed, or in the second of two."""
    file, roles = content.file, columns.top.roles
    label = 1 if len(roles) == 2 and not columns.forms else None
    if columns.has_headings and "label" in roles:
        label = roles.index("label")
    columns = columns._replace(score=None, extra=label)
    cells, _, labels = read_cells(content, columns, notes)
    terms = _split_variants(_cleaned(cells, file, notes, clean=True), "", file, notes)
    notes.stop_at_problems()
    if not terms:
        raise refusal("empty", translatable("There is no term here. Give one term a line."), file)
    template = translatable("Table. Lines with a term: %(count)s. The terms come from the column “%(forms)s”.")
    notes.fact("terms", template, file, count=len(terms), forms=columns.name(columns.forms))
    return TermList(terms, labels)


def _cleaned(
    cells: dict[int, str], file: str, notes: Notes, *, clean: bool, has_variants: bool = False
) -> dict[int, str]:
    """Clean and check a column of terms as a list is, since a person or a language model may have written it."""
    lines = Lines(cells.items())
    remove_decoration(lines, file, notes, clean=clean)
    warn_of_odd_lines(lines, file, notes, clean=clean, has_variants=has_variants)
    _warn_of_total_row(lines.texts, file, notes)
    return lines.texts


def _warn_of_score_order(scores: list[float], sign: int, file: str, notes: Notes) -> None:
    """Extractors write their best candidate first, so warn if the file would be ranked from its end."""
    rises, falls = (sum(map(is_step, scores, islice(scores, 1, None))) for is_step in (lt, gt))
    better, worse = (rises, falls) if sign > 0 else (falls, rises)
    if better >= max(2, 4 * worse):
        template = translatable(
            "The scores rise down the file, so its last lines rank first. If the lowest score is the best, say so."
        )
        if sign < 0:
            template = translatable("The scores fall down the file, so its last lines rank first: the lowest is best.")
        notes.warn("score-order", template, file)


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
    if columns.top.separator and len(columns.top.cells) > 1:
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
