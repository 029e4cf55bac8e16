"""When a reference, an option or a scorer changes, every run is scored again, and then the board switches."""

import logging
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import F

from campaign.models import Board, Campaign, Evaluation, Job, ReferenceFile, Submission, Track
from campaign.services import jobs, rows
from scoring.contract import ReferenceFiles
from scoring.notes import Notes, UnusableInputError
from scoring.options import Options, Scope

logger = logging.getLogger(__name__)


def measure_options(track: Track) -> Options:
    return track.kind.values(track.options, Scope.MEASURE)


def draft_board(track: Track, sources: ReferenceFiles) -> Board:
    """An unsaved board. Reading the reference may be slow or raise UnusableInputError, so no lock is held here."""
    kind, options, notes = track.kind, measure_options(track), Notes()
    reference = kind.read_reference(sources, kind.values(options), notes)
    board = Board(
        track=track,
        options=options,
        scorer_version=kind.version,
        signature=kind.signature(sources, options),
        stored_views=[asdict(view) for view in kind.views(reference)],
    )
    board.keep_notes(notes)
    return board


@transaction.atomic
def start_board(board: Board, files: Sequence[ReferenceFile]) -> None:
    # Uploads take the same lock, so each run is either listed here or sees the new board.
    track = rows.locked(board.track)
    board.number = track.boards.count() + 1
    board.save()
    board.files.set(files)
    evaluate(list(track.submissions.counted().only("track", "team").order_by("received_at")), [board])
    switch_if_ready(track)


def evaluate(submissions: Sequence[Submission], boards: Sequence[Board]) -> None:
    pairs = [(submission, board) for board in boards for submission in submissions]
    queued = jobs.enqueue([submission.team_id for submission, _ in pairs])
    Evaluation.objects.bulk_create(
        Evaluation(submission=submission, board=board, job=job)
        for (submission, board), job in zip(pairs, queued, strict=True)
    )


@transaction.atomic
def switch_if_ready(track: Track) -> None:
    track = rows.locked(track)
    unfinished = Evaluation.objects.filter(job__state__in=Job.UNFINISHED).values("board")
    if ready := track.boards.filter(pk__gt=track.live_board_id or 0).exclude(pk__in=unfinished).last():
        track.live_board = ready
        track.save(update_fields=["live_board"])


def switch_all_ready() -> None:
    for track in Track.objects.filter(boards__gt=F("live_board")).distinct():
        switch_if_ready(track)


def follow_scorer_versions() -> None:
    """After an upgrade that changes a scorer's figures, old and new ones must not share a board."""
    for track in Track.objects.exclude(campaign__status=Campaign.Status.ARCHIVED):
        latest = track.boards.last()
        if latest and latest.scorer_version != track.kind.version:
            try:
                start_board(draft_board(track, latest.sources_by_role()), list(latest.files.all()))
            except (UnusableInputError, OSError):
                logger.exception("The reference of %s needs to be uploaded again", track.get_absolute_url())
