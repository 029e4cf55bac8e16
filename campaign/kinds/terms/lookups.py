"""Lookups of the track, measure and reference that a request names."""

from django.http import Http404

from campaign.kinds.terms.queries import reference_of
from campaign.models import Track
from campaign.permissions import Role, may_see_reference
from campaign.queries.lookups import chosen_by_name, require, track_of
from scoring.kinds.contract import Measure
from scoring.terms import KIND
from scoring.terms.references import Reference

ROWS_PER_PAGE = 200


def term_track(role: Role, track_slug: str) -> Track:
    track = track_of(role, track_slug)
    require(track.kind_name == KIND.name)
    return track


def term_tracks(role: Role) -> list[Track]:
    return list(role.campaign.tracks.filter(kind_name=KIND.name).select_related("live_board"))


def requested_measure(name: str | None, track: Track) -> Measure:
    kind = track.kind
    return chosen_by_name(name, kind.measures, kind.headline)


def readable_reference(role: Role, track: Track) -> Reference:
    if track.kind_name != KIND.name or track.live_board is None or not may_see_reference(role, track):
        raise Http404
    return reference_of(track.live_board)
