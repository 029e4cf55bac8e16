"""The contents of an upload once its files are read, and the checks that span several files."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from scoring.challenge.items import FileKind, ItemFile, UtteranceId
from scoring.challenge.label_checks import check_labels
from scoring.challenge.records import Decision, DerivedWording, InitialWording, Judgement, Record
from scoring.challenge.result_rows import ResultRow
from scoring.formats.sheets import MOST_ROWS
from scoring.notes import Notes, translatable

_REPEATED = translatable("%(id)s is given a second time. The first is in %(other)s, line %(first)s.")


class Purpose(StrEnum):
    INITIALS = "initials"
    DERIVED = "derived"
    REVIEWS = "reviews"
    RESULTS = "results"
    PAST = "past"


@dataclass(frozen=True)
class Expected:
    """The facts known before an upload is read. With no purpose, each file's own is guessed from its content."""

    purpose: Purpose | None = None
    system: str | None = None
    team: str | None = None
    initials: Collection[int] | None = None
    most_items: int = MOST_ROWS
    is_set: bool = False
    """The files hold utterances to give to a system."""


@dataclass
class Contents:
    files: list[ItemFile] = field(default_factory=list)
    initial_rows: list[InitialWording] = field(default_factory=list)
    derived_rows: list[DerivedWording] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    judgement_rows: list[Judgement] = field(default_factory=list)
    result_rows: list[ResultRow] = field(default_factory=list)
    """With no purpose, these stand for the rows of a set or of results, with all their columns."""
    notes: Notes = field(default_factory=Notes)

    def files_of(self, *kinds: FileKind) -> list[ItemFile]:
        return [file for file in self.files if file.kind in kinds]

    def rows(self) -> list[Record]:
        """Return all the records that came from tables or plain lines."""
        return [*self.initial_rows, *self.derived_rows, *self.decisions, *self.judgement_rows, *self.result_rows]

    def item_count(self) -> int:
        return sum(len(file.items) for file in self.files) + len(self.rows())

    def initials(self) -> list[InitialWording]:
        return [each for file in self.files_of(FileKind.INITIAL) for each in initials_in(file)] + self.initial_rows

    def derived(self) -> list[DerivedWording]:
        return [each for file in self.files_of(FileKind.DERIVED) for each in derived_in(file)] + self.derived_rows

    def judgements(self) -> list[Judgement]:
        return [each for file in self.files_of(FileKind.RESULT) for each in judgements_in(file)] + self.judgement_rows


def initials_in(file: ItemFile) -> list[InitialWording]:
    return [InitialWording(item.initial, item.text, file=file.name, line=item.line) for item in file.items]


def derived_in(file: ItemFile) -> list[DerivedWording]:
    return [
        DerivedWording(item.initial, item.number, item.text, item.labels, file=file.name, line=item.line)
        for item in file.items
    ]


def judgements_in(file: ItemFile) -> list[Judgement]:
    return [
        Judgement(
            UtteranceId(file.header.team, item.initial, item.number or 0),
            item.verdict,
            item.note if item.verdict else None,
            text=item.text,
            file=file.name,
            line=item.line,
        )
        for item in file.items
    ]


def check_together(contents: Contents, expected: Expected) -> None:
    _check_initials_are_known(contents, expected)
    # Outside the site, several files may be as many versions of one test set.
    is_one_step = expected.purpose not in (None, Purpose.PAST)
    initials = contents.initials() if is_one_step else contents.initial_rows
    derived = contents.derived() if is_one_step else contents.derived_rows
    for records in (
        [(str(each.number), each) for each in initials if each.number is not None],
        [
            (f"{each.team}/{each.initial}.{each.number}".lstrip("/"), each)
            for each in derived
            if each.number is not None
        ],
        [(str(each.id), each) for each in contents.decisions],
    ):
        _check_once(records, "repeated-number", _REPEATED, contents.notes)
    _check_one_verdict_each(contents, is_one_step)
    check_labels(
        [*(each for file in contents.files for each in derived_in(file)), *contents.derived_rows], contents.notes
    )


def check_ids_differ(rows: Iterable[ResultRow], notes: Notes) -> None:
    _check_once(((str(row.id), row) for row in rows), "repeated-number", _REPEATED, notes)


def check_initials(wordings: Iterable[DerivedWording], known: Collection[int], notes: Notes) -> None:
    template = translatable("There is no initial utterance %(number)s to derive from.")
    for wording in wordings:
        if wording.initial not in known:
            notes.problem("unknown-initial", template, wording.file, wording.line, number=wording.initial)


def _check_initials_are_known(contents: Contents, expected: Expected) -> None:
    by_system: dict[str, set[int]] = {}
    for file in contents.files_of(FileKind.INITIAL):
        by_system.setdefault(file.header.system, set()).update(item.initial for item in file.items)
    groups = [(by_system.get(f.header.system), derived_in(f)) for f in contents.files if f.kind != FileKind.INITIAL]
    for in_files, wordings in [*groups, (None, contents.derived_rows)]:
        known = in_files if expected.initials is None else expected.initials
        if known is not None:
            check_initials(wordings, known, contents.notes)


def _check_one_verdict_each(contents: Contents, is_one_step: bool) -> None:
    by_version: dict[tuple[str, str], list[Judgement | ResultRow]] = {
        ("", ""): [*contents.judgement_rows, *contents.result_rows]
    }
    for file in contents.files_of(FileKind.RESULT):
        version = ("", "") if is_one_step else (file.header.system, file.header.system_version or "1")
        by_version.setdefault(version, []).extend(judgements_in(file))
    verdicts = translatable("%(id)s gets a second verdict. The first is in %(other)s, line %(first)s.")
    outputs = translatable("%(id)s gets a second output. The first is in %(other)s, line %(first)s.")
    for judged in by_version.values():
        _check_once([(str(each.id), each) for each in judged if each.verdict], "two-verdicts", verdicts, contents.notes)
        _check_once([(str(each.id), each) for each in judged if each.output], "two-outputs", outputs, contents.notes)


def _check_once(records: Iterable[tuple[str, Record]], code: str, template: str, notes: Notes) -> None:
    firsts: dict[str, Record] = {}
    for key, record in records:
        if (first := firsts.setdefault(key, record)) is not record:
            notes.problem(code, template, record.file, record.line, id=key, other=first.file, first=first.line or 0)
