"""The API for doing any step with files. A worker previews them, and applies them once the preview is confirmed."""

from collections import Counter
from datetime import datetime
from typing import Literal, Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.datastructures import MultiValueDict
from ninja import File, Form, Path, Query, Router, Status, UploadedFile

from campaign.api.access import CampaignPath
from campaign.api.errors import require_valid
from campaign.api.schemas import Input, Number, Output, Page, Paging, Remark
from campaign.challenge.api.access import CHALLENGE, ENTRY, EntryPath
from campaign.challenge.api.changes import Change
from campaign.challenge.forms.uploads import ImportForm
from campaign.challenge.permissions import may_follow_challenge, may_see_import, may_upload
from campaign.challenge.services import imports
from campaign.models import Import, changes
from campaign.queries.lookups import arrival_time, require

router = Router(tags=["Challenge: files"])

_UPLOAD = CHALLENGE + "/uploads/{int:upload_id}"


class UploadPath(CampaignPath):
    upload_id: Number

    def fetch(self, request: HttpRequest, *, to_change: bool = False) -> Import:
        role = self.role(request, may_follow_challenge)
        upload = get_object_or_404(role.campaign.challenge.imports.select_related("job"), pk=self.upload_id)
        require(may_see_import(role, upload) and (not to_change or may_upload(role, upload.entry, upload.purpose)))
        return upload


class NewUpload(Input):
    purpose: Literal["initials", "derived", "reviews", "results"]
    encoding: str = ""
    """Give an encoding only if the files' accented letters are not recognised."""
    version_id: Number | None = None
    """An upload of results adds to this version of the system, or corrects it."""
    new_version: str = ""
    """An upload of results starts a new version with this label. Give it instead of `version_id`."""


class Confirmation(Input):
    digest: str
    """The digest of the preview that you have read."""


class Upload(Output):
    id: int
    system_id: int | None
    purpose: str
    file_names: list[str]
    created_at: datetime
    stage: str
    """The stage is `reading`, then `preview` or `failed`.

    Once confirmed it is `applying`, then `applied`, or `preview` again if the preview was out of date.
    """
    digest: str
    outcomes: dict[str, int]
    """The number of changes with each outcome."""
    reading: list[Remark]
    warnings: list[Remark]
    problems: list[Remark]

    @classmethod
    def of(cls, upload: Import) -> Self:
        return cls(
            id=upload.pk,
            system_id=upload.entry_id,
            purpose=upload.purpose,
            file_names=[file.file_name for file in upload.files.all()],
            created_at=upload.created_at,
            stage=upload.stage,
            digest=upload.digest,
            outcomes=Counter(each["outcome"] for each in upload.stored_changes),
            reading=Remark.all_of(upload.facts),
            warnings=Remark.all_of(upload.warnings),
            problems=Remark.all_of(upload.job.failure),
        )


@router.post(ENTRY + "/uploads", response={200: Upload, 201: Upload})
def start_upload(
    request: HttpRequest, path: Path[EntryPath], files: File[list[UploadedFile]], submitted: Form[NewUpload]
) -> Status[Upload]:
    """Upload files, which change nothing until you confirm. Repeating a waiting upload answers 200 with that one."""
    role, entry = path.fetch(request, lambda role, entry: may_upload(role, entry, submitted.purpose))
    upload = Import(challenge=entry.challenge, purpose=submitted.purpose, entry=entry, team=role.team, author=role.user)
    data = {
        "encoding": submitted.encoding,
        "version": submitted.version_id or "new",
        "new_version": submitted.new_version,
    }
    form = ImportForm(data, MultiValueDict({"file": files}), upload=upload)
    require_valid(form, {"file": "files", "version": "version_id"})
    started = imports.start(upload, form.sources(), reused_stages=("reading", "preview", "applying"))
    return Status(201 if started is upload else 200, Upload.of(started))


@router.get(_UPLOAD, response=Upload)
def get_upload(request: HttpRequest, path: Path[UploadPath]) -> Upload:
    return Upload.of(path.fetch(request))


@router.get(_UPLOAD + "/changes", response=Page[Change])
def list_upload_changes(request: HttpRequest, path: Path[UploadPath], paging: Query[Paging]) -> Page[Change]:
    """List the changes that an upload would make or, once it is applied, those that it made."""
    return paging.of(path.fetch(request).stored_changes, lambda stored: Change.of(changes.Change.restored(stored)))


@router.post(_UPLOAD + "/confirm", response=Upload)
def confirm_upload(request: HttpRequest, path: Path[UploadPath], body: Confirmation) -> Upload:
    """Apply an upload, provided that its preview still holds. Deadlines are checked against this request's time."""
    imports.confirm(path.fetch(request, to_change=True), body.digest, arrival_time(request))
    return Upload.of(path.fetch(request))


@router.delete(_UPLOAD, response={204: None})
def discard_upload(request: HttpRequest, path: Path[UploadPath]) -> None:
    imports.discard(path.fetch(request, to_change=True))
