"""The pages of a synthesis, which is a team's account of where its system fails."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from campaign.challenge.forms.texts import TextsForm
from campaign.challenge.permissions import (
    is_designer,
    may_design,
    may_read_synthesis,
    may_see_all_analyses,
    may_see_dashboard,
)
from campaign.challenge.queries.cases import AnalysisScope, main_versions
from campaign.challenge.queries.draft_hashes import hash_of_drafts
from campaign.challenge.queries.syntheses import passages_of
from campaign.challenge.services import synthesis
from campaign.challenge.services.guards import Actor
from campaign.challenge.tags import scope_query
from campaign.challenge.views.access import entry_page, for_entry
from campaign.models import Entry
from campaign.models.syntheses import OVERALL
from campaign.permissions import Role
from campaign.web.pages import bind, outcome_as_message
from scoring.challenge.analysis import Case
from scoring.challenge.classes import NO_LABEL

EXAMPLES = 3
SECTIONS_PER_PAGE = 300  # each posts a field, and Django accepts a thousand


@for_entry(may_read_synthesis, among=may_see_dashboard)
def read(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    """Show the synthesis. The system's own team sees the draft, as it would be published."""
    is_own, sections = is_designer(role, entry), list(entry.sections.all())
    return entry_page(
        request,
        role,
        entry,
        "synthesis/read",
        passages=passages_of([entry], of_drafts=is_own).get(entry.pk, []),
        is_own=is_own,
        is_public=may_see_all_analyses(Role(role.campaign)),
        is_published=any(section.published for section in sections),
        has_unpublished_changes=any(section.draft != section.published for section in sections),
        draft_hash=hash_of_drafts(sections),
    )


@for_entry(may_design)
def write(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    scope = AnalysisScope(entry, main_versions([entry])[entry.pk])
    analysis, grouping = scope.analysis, scope.grouping
    rows = {row.keys[0]: row for row in analysis.rows(grouping) if row.keys != NO_LABEL}
    written = {section.class_key: section for section in entry.sections.exclude(draft="")}
    names = {OVERALL: _("Overall"), **{key: row.name for key, row in rows.items()}}
    names |= {key: section.class_name for key, section in written.items() if key not in names}
    listed = Paginator(list(names.items()), SECTIONS_PER_PAGE).get_page(request.GET.get("page"))
    form = bind(
        request,
        TextsForm,
        shown=[(key, name, written[key].draft if key in written else "") for key, name in listed],
    )
    if form.is_valid():
        with form.saving():
            synthesis.write(entry, form.edits(), Actor(role.user))
            messages.success(request, _("The draft is saved. Only your team sees it until you publish it."))
            return redirect(entry.url("synthesis"))
    examples: dict[str, list[Case]] = {key: [] for key in names}
    for case in analysis.judged:
        for key in grouping.keys(case.labels) if case.status in analysis.failing else ():
            if key in rows and len(examples[key]) < EXAMPLES:
                examples[key].append(case)
    sections = [(key, field, rows.get(key), examples.get(key)) for key, field in form.keyed_fields()]
    drilldown_base = entry.url("behind") + scope_query(scope.version, is_lenient=False)
    return entry_page(
        request,
        role,
        entry,
        "synthesis/write",
        form=form,
        sections=sections,
        page=listed,
        scope=scope,
        drilldown_base=drilldown_base,
    )


@for_entry(may_design)
@require_POST
def publish(request: HttpRequest, role: Role, entry: Entry) -> HttpResponse:
    if "withdraw" in request.POST:
        with outcome_as_message(request, _("The synthesis is a private draft again.")):
            synthesis.unpublish(entry, Actor(role.user))
    else:
        with outcome_as_message(request, _("The synthesis is published.")):
            synthesis.publish(entry, request.POST.get("seen", ""), Actor(role.user))
    return redirect(entry.url("synthesis"))
