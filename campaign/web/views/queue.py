from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaign.models import Job
from campaign.permissions import Role, may_change_campaign, may_organise
from campaign.queries.jobs import backlog
from campaign.queries.lookups import require, user_of
from campaign.services.jobs import retries
from campaign.web.access import for_role
from campaign.web.pages import page

_JOBS_PER_LIST = 25


@for_role(may_organise)
@never_cache
def of_campaign(request: HttpRequest, role: Role) -> HttpResponse:
    unfinished = backlog.unfinished(role.campaign)
    context = {
        "health": backlog.health(),
        "load": backlog.load(unfinished),
        "queued_elsewhere": Job.objects.filter(state=Job.State.QUEUED).exclude(campaign=role.campaign).count(),
        "page": Paginator(unfinished, _JOBS_PER_LIST).get_page(request.GET.get("page")),
        "broken_down": Paginator(backlog.broken_down(role.campaign), _JOBS_PER_LIST).page(1),
    }
    return page(request, role, "queue/campaign.html", **context)


@for_role(may_change_campaign)
@require_POST
def retry(request: HttpRequest, role: Role) -> HttpResponse:
    """Retry one job or, if none is named, all that broke down."""
    asked = request.POST.get("job")
    chosen = [job for job in backlog.broken_down(role.campaign) if asked in (None, str(job.pk))]
    if count := retries.try_again(role.campaign, chosen):
        text = ngettext("%(count)d job is back in the queue.", "%(count)d jobs are back in the queue.", count)
        messages.success(request, text % {"count": count})
    else:
        messages.info(request, gettext("Nothing was left to try again."))
    return redirect("queue", role.campaign.slug)


@login_required
@never_cache
def of_site(request: HttpRequest) -> HttpResponse:
    require(user_of(request).is_administrator)
    return render(request, "queue/site.html", {"health": backlog.health(), "load": backlog.load(Job.objects.all())})
