from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from campaign.exports.empty_runs import example_lines
from campaign.forms.runs import BaselineForm, RunForm, UploadForm
from campaign.models import SystemVersion
from campaign.permissions import Role, has_team, may_change_tracks
from campaign.queries.lookups import arrival_time, track_of, user_of
from campaign.queries.runs.admission import admission
from campaign.services.runs import standings, submissions
from campaign.web.access import for_role
from campaign.web.pages import bind, page, refusals_on


@for_role(has_team)
def upload(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    assert role.team is not None
    track = track_of(role, track_slug)
    form = bind(request, UploadForm, team=role.team, track=track)
    if form.is_valid() and (response := _send(request, form, form.cleaned_data["version"])):
        return response
    now = timezone.now()
    allowed = admission(role.team, track, now)
    example = example_lines(role, track)
    return page(request, role, "runs/upload.html", form=form, track=track, admission=allowed, now=now, example=example)


@for_role(may_change_tracks)
def baseline(request: HttpRequest, role: Role, track_slug: str) -> HttpResponse:
    track = track_of(role, track_slug)
    form = bind(request, BaselineForm, track=track)
    if form.is_valid():
        with refusals_on(form):
            # Check first, so that a file that is refused or only checked leaves no system behind.
            checked = submissions.check(form.upload_by(user_of(request), SystemVersion(), None))
            if "check_only" in request.POST:
                form.checked = checked
            elif response := _send(request, form, standings.baseline_version(role.campaign, form.cleaned_data["name"])):
                return response
    return page(request, role, "organise/baseline.html", form=form, track=track)


def _send(request: HttpRequest, form: RunForm, version: SystemVersion) -> HttpResponse | None:
    """Submit or check the run. Return None to show the form again, with its problems or the result of the check."""
    sent = form.upload_by(user_of(request), version, arrival_time(request))
    with refusals_on(form):
        if "check_only" in request.POST:
            form.checked = submissions.check(sent)
            return None
        try:
            return redirect(submissions.submit(sent))
        except submissions.RepeatedUploadError as repeated:
            messages.info(request, repeated.message)
            return redirect(repeated.earlier)
    return None
