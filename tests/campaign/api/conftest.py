import pytest

from tests.campaign.api import world as worlds
from tests.support.api import Caller


@pytest.fixture
def world(cast, monkeypatch):
    """With no rate limit: its tests make hundreds of requests, and counting them would take half their queries."""
    monkeypatch.setattr("campaign.api.auth._count", lambda *arguments: None)
    return worlds.build(cast)


@pytest.fixture
def caller_of(cast):
    return lambda user: Caller(user, campaign=cast.campaign.slug, track=cast.track.slug, team_id=cast.team.pk)


@pytest.fixture
def owner(cast, caller_of):
    return caller_of(cast.owner)
