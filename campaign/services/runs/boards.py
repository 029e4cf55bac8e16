"""When a reference, an option or a scorer changes, every run is scored again, and then the board switches."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from campaign.models import Board, Evaluation, Job, ReferenceFile, Submission, Track
from campaign.services import db
from campaign.services.audit import differences, log
from campaign.services.audit.authorship import on_behalf_of
from campaign.services.audit.log import Action, Subject
from campaign.services.jobs import queue, subprocesses
from campaign.services.notifications import events
from scoring.kinds.contract import ReferenceFiles, View
from scoring.kinds.options import Options, Scope
from scoring.kinds.registry import all_kinds
from scoring.kinds.uninstalled import summary_of
from scoring.notes import Note, Notes, UnusableInputError, translatable

MOST_VIEWS = 60

_REPLACED = Note("replaced", translatable("The way of scoring has changed, and this run is being scored again."))

logger = logging.getLogger(__name__)


def measure_options(track: Track) -> Options:
    return track.kind.values(track.options, Scope.MEASURE)


def draft_board(track: Track, sources: ReferenceFiles, *, is_correction: bool = False) -> Board:
    """Return an unsaved board. Reading the reference may be slow or raise UnusableInputError, so no lock is held."""
    kind, options = track.kind, measure_options(track)
    earlier = track.live_board.sources_by_role() if is_correction and track.live_board else {}
    reader = partial(kind.check_reference, sources, options, earlier=earlier)
    notes = Notes(is_gathering=track.accepts_annotator_lists)
    views, notes = subprocesses.read(reader, notes, chain(*sources.values(), *earlier.values()))
    board = Board(
        awaits_confirmation=is_correction,
        track=track,
        options=options,
        scorer_version=kind.version,
        signature=kind.signature(sources, options),
        stored_views=[view._asdict() for view in views],
    )
    board.keep_notes(notes)
    return board


@transaction.atomic
def start_board(board: Board, files: Sequence[ReferenceFile]) -> None:
    """Score every run on the board. If it follows a correction that awaits confirmation, so does this board."""
    # Uploads take the same lock, so each run is either listed here or sees the new board.
    track = db.locked(board.track)
    submissions = list(track.submissions.counted().only("track", "team", "options").order_by("received_at"))
    # A board that never went live never will, and one of another scorer version can get no more scores.
    outdated = track.boards.exclude(pk=track.live_board_id or 0, scorer_version=board.scorer_version)
    queue.cancel(Job.objects.filter(evaluation__board__in=outdated), _REPLACED)
    previous = track.boards.last()
    board.awaits_confirmation |= bool(previous and previous.awaits_confirmation)
    board.number = track.boards.count() + 1
    board.save()
    board.files.set(files)
    action = Action.CHANGED if previous else Action.ADDED
    log.record(track.campaign, Subject.REFERENCE, action, track, differences.of_boards(previous, board))
    _add_views(board, [submission.options for submission in submissions])
    evaluate(submissions, [board], is_background=True)
    switch_if_ready(track)


def add_requested_view(submission: Submission, track: Track) -> None:
    """If the run asks for a view that the track lacks, all runs are scored in it. The track must be locked."""
    latest = track.boards.latest("number")
    if _new_views(latest, [submission.options]):
        kept = ("options", "scorer_version", "signature", "stored_views", "stored_facts", "stored_warnings")
        start_board(Board(track=track, **{name: getattr(latest, name) for name in kept}), list(latest.files.all()))


def current_boards(track: Track) -> list[Board]:
    """Return the live board, and the one that is about to replace it, if any."""
    live, latest = track.live_board, track.boards.latest("number")
    return [live, latest] if live and live != latest and live.scorer_version == latest.scorer_version else [latest]


def evaluate(submissions: Sequence[Submission], boards: Sequence[Board], *, is_background: bool = False) -> None:
    pairs = [(submission, board) for board in boards for submission in submissions]
    if not pairs:
        return
    campaign_id, team_ids = boards[0].track.campaign_id, [submission.team_id for submission, _ in pairs]
    queued = queue.enqueue(Evaluation.JOB_TYPE, campaign_id, team_ids, is_background=is_background)
    Evaluation.objects.bulk_create(
        Evaluation(submission=submission, board=board, job=job)
        for (submission, board), job in zip(pairs, queued, strict=True)
    )


@transaction.atomic
def switch_if_ready(track: Track) -> None:
    track = db.locked(track)
    latest = track.boards.last()
    # Runs uploaded since the change are not waited for, or a busy evening would hold the switch back.
    awaited = {"job__is_background": True, "job__state__in": Job.UNFINISHED, "job__not_before__lt": Job.HELD_UNTIL}
    if latest is None or latest.awaits_confirmation or latest.evaluations.filter(**awaited).exists():
        return
    is_new = track.boards.filter(pk=latest.pk, live_since=None).update(live_since=timezone.now())
    replaced, track.live_board = track.live_board, latest
    track.save(update_fields=["live_board"])
    if is_new:
        events.runs_failed(latest.evaluations.all())
    if is_new and replaced:
        queue.cancel(Job.objects.filter(evaluation__board=replaced, not_before=Job.HELD_UNTIL), _REPLACED)
        events.scores_changed(replaced, latest)


def switch_all_ready() -> None:
    for track in Track.objects.filter(boards__gt=F("live_board"), boards__awaits_confirmation=False).distinct():
        switch_if_ready(track)


@on_behalf_of(None)
def follow_installed_kinds() -> None:
    """Bring the tracks up to date after an upgrade. If a scorer's figures have changed, its runs are scored again."""
    for track in Track.objects.filter(kind_name__in=[kind.name for kind in all_kinds()]).select_related("campaign"):
        if track.kind_summary != (summary := summary_of(track.kind)):
            Track.objects.filter(pk=track.pk).update(kind_summary=summary)
        latest = track.boards.last()
        if latest and latest.scorer_version != track.kind.version and not track.campaign.is_archived:
            try:
                start_board(draft_board(track, latest.sources_by_role()), list(latest.files.all()))
            except (UnusableInputError, OSError):
                logger.exception("The reference of %s needs to be uploaded again", track.get_absolute_url())


def _add_views(board: Board, run_options: Iterable[Options]) -> None:
    board.stored_views = [view._asdict() for view in (*board.views, *_new_views(board, run_options))]
    board.save(update_fields=["stored_views"])


def _new_views(board: Board, run_options: Iterable[Options]) -> list[View]:
    kind, views = board.track.kind, {view.name: view for view in board.views}
    files = board.sources_by_role(kind.public_roles)
    for options in {str(each): each for each in run_options}.values():
        with suppress(UnusableInputError):  # the run does not fit the new files, and its scoring will say so
            if view := kind.own_view(files, kind.values({**options, **board.options})):
                views.setdefault(view.name, view)
    return list(views.values())[len(board.views) : MOST_VIEWS]
