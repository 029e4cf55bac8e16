import pytest

from tests.support import make


@pytest.fixture
def importer(db):
    return make.user("importer")


@pytest.fixture
def stored_files(settings, tmp_path):
    """Lists the uploads of a site that starts with none."""
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
