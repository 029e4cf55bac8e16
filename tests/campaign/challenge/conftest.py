from types import SimpleNamespace

import pytest

from tests.support import make


@pytest.fixture
def past(db):
    organiser = make.user("organiser")
    return SimpleNamespace(
        organiser=organiser, campaign=make.draft(organiser, "past", method="challenge"), team=None, rivals=None
    )
