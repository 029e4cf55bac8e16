"""The readings that a site shows of a reference. They are functions, so that a subprocess can run them."""

from scoring.kinds.contract import ReferenceFiles, StoredReferenceError
from scoring.kinds.options import Options
from scoring.kinds.registry import AnyKind
from scoring.notes import Note, Notes, UnusableInputError, catch_problems
from scoring.reports.tables import Table
from scoring.sources import Source


def read_preview(kind: AnyKind, files: ReferenceFiles, options: Options, notes: Notes) -> tuple[Table, list[Note]]:
    """Return the reference's first rows, and the problems that saving it with these options would meet."""
    problems: list[Note] = []
    with catch_problems(problems):
        kind.check_reference(files, options, notes)
    try:
        return kind.preview(files, options), problems
    except UnusableInputError as error:
        raise UnusableInputError(problems or error.problems) from error


def read_empty_run(kind: AnyKind, files: ReferenceFiles, options: Options, notes: Notes) -> Source | None:
    """Return the kind's empty run, or None if the reference cannot be read, since its problems are secret."""
    try:
        return kind.empty_run(files, options)
    except (UnusableInputError, StoredReferenceError):
        return None
