from datetime import datetime

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext

from campaign.models import AuditEntry
from campaign.models.audit import Difference, Form
from campaign.permissions import Role, may_organise
from campaign.web.access import for_role
from campaign.web.pages import page
from campaign.web.tags import moment

_PER_PAGE = 30


@for_role(may_organise)
def log(request: HttpRequest, role: Role) -> HttpResponse:
    entries = AuditEntry.objects.filter(campaign=role.campaign).select_related("author")
    asked = request.GET.get("subject")
    present = set(entries.order_by().values_list("subject", flat=True).distinct())
    if asked in present:
        entries = entries.filter(subject=asked)
    shown = Paginator(entries, _PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": shown,
        "entries": [(entry, [_display_difference(each) for each in entry.differences]) for entry in shown],
        "subjects": [subject for subject in AuditEntry.Subject if subject in present],
        "asked": asked,
    }
    return page(request, role, "audit/log.html", **context)


def _display_difference(difference: Difference) -> tuple[str, str, str]:
    label = difference.label if difference.form == Form.NAMED else capfirst(gettext(difference.label))
    return label, _value(difference.old, difference.form), _value(difference.new, difference.form)


def _value(stored: str, form: str) -> str:
    if stored and form == Form.MOMENT:
        return moment(datetime.fromisoformat(stored))
    return gettext(stored) if stored and form == Form.WORD else stored
