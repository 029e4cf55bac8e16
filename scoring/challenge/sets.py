"""The utterances that `joute run` gives to a system: read from files, or suggested from initial utterances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product

from scoring.challenge.contents import Contents, check_ids_differ
from scoring.challenge.derivations import PHENOMENA, label_of, suggest
from scoring.challenge.items import FileKind, Item, ItemFile, UtteranceId
from scoring.challenge.meanings import Meaning, texts_in, without_keys
from scoring.challenge.records import InitialWording
from scoring.challenge.result_rows import ResultRow
from scoring.challenge.wording import sameness_key

SUGGESTING_TEAM = "RULES"
_UNNAMED_TEAM = "TEST"


def rows_of(contents: Contents) -> list[ResultRow]:
    """Return the derived utterances of tables and DERIVE files, with what their initial utterances add to them."""
    initials = {each.number: each for each in contents.initials()}
    files = contents.files_of(FileKind.DERIVED, FileKind.RESULT)
    rows = [_row(item, file) for file in files for item in file.items] + contents.result_rows
    check_ids_differ(rows, contents.notes)
    contents.notes.stop_at_problems()
    return [_inheriting(row, initials.get(row.id.initial)) for row in rows]


def numbered(initials: Sequence[InitialWording]) -> dict[int, InitialWording]:
    """Key the initial utterances by number. Those without one take the lowest that are free."""
    taken = {each.number for each in initials}
    free = (number for number in count(1) if number not in taken)
    return {next(free) if each.number is None else each.number: each for each in initials}


def suggested_rows(
    number: int, text: str, meanings: list[Meaning], language: str, rewrites: int, ignored: Sequence[str]
) -> Iterator[ResultRow]:
    """Yield up to `rewrites` suggestions for each phenomenon. A rule that gives nothing leaves its number unused."""
    # An output that echoes the whole text would leave no word free to change.
    values = [each for each in texts_in(without_keys(meanings, ignored)) if sameness_key(each) != sameness_key(text)]
    seen = {text}
    for place, (seed, phenomenon) in enumerate(product(range(rewrites), PHENOMENA), 1):
        if (rewrite := suggest(text, language, phenomenon, seed=seed, values=values)) and rewrite not in seen:
            seen.add(rewrite)
            own_id, labels = UtteranceId(SUGGESTING_TEAM, number, place), (label_of(phenomenon, language),)
            yield ResultRow(own_id, rewrite, labels, text, meanings=meanings, is_suggested=True)


def _row(item: Item, file: ItemFile) -> ResultRow:
    own_id = UtteranceId(file.header.team or _UNNAMED_TEAM, item.initial, item.number or 0)
    return ResultRow(own_id, item.text, item.labels, file=file.name, line=item.line)


def _inheriting(row: ResultRow, initial: InitialWording | None) -> ResultRow:
    if initial is None:
        return row
    meanings = row.meanings or ([] if row.meaning_changes else initial.meanings or [])
    return replace(row, initial_text=row.initial_text or initial.text, meanings=meanings)
