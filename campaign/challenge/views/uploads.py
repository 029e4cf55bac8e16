from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaign.challenge.forms.uploads import ImportForm
from campaign.challenge.permissions import (
    may_change_challenge,
    may_follow_challenge,
    may_see_entry,
    may_see_import,
    may_upload,
)
from campaign.challenge.services import imports
from campaign.challenge.views.access import for_entry
from campaign.challenge.views.queues import PAGE_SIZE
from campaign.exports.downloads import download
from campaign.forms.pasting import PASTED
from campaign.models import Entry, Import
from campaign.models.changes import Change, Outcome, Subject
from campaign.permissions import Role
from campaign.queries.lookups import require
from campaign.web.access import for_role
from campaign.web.pages import bind, is_from_script, outcome_as_message, page, refusal_as_message, refusals_on
from scoring.challenge.contents import Purpose

_STEP_ROUTES = {
    Purpose.INITIALS: "entry",
    Purpose.DERIVED: "desk",
    Purpose.REVIEWS: "review_list",
    Purpose.RESULTS: "results",
}
_MOST_PRESSING_FIRST = (Outcome.REFUSED, Outcome.CHANGED, Outcome.NEW, Outcome.ABSENT, Outcome.UNCHANGED)
_RECENT = 5


@for_entry(may_see_entry)
def for_step(request: HttpRequest, role: Role, entry: Entry, purpose: str) -> HttpResponse:
    require(purpose in _STEP_ROUTES and may_upload(role, entry, purpose))
    return _form_page(request, role, Import(challenge=entry.challenge, purpose=purpose, entry=entry, team=role.team))


@for_role(may_change_challenge)
def past(request: HttpRequest, role: Role) -> HttpResponse:
    return _form_page(request, role, Import(challenge=role.campaign.challenge, purpose=Purpose.PAST))


@for_role(may_follow_challenge)
def detail(request: HttpRequest, role: Role, import_id: int) -> HttpResponse:
    upload = _upload(role, import_id)
    if is_from_script(request):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"} if upload.job.is_finished else {})
    stored = upload.stored_changes if upload.stage in ("preview", "applied") else []
    counts = Counter((change["subject"], change["outcome"]) for change in stored)
    present = [outcome for outcome in _MOST_PRESSING_FIRST if any(counts[subject, outcome] for subject in Subject)]
    shown = next((outcome for outcome in present if outcome == request.GET.get("show")), next(iter(present), None))
    listed = Paginator([each for each in stored if each["outcome"] == shown], PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    summary = [(subject, [counts[subject, outcome] for outcome in Outcome]) for subject in Subject]
    return _page(
        request,
        role,
        upload,
        "import",
        summary=[(subject, row) for subject, row in summary if any(row)],
        outcomes=list(Outcome),
        present=present,
        shown=shown,
        page=listed,
        changes=[Change.restored(change) for change in listed],
        refused=sum(counts[subject, Outcome.REFUSED] for subject in Subject),
        has_several_files=len({note.file for note in upload.facts}) > 1,
        may_apply=may_upload(role, upload.entry, upload.purpose),
    )


@for_role(may_follow_challenge)
@require_POST
def apply(request: HttpRequest, role: Role, import_id: int) -> HttpResponse:
    upload = _upload(role, import_id, to_change=True)
    with refusal_as_message(request):
        imports.confirm(upload, request.POST.get("seen", ""))
    return redirect(upload)


@for_role(may_follow_challenge)
@require_POST
def discard(request: HttpRequest, role: Role, import_id: int) -> HttpResponse:
    upload = _upload(role, import_id, to_change=True)
    with outcome_as_message(request, _("The upload is discarded. It changed nothing.")):
        imports.discard(upload)
    return redirect(_form_url(upload))


@for_role(may_follow_challenge)
def file(request: HttpRequest, role: Role, import_id: int, file_id: int) -> HttpResponseBase:
    return download(get_object_or_404(_upload(role, import_id).files, pk=file_id))


def _upload(role: Role, import_id: int, *, to_change: bool = False) -> Import:
    uploads = role.campaign.challenge.imports.select_related("job").defer("stored_changes")
    upload = get_object_or_404(uploads, pk=import_id)
    require(may_see_import(role, upload) and (not to_change or may_upload(role, upload.entry, upload.purpose)))
    return upload


def _form_page(request: HttpRequest, role: Role, upload: Import) -> HttpResponse:
    upload.author = role.user
    alike = upload.challenge.imports.filter(purpose=upload.purpose, entry=upload.entry, team=upload.team)
    recent = list(alike.select_related("job").prefetch_related("files").defer("stored_changes")[:_RECENT])
    # Pasted text that was refused is put back in the form, to be corrected.
    refused_files = recent[0].files.all() if recent and recent[0].stage == "failed" else []
    pasted = [file for file in refused_files if file.file_name == PASTED]
    initial = {"text": pasted[0].as_source().data.decode(errors="replace")} if pasted else {}
    form = bind(request, ImportForm, upload=upload, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            return redirect(imports.start(upload, form.sources()))
    return _page(request, role, upload, "upload", form=form, recent=recent)


def _form_url(upload: Import) -> str:
    if upload.entry:
        return upload.entry.url("upload_step", upload.purpose)
    return reverse("load_past", args=[upload.challenge.campaign.slug])


def _step_url(upload: Import) -> str:
    entry = upload.entry
    if entry is None:
        return reverse("progress", args=[upload.challenge.campaign.slug])
    if version := entry.system.versions.filter(label=upload.version_label).first():
        return entry.url("version_results", version.pk)
    return entry.url(_STEP_ROUTES[Purpose(upload.purpose)])


def _page(request: HttpRequest, role: Role, upload: Import, name: str, **context: object) -> HttpResponse:
    entry = upload.entry
    return page(
        request,
        role,
        f"challenge/{name}.html",
        layout="layouts/entry.html" if entry else "layouts/organise.html",
        entry=entry,
        challenge=upload.challenge,
        upload=upload,
        form_url=_form_url(upload),
        step_url=_step_url(upload),
        **context,
    )
