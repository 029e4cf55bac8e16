"""A valid run with no real answer, which shows participants what their runs must look like."""

from contextlib import suppress
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain

from django.http import Http404, HttpResponse
from django.utils import timezone

from campaign.exports.downloads import generated_download
from campaign.models import Board, Track
from campaign.permissions import Role, may_download_files
from campaign.services.jobs import subprocesses
from scoring.kinds.previews import read_empty_run
from scoring.notes import Notes, UnusableInputError
from scoring.sources import Source

_LINES_SHOWN = 6
_BYTES_SHOWN = 2000


def empty_run_download(role: Role, track: Track) -> HttpResponse:
    board = _open_board(role, track)
    if board is None or (run := _empty_run(board)) is None:
        raise Http404
    name = f"{role.campaign.slug}-{track.slug}-{run.name}"
    return generated_download(run.data, name, "application/octet-stream")


def example_lines(role: Role, track: Track) -> str:
    """Return the first lines of the empty run, or nothing if the visitor may not have it."""
    with suppress(OSError):  # the upload page must open although the store is down
        if board := _open_board(role, track):
            return _first_lines(board, board.created_at)
    return ""


def _open_board(role: Role, track: Track) -> Board | None:
    return track.live_board if track.kind.has_empty_run and may_download_files(role, track, timezone.now()) else None


# A board never changes, so this is cached. The cache key includes the creation time, because ids can be reused.
@lru_cache(maxsize=100)
def _first_lines(board: Board, created_at: datetime) -> str:
    run = _empty_run(board)
    return "\n".join(run.data[:_BYTES_SHOWN].decode(errors="ignore").split("\n")[:_LINES_SHOWN]) if run else ""


def _empty_run(board: Board) -> Source | None:
    kind, files = board.track.kind, board.sources_by_role()
    reader = partial(read_empty_run, kind, files, kind.values(board.options))
    with suppress(UnusableInputError):  # a limit of time or memory
        return subprocesses.read(reader, Notes(), chain(*files.values()))[0]
    return None
