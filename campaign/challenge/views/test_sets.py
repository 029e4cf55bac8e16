"""The pages that show the versions of a test set, and each utterance's history."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from campaign.challenge.exports import downloads
from campaign.challenge.permissions import may_see_entry, may_see_reviews, may_see_test_set
from campaign.challenge.queries.utterances import history, sent_utterance, test_sets_of
from campaign.challenge.queries.versions import differences
from campaign.challenge.views.access import entry_page, for_entry
from campaign.challenge.views.queues import PAGE_SIZE
from campaign.models import Entry, TestSet
from campaign.permissions import Role
from campaign.queries.lookups import require


@for_entry(may_see_entry)
def detail(request: HttpRequest, role: Role, entry: Entry, team_id: int | None = None) -> HttpResponse:
    visible = [each for each in test_sets_of(entry) if may_see_test_set(role, entry, each.team)]
    if team_id is None and not visible:
        return entry_page(request, role, entry, "test_set")
    test_set = visible[0] if team_id is None else _test_set(role, entry, team_id)
    versions = list(test_set.versions.select_related("author"))
    numbers = {str(version.number): version.number for version in versions}
    new = numbers.get(request.GET.get("new", ""), test_set.version)
    old = {**numbers, "0": 0}.get(request.GET.get("old", ""), max((n for n in numbers.values() if n < new), default=0))
    page = Paginator(differences(test_set, old, new), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"test_sets": visible, "test_set": test_set, "versions": versions, "old": old, "new": new, "page": page}
    return entry_page(request, role, entry, "test_set", **context)


@for_entry(may_see_entry)
def version_file(request: HttpRequest, role: Role, entry: Entry, team_id: int, number: int) -> HttpResponse:
    return downloads.test_set_version(get_object_or_404(_test_set(role, entry, team_id).versions, number=number))


@for_entry(may_see_entry)
def approved_file(request: HttpRequest, role: Role, entry: Entry, team_id: int) -> HttpResponse:
    return downloads.approved_of(_test_set(role, entry, team_id))


@for_entry(may_see_entry)
def utterance(request: HttpRequest, role: Role, entry: Entry, utterance_id: int) -> HttpResponse:
    shown = sent_utterance(entry, utterance_id)
    if shown is None or not may_see_test_set(role, entry, shown.test_set.team):
        raise Http404
    events = history(shown, with_results=may_see_reviews(role, entry))
    return entry_page(request, role, entry, "utterance", utterance=shown, events=events)


def _test_set(role: Role, entry: Entry, team_id: int) -> TestSet:
    test_set = get_object_or_404(test_sets_of(entry), team=team_id)
    require(may_see_test_set(role, entry, test_set.team))
    return test_set
