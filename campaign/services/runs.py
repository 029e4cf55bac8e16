"""The one way in for a run."""

import hashlib
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.models import Phase, Submission, SystemVersion, Team, Track, User
from campaign.queries.admission import admission
from campaign.services import boards, rows
from scoring.notes import Notes
from scoring.options import Options, Scope
from scoring.sources import Source


@dataclass(frozen=True)
class Upload:
    track: Track
    version: SystemVersion
    user: User
    source: Source
    options: Options = field(default_factory=dict)
    comment: str = ""
    intended_phase: Phase | None = None


class RepeatedUploadError(ValidationError):
    """The team has this very run already, as after a double click."""

    def __init__(self, earlier: Submission) -> None:
        super().__init__(_("You had already uploaded this file for this system, so it used no further quota."))
        self.earlier = earlier


def submit(upload: Upload) -> Submission:
    """Check, store and queue a run. Raises ValidationError or UnusableInputError, and then costs no quota."""
    track, kind = upload.track, upload.track.kind
    submission = Submission(
        track=track,
        team=upload.version.system.team,
        version=upload.version,
        uploaded_by=upload.user,
        comment=upload.comment,
        options=kind.values(track.options, Scope.INTAKE) | kind.values(upload.options, Scope.RUN),
        digest=hashlib.sha256(upload.source.data).hexdigest(),
        # The deadline is held against this moment, however long checking and scoring take.
        received_at=timezone.now(),
    )
    _admit(submission, submission.team, track, upload.intended_phase)
    notes = Notes()
    kind.read_run(upload.source, kind.values({**track.options, **submission.options}), notes)
    submission.keep_notes(notes)

    with rows.storing([(submission, ContentFile(upload.source.data, upload.source.name))]):
        # The team's lock guards its quota and its numbering, and the track's guards its list of boards.
        track, team = rows.locked(track), rows.locked(submission.team)
        _admit(submission, team, track, upload.intended_phase)
        submission.number = (team.submissions.aggregate(last=Max("number"))["last"] or 0) + 1
        submission.save()
        boards.evaluate([submission], list(track.boards.filter(pk__gte=track.live_board_id or 0)))
    return submission


def _admit(submission: Submission, team: Team, track: Track, intended_phase: Phase | None) -> None:
    allowed = admission(team, track, submission.received_at)
    repeats = team.submissions.counted().filter(
        track=track, phase=intended_phase or allowed.phase, version=submission.version, digest=submission.digest
    )
    if earlier := next((run for run in repeats if run.options == submission.options), None):
        raise RepeatedUploadError(earlier)
    if allowed.refusal or allowed.phase is None:
        raise ValidationError(allowed.refusal)
    if intended_phase and intended_phase != allowed.phase:
        message = _("“%(old)s” has closed. Upload again if you want this run to count in “%(new)s”.")
        raise ValidationError(message % {"old": intended_phase, "new": allowed.phase})
    submission.phase = allowed.phase
