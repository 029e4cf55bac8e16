from types import SimpleNamespace

import pytest

from campaign.cli import backups
from tests.support import make


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return lambda: {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


@pytest.fixture
def small(transactional_db):
    """A campaign with one run, which waits to be scored."""
    campaign = make.campaign(make.user("organiser"))
    team = make.team(campaign, make.user("owner"), "OWN")
    return SimpleNamespace(campaign=campaign, team=team, run=make.run(team, "ruche\n"))


@pytest.fixture
def command(monkeypatch):
    """Runs one in this process and on the tests' site. Gives its status, or the message with which it exits."""
    for step in ("require_site", "load_site"):
        monkeypatch.setattr(backups, step, lambda folder: None)

    def run(name, file):
        try:
            return getattr(backups, name)([str(file)])
        except SystemExit as leaving:
            return leaving.code

    return run
