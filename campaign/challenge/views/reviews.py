import re

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext, ngettext

from campaign.challenge.exports import downloads
from campaign.challenge.forms.filters import ReviewQueueForm
from campaign.challenge.forms.steps import DecisionForm, SeenForm
from campaign.challenge.permissions import may_change_challenge, may_design, may_see_reviews
from campaign.challenge.queries.reviews import last_decisions, review_context, review_warnings
from campaign.challenge.queries.utterances import sent_for, sent_utterance
from campaign.challenge.services import reviewing
from campaign.challenge.services.guards import Actor, raise_if_refused
from campaign.challenge.views import queues
from campaign.challenge.views.access import entry_page, for_entry
from campaign.models import Basis, Entry, State
from campaign.models.changes import Outcome
from campaign.models.utterances import REASONS
from campaign.permissions import Role
from campaign.web.pages import refusal_as_message
from scoring.challenge.records import Decision

_SELECTED = re.compile("([0-9]{1,18})-([0-9]{1,9})-([0-9]{1,18})")


@for_entry(may_see_reviews)
def card(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    filters, actor = ReviewQueueForm(request.GET, entry, State.PENDING), _reviewer(role, entry)
    queue, error = filters.queue(), None
    if request.method == "POST":
        try:
            return _decide_or_undo(request, entry, _required(actor))
        except ValidationError as refusal:
            error = refusal
    utterance, typed = queues.card_contents(request, filters, queue, DecisionForm)
    context = review_context(utterance, entry) if utterance else None
    return queues.card_page(
        request,
        role,
        entry,
        "review",
        filters=filters,
        utterance=utterance,
        review_context=context,
        left=queue.count(),
        error=error,
        typed=typed,
        prefill=typed or (context and context.own_rejection),
        reasons=REASONS,
        is_deciding=_is_deciding(actor, entry),
        last=last_decisions(entry, actor.user, actor.basis) if actor else [],
    )


@for_entry(may_see_reviews)
def listing(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    filters, actor = ReviewQueueForm(request.GET, entry, State.PENDING), _reviewer(role, entry)
    if request.method == "POST":
        with refusal_as_message(request):
            if "undo" in request.POST:
                reviewing.undo(entry, queues.posted_form(request, SeenForm).cleaned_data["seen"], _required(actor))
            else:
                _approve_selection(request, entry, _required(actor))
        return redirect(request.get_full_path())
    page = Paginator(filters.queue(), queues.PAGE_SIZE).get_page(request.GET.get("page"))
    return entry_page(
        request,
        role,
        entry,
        "review_list",
        filters=filters,
        query=queues.filter_query_string(request),
        page=page,
        warnings=review_warnings(list(page), entry),
        is_deciding=_is_deciding(actor, entry),
        last=last_decisions(entry, actor.user, actor.basis) if actor else [],
    )


@for_entry(may_see_reviews)
def sheet(request: HttpRequest, role: Role, entry: Entry, extension: str) -> HttpResponse:
    return downloads.review_sheet(entry, ReviewQueueForm(request.GET, entry, State.PENDING).queue(), extension)


def _reviewer(role: Role, entry: Entry) -> Actor | None:
    """Return who may review: designers until validation closes, and then organisers, who settle what is left."""
    if may_change_challenge(role) and not entry.challenge.validates_at(timezone.now()):
        return Actor(role.user, Basis.SETTLED)
    return Actor(role.user) if may_design(role, entry) else None


def _is_deciding(actor: Actor | None, entry: Entry) -> bool:
    return actor is not None and (actor.basis == Basis.SETTLED or entry.challenge.validates_at(actor.at))


def _required(actor: Actor | None) -> Actor:
    if actor is None:
        raise Http404
    return actor


def _decide_or_undo(request: HttpRequest, entry: Entry, actor: Actor) -> HttpResponse:
    if "undo" in request.POST:
        undone = reviewing.undo(entry, queues.posted_form(request, SeenForm).cleaned_data["seen"], actor)
        return queues.redirect_in_queue(request, at=undone[0].pk)
    form = queues.posted_form(request, DecisionForm)
    if (utterance := sent_utterance(entry, form.cleaned_data["utterance"])) is None:
        raise Http404
    raise_if_refused(reviewing.decide(entry, [form.decision_on(utterance)], actor))
    return queues.redirect_in_queue(request, after=utterance.pk)


def _approve_selection(request: HttpRequest, entry: Entry, actor: Actor) -> None:
    matches = filter(None, map(_SELECTED.fullmatch, request.POST.getlist("selected")))
    seen = {int(found[1]): (int(found[2]), int(found[3])) for found in matches}
    if not seen:
        raise ValidationError(gettext("Tick the utterances that you want to approve."))
    decisions = [
        Decision(each.full_id, seen[each.pk][0], approves=True, seen_review=seen[each.pk][1])
        for each in sent_for(entry).filter(pk__in=seen)
    ]
    changes = reviewing.decide(entry, decisions, actor)
    if count := sum(change.is_effective for change in changes):
        text = ngettext("%(count)d utterance is approved.", "%(count)d utterances are approved.", count)
        messages.success(request, text % {"count": count})
    for change in changes:
        if change.outcome == Outcome.REFUSED:
            messages.warning(request, f"{change.id}: {change.remarks[0].message(gettext)}")
