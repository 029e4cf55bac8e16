from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaign.models import Phase
from campaign.permissions import Role, may_change_tracks
from campaign.services import campaigns
from campaign.web.access import for_role
from campaign.web.forms.phases import PhaseForm
from campaign.web.pages import bind, outcome_as_message, page, refusals_on


@for_role(may_change_tracks)
def edit(request: HttpRequest, role: Role, phase_id: int | None = None) -> HttpResponse:
    phase = Phase(campaign=role.campaign) if phase_id is None else get_object_or_404(role.campaign.phases, pk=phase_id)
    form = bind(request, PhaseForm, instance=phase)
    if form.is_valid():
        with refusals_on(form):
            campaigns.save_phase(form.instance)
            messages.success(request, _("The phase is saved."))
            if phase.pk and phase.submissions.filter(received_at__gte=form.instance.closes_at).exists():
                messages.warning(request, _("Some runs were received after this new deadline. They still count."))
            return redirect("organise", role.campaign.slug)
    return page(request, role, "organise/phase.html", form=form, phase=phase)


@for_role(may_change_tracks)
@require_POST
def delete(request: HttpRequest, role: Role, phase_id: int) -> HttpResponse:
    with outcome_as_message(request, _("The phase is deleted.")):
        campaigns.delete_phase(get_object_or_404(role.campaign.phases, pk=phase_id))
    return redirect("organise", role.campaign.slug)
