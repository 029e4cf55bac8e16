from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from campaign.challenge.exports import downloads
from campaign.challenge.forms.filters import ALL, SAMPLE_SIZE, ResultQueueForm
from campaign.challenge.forms.steps import SeenForm, VerdictForm
from campaign.challenge.permissions import may_design, may_see_reviews
from campaign.challenge.queries.results import (
    checks_of,
    last_judgement,
    last_verdict,
    results_for,
    verdict_counts,
    verdicts_to_carry,
)
from campaign.challenge.queries.utterances import sent_utterance
from campaign.challenge.services import judging
from campaign.challenge.services.guards import Actor
from campaign.challenge.views import queues
from campaign.challenge.views.access import entry_page, for_entry
from campaign.forms.teams import VersionForm
from campaign.models import Entry, State, SystemVersion
from campaign.permissions import Role
from campaign.queries.lookups import require
from campaign.services import db
from campaign.web.pages import bind, refusal_as_message, refusals_on
from scoring.challenge.analysis import UNJUDGED


@for_entry(may_see_reviews)
def overview(request: HttpRequest, role: Role, entry: Entry, version_id: int | None = None) -> HttpResponse:
    versions = entry.system.versions.all()
    version = versions.latest("pk") if version_id is None else get_object_or_404(versions, pk=version_id)
    require(request.method != "POST" or may_design(role, entry))
    form = bind(request, VersionForm, instance=SystemVersion(system=entry.system))
    if form.is_valid():
        with refusals_on(form):
            db.save(form.instance)
            return redirect(entry.url("version_results", form.instance.pk))
    filters, counts = ResultQueueForm(request.GET, entry, ALL), verdict_counts(version)
    page = Paginator(filters.queue(version), queues.PAGE_SIZE).get_page(request.GET.get("page"))
    standing = results_for(version, list(page))
    approved = entry.utterances.counted().filter(state=State.APPROVED).count()
    return entry_page(
        request,
        role,
        entry,
        "results",
        version=version,
        versions=versions,
        form=form,
        filters=filters,
        query=queues.filter_query_string(request, show=filters.shown),
        page=page,
        rows=[(utterance, standing.get(utterance.pk)) for utterance in page],
        counts=counts,
        approved=approved,
        unjudged=approved - sum(counts.values()),
        checks=(checks := checks_of(version)),
        next_sample=checks.checked + SAMPLE_SIZE,
        to_carry=len(verdicts_to_carry(version)),
    )


@for_entry(may_design)
def card(request: HttpRequest, role: Role, entry: Entry, version_id: int) -> HttpResponse:
    version = get_object_or_404(entry.system.versions, pk=version_id)
    filters = ResultQueueForm(request.GET, entry, UNJUDGED)
    queue, error = filters.queue(version), None
    if request.method == "POST":
        try:
            return _judge_or_undo(request, entry, version, Actor(role.user))
        except ValidationError as refusal:
            error = refusal
    utterance, typed = queues.card_contents(request, filters, queue, VerdictForm)
    results = (
        utterance.results.standing().select_related("version", "carried_from").order_by("version") if utterance else []
    )
    return queues.card_page(
        request,
        role,
        entry,
        "judge",
        version=version,
        filters=filters,
        utterance=utterance,
        result=next((each for each in results if each.version == version), None),
        other_results=[each for each in results if each.version != version and each.verdict],
        left=queue.count(),
        error=error,
        prefill=typed or (utterance and last_judgement(version, utterance)),
        last=last_verdict(version, role.user),
    )


@for_entry(may_design)
@require_POST
def carry_over(request: HttpRequest, role: Role, entry: Entry, version_id: int) -> HttpResponse:
    with refusal_as_message(request):
        count = judging.carry_over(get_object_or_404(entry.system.versions, pk=version_id), Actor(role.user))
        text = ngettext("%(count)d verdict is carried over.", "%(count)d verdicts are carried over.", count)
        messages.success(request, text % {"count": count} if count else _("There was nothing to carry over."))
    return redirect(entry.url("version_results", version_id))


@for_entry(may_see_reviews)
def approved_set(request: HttpRequest, role: Role, entry: Entry, extension: str) -> HttpResponse:
    return downloads.approved_set(entry, extension)


@for_entry(may_see_reviews)
def download(request: HttpRequest, role: Role, entry: Entry, version_id: int, extension: str) -> HttpResponse:
    return downloads.results(entry, get_object_or_404(entry.system.versions, pk=version_id), extension)


def _judge_or_undo(request: HttpRequest, entry: Entry, version: SystemVersion, actor: Actor) -> HttpResponse:
    if "undo" in request.POST:
        undone = judging.undo(version, queues.posted_form(request, SeenForm).cleaned_data["seen"], actor)
        return queues.redirect_in_queue(request, at=undone.pk)
    form = queues.posted_form(request, VerdictForm)
    if (utterance := sent_utterance(entry, form.cleaned_data["utterance"])) is None:
        raise Http404
    judging.judge(
        version,
        form.judgement_on(utterance),
        form.cleaned_data["seen"],
        actor,
        as_meaning=form.cleaned_data["as_meaning"],
    )
    return queues.redirect_in_queue(request, after=utterance.pk)
