"""What the addresses of these pages ask for."""

from django.http import HttpRequest

from campaign.models import Track
from campaign.permissions import Role
from campaign.queries.choices import chosen
from campaign.web.access import require
from campaign.web.views.tracks import track_of
from scoring.contract import Measure
from scoring.terms import KIND

ROWS_PER_PAGE = 200


def term_track(role: Role, track_slug: str) -> Track:
    track = track_of(role, track_slug)
    require(track.kind_name == KIND.name)
    return track


def term_tracks(role: Role) -> list[Track]:
    return list(role.campaign.tracks.filter(kind_name=KIND.name).select_related("live_board"))


def asked_measure(request: HttpRequest, track: Track) -> Measure:
    kind = track.kind
    return chosen(request.GET.get("measure"), {each.name: each for each in kind.measures}, kind.headline)
