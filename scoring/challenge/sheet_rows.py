"""This module turns the rows of a spreadsheet into records, for each step of a campaign."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from scoring.challenge.items import UtteranceId, Verdict, split_partial_mark
from scoring.challenge.labels import split_labels
from scoring.challenge.records import Decision, DerivedWording, InitialWording, Judgement, Reason, Record
from scoring.challenge.wording import (
    character_fault,
    comment_fault,
    folded,
    note_fault,
    one_line,
    text_fault,
    utterance_fault,
)
from scoring.formats.sheets import Grid, Sheet, as_grid
from scoring.notes import Note, Notes, UnusableInputError, excerpt, refusal, translatable

Value = TypeVar("Value")
RecordT = TypeVar("RecordT", bound=Record)
Cells = Mapping[str, str]

LONGEST_OUTPUT = 20_000
TEXT_COLUMNS = ("text", "labels", "reply", "reason", "comment", "suggestion", "note", "output")


def _keywords(meanings: dict[Value, str]) -> dict[str, Value]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split(", ")}


_COLUMNS = _keywords(
    {
        "id": "id, identifier, identifiant, number, numero",
        "initial": "initial, initial number",
        "initial text": "initial text, initial utterance, enonce initial",
        "text": "text, texte, utterance, enonce, derived utterance, enonce derive",
        "labels": "labels, label, phenomena, phenomenon, phenomenes, phenomene, etiquettes",
        "reply": "reply, reponse",
        "withdraw": "withdraw, retirer",
        "revision": "revision",
        "state": "state, etat",
        "last review": "last review",
        **{name: name for name in ("earlier rejection", "earlier verdict", "earlier error note")},  # only for reading
        "decision": "decision",
        "reason": "reason, motif, raison",
        "comment": "comment, commentaire",
        "suggestion": "suggestion, suggested wording",
        "verdict": "verdict, res",
        "last result": "last result",
        "note": "note, error note, error, err, erreur",
        "output": "output, system output, system's output, sortie",
    }
)
_YES = _keywords({True: "yes, y, x, 1, true, oui, vrai", False: "no, n, 0, false, non, faux"})
_DECISIONS = _YES | _keywords(
    {
        True: "approve, approved, accept, accepted, ok, valide, accepte, approuve",
        False: "reject, rejected, refuse, refused, rejete",
    }
)
del _DECISIONS["x"]  # a cross may be a tick or a refusal
_VERDICTS = _keywords(
    {
        Verdict.CORRECT: "correct, 1, ok, true, vrai",
        Verdict.INCOMPLETE: "incomplete, partial, partiel, incomplet",
        Verdict.WRONG: "wrong, 0, incorrect, false, faux",
    }
)
_REASONS = _keywords(
    {
        Reason.DOMAIN: "domain, out of domain, hors domaine",
        Reason.UNNATURAL: "unnatural, not something a person would say",
        Reason.ENCODING: "encoding, encodage",
        Reason.DUPLICATE: "duplicate, doublon",
        Reason.OTHER: "other, autre",
    }
)
_STATES = _keywords(
    {
        "pending": "pending, en attente",
        "approved": "approved, approuve, valide",
        "rejected": "rejected, rejete, refuse",
        "withdrawn": "withdrawn, retire",
    }
)
_SWALLOWED_ROW = re.compile(r"\n(?:[0-9]+|[A-Z0-9-]+/[0-9]+\.[0-9]+)[\t;,]")
_ID = re.compile(r"([A-Z0-9-]+)\s*/\s*([0-9]{1,9})\.([0-9]{1,9})")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0)?")  # pandas adds the .0 to a column that has gaps


def column_of(heading: str) -> str | None:
    return _COLUMNS.get(_keyword(heading))


def bare_outputs(lines: list[str], file: str) -> Grid | None:
    """Read lines of an id, a tab and an output, as a script makes from the approved set. Return None for others."""

    def rows() -> Iterator[tuple[int, str, str]]:
        return ((number, *line.partition("\t")[::2]) for number, line in enumerate(lines, 1) if line.strip())

    if not all(_ID.fullmatch(written_id) for _, written_id, _ in rows()):
        return None
    if all(_keyword(rest.partition("\t")[0]) in _VERDICTS for _, _, rest in rows() if rest):
        return None  # only a heading can tell verdicts from a classifier's outputs
    headings: Grid = [(0, ["id", "output"])]
    return headings + as_grid(((number, [written_id, output]) for number, written_id, output in rows()), file)


def initial_wordings(sheet: Sheet, notes: Notes) -> Iterator[InitialWording]:
    def read(cells: Cells) -> InitialWording:
        text, column = one_line(cells["text"]), "id" if "id" in cells else "initial"
        _raise_if_fault(text_fault(text))
        return InitialWording(_optional_number(cells, column), text)

    _require_columns(sheet, ["text"])
    return _records(sheet, read, notes)


def derived_wordings(sheet: Sheet, team: str | None, notes: Notes) -> Iterator[DerivedWording]:
    def read(cells: Cells) -> DerivedWording | None:
        given_id, text = _id(cells) if cells.get("id") else None, one_line(cells["text"])
        labels = split_labels(cells["labels"]) if "labels" in cells else None
        if not (given_id or text or labels):
            return None  # a row of the downloaded sheet that was left empty
        initial = _number(cells, "initial") if cells.get("initial") or not given_id else given_id.initial
        if given_id and team not in (None, given_id.team):
            raise _error(translatable("%(id)s is another team’s utterance."), id=str(given_id))
        if given_id and given_id.initial != initial:
            template = translatable(
                "%(id)s is not derived from initial utterance %(number)s. Empty the id of a new one."
            )
            raise _error(template, id=str(given_id), number=initial)
        reply = one_line(cells.get("reply", ""))
        _raise_if_fault(utterance_fault(text, labels or ()) or comment_fault(reply))
        withdraws = bool(_parse_choice(cells, "withdraw", _YES, "yes, no"))
        number, revision = (given_id.number, _optional_number(cells, "revision")) if given_id else (None, None)
        own_team = given_id.team if given_id and team is None else ""
        return DerivedWording(initial, number, text, labels, reply, withdraws, revision, own_team)

    _require_columns(sheet, ["text"], ["id", "initial"])
    return _records(sheet, read, notes)


def decisions(sheet: Sheet, notes: Notes) -> Iterator[Decision]:
    def read(cells: Cells) -> Decision | None:
        approves = _parse_choice(cells, "decision", _DECISIONS, "approve, reject")
        written_reason, comment, suggestion = (one_line(cells.get(n, "")) for n in ("reason", "comment", "suggestion"))
        state = _parse_choice(cells, "state", _STATES, "pending, approved, rejected") or "pending"
        if approves and state == "rejected":
            written_reason = suggestion = ""  # they belong to the rejection that this row overturns
        if approves is not False and (written_reason or suggestion):
            raise _error(translatable("A reason or a suggestion goes with the decision “reject”."))
        if approves is None and comment:
            raise _error(translatable("This row has a comment but no decision, and a comment is kept only with one."))
        if approves is None:
            return None
        reason = _REASONS.get(_keyword(written_reason))
        if written_reason and reason is None:
            reason, comment = Reason.OTHER, f"{written_reason} {comment}".strip()
        seen = (cells.get("text") or None, state, _optional_number(cells, "last review"))
        decision = Decision(_id(cells), _number(cells, "revision"), approves, reason, comment, suggestion, *seen)
        _raise_if_fault(decision.fault())
        return decision

    _require_columns(sheet, ["id"], ["revision"], ["decision"])
    return _records(sheet, read, notes)


def judgements(sheet: Sheet, notes: Notes) -> Iterator[Judgement]:
    def read(cells: Cells) -> Judgement:
        verdict = _parse_choice(cells, "verdict", _VERDICTS, "correct, incomplete, wrong")
        is_partial, note = split_partial_mark(one_line(cells.get("note", "")))
        if (note or is_partial) and verdict is None:
            raise _error(translatable("This row has an error note but no verdict."))
        if is_partial and verdict == Verdict.CORRECT:
            raise _error(translatable("This row is both correct and, by its note, incomplete."))
        output = cells.get("output", "")
        if len(output) > LONGEST_OUTPUT:
            raise _error(translatable("The output is over the limit of %(limit)s characters."), limit=LONGEST_OUTPUT)
        _raise_if_fault(note_fault(note))
        return Judgement(
            _id(cells),
            Verdict.INCOMPLETE if is_partial else verdict,
            note if verdict and (is_partial or "note" in cells) else None,
            output or None,
            cells.get("text") or None,
            _optional_number(cells, "revision"),
            _optional_number(cells, "last result"),
        )

    _require_columns(sheet, ["id"], ["verdict", "output"])
    return _records(sheet, read, notes)


def _records(sheet: Sheet, read: Callable[[Cells], RecordT | None], notes: Notes) -> Iterator[RecordT]:
    for row in sheet.rows:
        try:
            _check_cells(row.cells)
            if record := read(row.cells):
                yield replace(record, file=sheet.name, line=row.line)
        except UnusableInputError as error:
            notes.add_problem(error.problems[0]._replace(file=sheet.name, line=row.line))


def _check_cells(cells: Cells) -> None:
    for column, cell in cells.items():
        _raise_if_fault(character_fault(one_line(cell)))
        # An output may well be a table of numbered lines.
        if (found := _SWALLOWED_ROW.search(cell)) and (column != "output" or "/" in found[0]):
            template = translatable("This row’s %(column)s runs on into the next rows. Is a double quote left open?")
            raise _error(template, column=column)


def _require_columns(sheet: Sheet, *alternatives: list[str]) -> None:
    if missing := [" / ".join(names) for names in alternatives if not set(names) & set(sheet.columns)]:
        template = translatable("The table lacks a column with this heading: %(columns)s.")
        raise refusal("missing-column", template, sheet.name, columns=", ".join(missing))


def _id(cells: Cells) -> UtteranceId:
    if found := _ID.fullmatch(cells["id"].upper()):
        return UtteranceId(found[1], int(found[2]), int(found[3]))
    # A bare number is refused even where the team is known, because spreadsheets turn 1.10 into 1.1.
    template = translatable("The id is “%(text)s”. Write it with the challenger’s code, as in CLIPS/1.2.")
    raise _error(template, text=excerpt(cells["id"]))


def _number(cells: Cells, column: str) -> int:
    if not (found := _WHOLE_NUMBER.fullmatch(written := cells.get(column, ""))):
        template = translatable("The column “%(column)s” holds “%(text)s”. Write a whole number there.")
        raise _error(template, column=column, text=excerpt(written))
    return int(found[1])


def _optional_number(cells: Cells, column: str) -> int | None:
    return _number(cells, column) if cells.get(column) else None


def _parse_choice(cells: Cells, column: str, keywords: dict[str, Value], advice: str) -> Value | None:
    if (written := cells.get(column, "")) and _keyword(written) not in keywords:
        template = translatable("The column “%(column)s” holds “%(text)s”. Write one of these: %(words)s.")
        raise _error(template, column=column, text=excerpt(written), words=advice)
    return keywords.get(_keyword(written))


def _keyword(written: str) -> str:
    return folded(written.replace("_", " ")).removesuffix(".0").removesuffix(".")


def _error(template: str, **values: str | int) -> UnusableInputError:
    return UnusableInputError([Note("bad-row", template, values)])


def _raise_if_fault(fault: Note | None) -> None:
    if fault:
        raise UnusableInputError([fault])
