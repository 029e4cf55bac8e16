from importlib import metadata

import pytest

from scoring.kinds import registry


@pytest.fixture
def declare(monkeypatch):
    def declare(name, target):
        entry_point = metadata.EntryPoint(name, target, registry.ENTRY_POINT_GROUP)
        monkeypatch.setattr(metadata, "entry_points", lambda group: [entry_point])

    monkeypatch.setattr(registry, "_entry_point_kinds", registry._entry_point_kinds.__wrapped__)
    return declare


@pytest.mark.parametrize(
    ("name", "target", "cause"),
    [
        ("gone", "no_such_package:KIND", "No module named"),
        ("odd", "math:pi", "an instance of Kind"),
        ("other", "scoring.terms:KIND", "the same name"),
        ("terms", "scoring.terms:KIND", "Another kind has this name"),
    ],
)
def test_a_broken_package_is_logged_and_stops_no_other_kind(declare, caplog, name, target, cause):
    declare(name, target)
    assert [kind.name for kind in registry.all_kinds()] == list(registry.BUILT_IN)
    assert cause in caplog.text


def test_a_built_in_name_reads_no_entry_point(declare, caplog):
    declare("gone", "no_such_package:KIND")
    assert (registry.find_kind("harem").name, caplog.text) == ("harem", "")
