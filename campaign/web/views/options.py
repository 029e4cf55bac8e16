"""The views that explain an option's value, or what is wrong with it, while it is being typed."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaign.forms.options import option_field_name, reference_field_name, source_of
from campaign.models import Track
from campaign.permissions import Role, is_involved, may_change_tracks
from campaign.queries.lookups import require, track_of
from campaign.web.access import for_role
from scoring.kinds.registry import find_kind
from scoring.notes import UnusableInputError


@for_role(is_involved)
@require_POST
def explain(request: HttpRequest, role: Role, track_slug: str, name: str) -> HttpResponse:
    return _explained(request, track_of(role, track_slug), name)


@for_role(may_change_tracks)
@require_POST
def explain_new(request: HttpRequest, role: Role, kind_name: str, name: str) -> HttpResponse:
    require(find_kind(kind_name) is not None)
    return _explained(request, Track(kind_name=kind_name), name)


def _explained(request: HttpRequest, track: Track, name: str) -> HttpResponse:
    kind, board = track.kind, track.boards.filter(awaits_confirmation=False).last() if track.pk else None
    option = next((each for each in kind.options if each.name == name and each.is_checked), None)
    if option is None:
        raise Http404
    files = board.sources_by_role(kind.public_roles) if board else {}
    for role in kind.public_roles:
        if chosen := request.FILES.getlist(reference_field_name(role)):
            files[role.name] = list(map(source_of, chosen))
    value = request.POST.get(option_field_name(option), "").strip() or str(option.default)
    try:
        context = {"meanings": kind.explain(option, value, files)}
    except UnusableInputError as error:
        context = {"problems": error.problems}
    return render(request, "parts/explanation.html", context)
