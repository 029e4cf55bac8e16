from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext as _

from campaign.models import Board, ReferenceFile, Track, TrackFile
from campaign.services import boards, rows
from campaign.services.slugs import free_slug
from scoring.contract import ReferenceFiles
from scoring.options import Scope

_EDITED_FIELDS = ["name", "description", "options", "only_phase"]


def save_track(track: Track, uploads: ReferenceFiles) -> Board | None:
    """Uploads replace the reference files of their role. Returns the new board, if runs are now scored otherwise."""
    latest = track.boards.last() if track.pk else None
    replaced = {role: sources for role, sources in uploads.items() if sources}
    kept = [file for file in latest.files.all() if file.role not in replaced] if latest else []
    board = None
    if replaced or (latest and track.kind.values(latest.options, Scope.MEASURE) != boards.measure_options(track)):
        sources = {**(latest.sources_by_role() if latest else uploads), **replaced}
        _check_complete(track, sources)
        board = boards.draft_board(track, sources)

    added = [
        (ReferenceFile(track=track, role=role), ContentFile(source.data, source.name))
        for role, sources_of_role in replaced.items()
        for source in sources_of_role
    ]
    with rows.storing(added):
        track.slug = track.slug or free_slug(track.name, track.campaign.tracks.all())
        if track.pk:
            _check_edit(track, latest)
        rows.save(track, _EDITED_FIELDS if track.pk else None)
        if board:
            boards.start_board(board, kept + ReferenceFile.objects.bulk_create(file for file, _content in added))
    return board


@transaction.atomic
def delete_track(track: Track) -> None:
    names = [file.file.name for file in (*track.files.all(), *track.reference_files.all())]
    rows.delete(track, _("This track has runs, so it cannot be deleted."))
    transaction.on_commit(partial(rows.remove_files, names))


def add_file(file: TrackFile, content: "File[Any]") -> None:
    same_size = ReferenceFile.objects.filter(track__campaign=file.track.campaign, size=content.size)
    if any(reference.as_source().data == b"".join(content.chunks()) for reference in same_size):
        raise ValidationError(_("This file is one of the campaign’s secret references, so it was not added."))
    with rows.storing([(file, content)]):
        rows.save(file)


def remove_file(file: TrackFile) -> None:
    file.delete()
    rows.remove_files([file.file.name])


def _check_edit(track: Track, board_seen: Board | None) -> None:
    if rows.locked(track).boards.last() != board_seen:
        raise ValidationError(_("Another organiser has just changed how this track is scored. Look, then save again."))
    if track.only_phase and track.submissions.exclude(phase=track.only_phase).exists():
        raise ValidationError({"only_phase": _("This track already has runs in another phase.")})


def _check_complete(track: Track, sources: ReferenceFiles) -> None:
    for role in track.kind.reference_roles:
        if role.required and not sources[role.name]:
            raise ValidationError(_("The reference also needs this file: %(file)s.") % {"file": _(role.label)})
