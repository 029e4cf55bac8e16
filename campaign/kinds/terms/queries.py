"""A term track's reference and runs, read again from their files when someone asks for an analysis."""

from functools import lru_cache

from campaign.models import Board, Submission
from scoring.notes import Notes
from scoring.terms import KIND
from scoring.terms.references import Reference
from scoring.terms.runs import Run


def reference_of(board: Board) -> Reference:
    return _reference(board, board.created_at)


def candidates_of(run: Submission) -> Run:
    return _candidates(run, run.file.name)


# Boards and runs never change. The cache keys include the creation time or file name, because ids can be reused.
@lru_cache(maxsize=4)
def _reference(board: Board, created_at: object) -> Reference:
    return KIND.stored_reference(board.sources_by_role(), board.options)


@lru_cache(maxsize=2)
def _candidates(run: Submission, stored_name: object) -> Run:
    return KIND.read_run(run.as_source(), run.options, Notes())
