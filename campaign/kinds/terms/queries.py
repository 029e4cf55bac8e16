"""The track, measure, reference and runs that an analysis is about. Files are read again when someone asks."""

from functools import lru_cache

from django.http import Http404

from campaign.models import Board, Submission, Track
from campaign.permissions import Role, may_see_reference
from campaign.queries.lookups import chosen_by_name, require, track_of
from scoring.kinds.contract import Measure
from scoring.notes import Notes
from scoring.terms import KIND
from scoring.terms.references import Reference
from scoring.terms.runs import Run

ROWS_PER_PAGE = 200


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


def term_track(role: Role, track_slug: str) -> Track:
    track = track_of(role, track_slug)
    require(track.kind_name == KIND.name)
    return track


def term_tracks(role: Role) -> list[Track]:
    return list(role.campaign.tracks.filter(kind_name=KIND.name).select_related("live_board"))


def requested_measure(name: str | None, track: Track) -> Measure:
    kind = track.kind
    return chosen_by_name(name, kind.measures, kind.headline)


def readable_reference(role: Role, track: Track) -> Reference:
    if track.kind_name != KIND.name or track.live_board is None or not may_see_reference(role, track):
        raise Http404
    return reference_of(track.live_board)
