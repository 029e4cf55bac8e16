"""Services that start, confirm and discard an upload. A job reads its files."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.models import Import, ImportFile, Job
from campaign.services import db, storage
from campaign.services.audit import log
from campaign.services.audit.log import Action, Subject
from campaign.services.jobs import queue
from scoring.sources import Source

_CHOICES = ("challenge", "entry", "team", "purpose", "encoding", "version", "new_version")


class _RepeatedUploadError(ValidationError):
    """This refusal makes the store remove the files that it has just written."""

    def __init__(self, earlier: Import) -> None:
        super().__init__("repeated")
        self.earlier = earlier


def start(upload: Import, sources: Sequence[Source], reused_stages: Collection[str] = ("reading",)) -> Import:
    """Store and return the upload. If it repeats the last one, which is at one of these stages, return that one."""
    files = [(ImportFile(upload=upload), ContentFile(source.data, source.name)) for source in sources]
    try:
        with storage.storing(files):
            db.locked(upload.team or upload.challenge)  # identical uploads that arrive together take turns
            _refuse_repeat(upload, sources, reused_stages)
            [upload.job] = queue.enqueue(Import.JOB_TYPE, upload.challenge_id, [upload.team_id])
            upload.save()
            ImportFile.objects.bulk_create(file for file, _content in files)
            log_upload(upload, Action.ADDED)
    except _RepeatedUploadError as repeat:
        return repeat.earlier
    return upload


@transaction.atomic
def confirm(upload: Import, seen_digest: str, received_at: datetime | None = None) -> None:
    upload = db.locked(upload)
    if upload.confirmed_at and upload.stage != "failed":
        return  # the button was clicked twice
    if upload.stage != "preview" or upload.digest != seen_digest:
        raise ValidationError(_("The preview has changed. Check it again."))
    previewing, [upload.job] = upload.job, queue.enqueue(Import.JOB_TYPE, upload.challenge_id, [upload.team_id])
    upload.confirmed_at = received_at or timezone.now()
    upload.save(update_fields=["job", "confirmed_at"])
    previewing.delete()


@transaction.atomic
def discard(upload: Import) -> None:
    upload = db.locked(upload)
    if upload.stage not in ("preview", "failed"):
        raise ValidationError(_("Only an upload that waits for you, or that was refused, can be discarded."))
    log_upload(upload, Action.REMOVED)
    remove(Import.objects.filter(pk=upload.pk))


@transaction.atomic
def remove(uploads: QuerySet[Import]) -> None:
    """Delete the uploads with their files and their jobs."""
    stored = list(ImportFile.objects.filter(upload__in=uploads).values_list("file", flat=True))
    job_ids = list(uploads.values_list("job", flat=True))
    uploads.delete()
    Job.objects.filter(pk__in=job_ids).delete()
    transaction.on_commit(partial(storage.remove_files, stored))


def log_upload(upload: Import, action: str) -> None:
    """Record an organiser's upload in the audit log. A team's uploads are private, even from organisers."""
    if upload.team_id is None:
        log.record(upload.challenge.campaign, Subject.PAST, action, upload)


def _refuse_repeat(upload: Import, sources: Sequence[Source], stages: Collection[str]) -> None:
    alike = Import.objects.filter(**{name: getattr(upload, name) for name in _CHOICES})
    last = alike.select_related("job").first()
    if last is None or last.stage not in stages:
        return
    # Sizes are compared first, so that the store is seldom read while the lock is held.
    if list(last.files.values_list("file_name", "size")) == [(each.name, len(each.data)) for each in sources]:
        with storage.refusing_on_store_error():
            if [file.as_source() for file in last.files.all()] == list(sources):
                raise _RepeatedUploadError(last)
