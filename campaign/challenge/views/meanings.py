from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from campaign.challenge.forms.meanings import IgnoredKeysForm, MeaningsForm
from campaign.challenge.permissions import is_designer, may_design, may_see_reviews
from campaign.challenge.queries.utterances import sent_for, sent_utterance
from campaign.challenge.services import meanings
from campaign.challenge.services.guards import Actor
from campaign.challenge.views.access import entry_page, for_entry
from campaign.challenge.views.queues import PAGE_SIZE
from campaign.models import Entry, State
from campaign.permissions import Role
from campaign.queries.lookups import require
from campaign.web.pages import bind, outcome_on_form


@for_entry(may_see_reviews)
def overview(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    require(request.method != "POST" or may_design(role, entry))
    form = bind(request, IgnoredKeysForm, initial={"keys": ", ".join(entry.ignored_keys)})
    if form.is_valid():
        with outcome_on_form(request, form, _("The automatic verdicts are up to date.")):
            meanings.ignore_keys(entry, form.cleaned_data["keys"].split(","), Actor(role.user))
            return redirect(request.path)
    initials = entry.initials.all() if is_designer(role, entry) else entry.initials.filter(is_published=True)
    page = Paginator(initials, PAGE_SIZE).get_page(request.GET.get("page"))
    approved = sent_for(entry).filter(state=State.APPROVED, initial__in=list(page))
    own = list(approved.exclude(meaning_changes=False, meanings=[]))
    rows = [(initial, [each for each in own if each.initial == initial]) for initial in page]
    return entry_page(request, role, entry, "meanings/overview", form=form, page=page, rows=rows)


@for_entry(may_design)
def of_initial(request: HttpRequest, role: Role, entry: Entry, number: int) -> HttpResponse:
    initial = get_object_or_404(entry.initials, number=number)
    form = bind(request, MeaningsForm, meanings=initial.meanings)
    if form.is_valid():
        with outcome_on_form(request, form, _("The meaning is saved.")):
            meanings.set_for_initials(entry, {number: form.meanings()}, Actor(role.user))
            return redirect(f"{entry.url('meanings')}#initial-{number}")
    return entry_page(request, role, entry, "meanings/edit", form=form, initial=initial)


@for_entry(may_design)
def of_utterance(request: HttpRequest, role: Role, entry: Entry, utterance_id: int) -> HttpResponse:
    if (utterance := sent_utterance(entry, utterance_id)) is None:
        raise Http404
    form = bind(request, MeaningsForm, meanings=utterance.meanings, changes=utterance.meaning_changes)
    if form.is_valid():
        with outcome_on_form(request, form, _("The meaning is saved.")):
            meanings.set_for_utterance(utterance, form.meanings(), form.cleaned_data["changes"], Actor(role.user))
            return redirect(f"{entry.url('meanings')}#initial-{utterance.initial_number}")
    return entry_page(request, role, entry, "meanings/edit", form=form, initial=utterance.initial, utterance=utterance)
