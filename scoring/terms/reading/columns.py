"""This module decides which columns of a table hold its forms and its scores, and where its rows start."""

from typing import NamedTuple

from scoring.formats.text import DETECT
from scoring.kinds.options import Options
from scoring.notes import Notes, excerpt, refusal, translatable
from scoring.terms.declaration import (
    COLUMN_SEPARATOR,
    FORMS_COLUMN,
    LAYOUT,
    SCORE_COLUMN,
    SEPARATORS,
    TABLE,
    TERMOSTAT,
)
from scoring.terms.reading import headings
from scoring.terms.reading.content import Content
from scoring.terms.reading.headings import FORM_ROLES, SCORE_ROLES, Headings, find_headings, top_rows, warn_of_heading
from scoring.terms.reading.numbers import is_number
from scoring.terms.reading.shapes import NumberedTable, numbered_table, term_headings


class Columns(NamedTuple):
    layout: str
    top: Headings
    has_headings: bool
    """If the table has no headings, `top` is its first candidate."""
    forms: int
    score: int | None
    extra: int | None = None
    """This column is read too, and a row may lack it. It holds a run's variants, or a reference's labels."""

    def name(self, index: int) -> str:
        heading = self.top.cells[index] if self.has_headings else ""
        return excerpt(heading) or str(index + 1)


def choose_columns(content: Content, options: Options, notes: Notes) -> Columns | None:
    """Choose the columns, or return None if neither the file nor the options say that this is a table."""
    file, layout = content.file, str(options[LAYOUT.name])
    forms_name, score_name = (str(options[each.name] or "").strip() for each in (FORMS_COLUMN, SCORE_COLUMN))
    separators = SEPARATORS.get(str(options[COLUMN_SEPARATOR.name]), headings.SEPARATORS)
    names = [name for name in (forms_name, score_name) if name and not name.isdecimal()]
    top = find_headings(content, separators, names)
    if layout == DETECT and not forms_name and not score_name:
        is_vague = top is None or (top.layout == TABLE and not top.names_terms)
        if is_vague and (table := numbered_table(content, separators)):
            return _by_shape(table, file, notes)
        if top is None and (top := term_headings(content, separators)):
            warn_of_heading(top, file, notes)
        if top is None:
            return None

    is_known = top is not None
    rows = list(top_rows(content, separators))
    top = top or _first_full_row(rows, file)
    if layout == DETECT:
        layout = top.layout or TABLE
        # A table with no variants is not TermoStat's, once its user has named a column of forms.
        layout = TABLE if layout == TERMOSTAT and forms_name and "variants" not in top.roles else layout
    forms = _column_by_name(top, forms_name, file) if forms_name else _column_by_role(top, FORM_ROLES[layout], file)
    score = _column_by_name(top, score_name, file) if score_name else _column_by_role(top, SCORE_ROLES[layout], file)
    if forms is None:
        raise _no_forms(top, layout, file)
    if forms == score:
        template = translatable("The forms and the scores cannot both be in column %(number)s. Name two columns.")
        raise refusal("same-column", template, file, top.line, number=forms + 1)

    has_headings = is_known or not forms_name or _looks_like_headings(top, rows, forms)
    if not has_headings and score is None:
        template = translatable("“%(text)s” counts as a candidate. If it is a heading, name the column by it.")
        notes.warn("no-headings", template, file, top.line, text=excerpt(top.cells[forms]))
    variants = _column_by_role(top, ("variants",), file) if layout == TABLE and not forms_name else None
    return Columns(layout, top, has_headings, forms, score, variants)


def _by_shape(table: NumberedTable, file: str, notes: Notes) -> Columns:
    score = table.scores[0] if len(table.scores) == 1 else None
    if table.has_headings:
        warn_of_heading(table.top, file, notes)
        named_score = _column_by_role(table.top, SCORE_ROLES[TABLE], file)
        score = named_score if named_score in table.scores else score
    return Columns(TABLE, table.top, table.has_headings, table.words, score)


def _first_full_row(rows: list[Headings], file: str) -> Headings:
    """Return the first row that the likeliest separator divides. This skips a title, which has a single cell."""
    if not rows:
        raise refusal("empty", translatable("There is no term here. Give one term a line."), file)
    divided = [row for row in rows if len(row.cells) > 1]
    separators = [row.separator for row in divided]
    likeliest = max(["", *headings.SEPARATORS], key=separators.count)
    if 2 * separators.count(likeliest) <= len({row.line for row in rows}):
        return rows[0]
    return next(row for row in divided if row.separator == likeliest)


def _looks_like_headings(top: Headings, rows: list[Headings], forms: int) -> bool:
    """Return whether the row's cell of forms is a known heading, or one of its words stands above a number."""
    below = next((row.cells for row in rows if row.line > top.line and row.separator == top.separator), [])
    pairs = zip(top.cells, below, strict=False)
    return top.roles[forms] in ("term", "candidate", "variants") or any(
        a and not is_number(a) and is_number(b) for a, b in pairs
    )


def _column_by_name(top: Headings, name: str, file: str) -> int:
    if name.isdecimal() and len(name) < 5 and 1 <= int(name) <= len(top.cells):
        return int(name) - 1
    if not name.isdecimal() and (indices := top.named(name)):
        return _single_column(top, indices, file)
    template = translatable("There is no column “%(name)s”. The columns are: %(columns)s.")
    raise refusal("no-column", template, file, top.line, name=excerpt(name), columns=_column_list(top))


def _column_by_role(top: Headings, roles: tuple[str, ...], file: str) -> int | None:
    for role in roles:
        if indices := [index for index, each in enumerate(top.roles) if each == role]:
            return _single_column(top, indices, file)
    return None


def _single_column(top: Headings, indices: list[int], file: str) -> int:
    if len(indices) > 1:
        template = translatable(
            "Columns %(first)s and %(second)s could both be “%(name)s”. Name the right one by its number."
        )
        first, second, name = indices[0] + 1, indices[1] + 1, excerpt(top.cells[indices[0]])
        raise refusal("repeated-column", template, file, top.line, first=first, second=second, name=name)
    return indices[0]


def _no_forms(top: Headings, layout: str, file: str) -> Exception:
    if layout == TERMOSTAT:
        template = translatable(
            "This table has no column of variants, and TermoStat’s lemma is never compared. "
            "Export it again with its variants, or name the column of forms: %(columns)s."
        )
        return refusal("no-variants", template, file, top.line, columns=_column_list(top))
    template = translatable("Name this table’s column of forms, by its heading or its number: %(columns)s.")
    return refusal("no-column", template, file, top.line, columns=_column_list(top))


def _column_list(top: Headings) -> str:
    return ", ".join(f"{number} “{excerpt(cell)}”" for number, cell in enumerate(top.cells[:20], 1))
