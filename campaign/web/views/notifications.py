from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from campaign.queries.lookups import user_of
from campaign.queries.notifications import notices
from campaign.services.notifications.events import mark_read

_PER_PAGE = 20


@login_required
@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    reader = user_of(request)
    shown = Paginator(reader.notifications.select_related("campaign"), _PER_PAGE).get_page(request.GET.get("page"))
    worded = notices(reader, shown, timezone.now())
    mark_read(shown)
    return render(request, "notifications/list.html", {"page": shown, "notices": worded})
