"""The format is a promise. The files under version-1/ are only ever read, whatever becomes of the models."""

import pytest
from django.apps import apps

from campaign.services.archives.tables import LEFT_OUT, TABLE_OF
from tests.support.archives import export, kept, load, records
from tests.support.needs import ROOT

METHODS = ["shared-task", "challenge"]

TABLES = list(TABLE_OF.values())


def test_every_model_is_archived_or_left_out_with_a_reason():
    models = set(apps.get_app_config("campaign").get_models(include_auto_created=True))
    assert models == {*TABLE_OF, *(model for model, reason in LEFT_OUT.items() if reason)}


def test_every_field_is_archived_or_left_out_with_a_reason():
    for table in TABLES:
        archived = [column.field.name for column in table.columns] + [link.name for link in table.links_to_campaign]
        left_out = [name for name, reason in table.left_out.items() if reason]
        own = [field.name for field in table.model._meta.concrete_fields if not field.auto_created]
        assert sorted(archived + left_out) == sorted(own), table.name


def test_a_table_points_only_to_earlier_ones_unless_the_field_is_late():
    for place, table in enumerate(TABLES):
        targets = {column.target for column in table.columns if column.target and column.field.name not in table.late}
        assert targets <= {earlier.model for earlier in TABLES[:place]}, table.name


def test_the_manual_lists_every_file_and_field():
    lines = (ROOT / "docs/archives.md").read_text().splitlines()
    for table in TABLES:
        line = next((each for each in lines if each.startswith(f"| `{table.name}` |")), "")
        assert [name for name in table.fields if f"`{name}`" not in line] == [], table.name


@pytest.mark.parametrize("method", METHODS)
def test_version_1_imports_whole(importer, method):
    old = kept(method)
    new = export(load(old, importer))
    names = {path.removeprefix("records/").removesuffix(".jsonl") for path in old if path.startswith("records/")}
    for name in names - {"organisers", "former-organisers"}:
        before, after = records(old, name), records(new, name)
        assert len(after) == len(before) + (name in ("people", "log")), name
        assert [{field: now[field] for field in then} for then, now in zip(before, after, strict=False)] == before
    assert {path: new[path] for path in old if path.startswith("files/")}.items() <= old.items()


def test_version_1_keeps_its_anonymous_ranking(importer, client):
    load(kept("shared-task"), importer)
    ranking = client.get("/c/bees/tracks/french/leaderboard.json").json()
    figures = [(run["team"], run["metrics"]["lowercase.recall"]) for run in ranking["runs"]]
    assert figures == [("Team 5LZ3T", 2 / 3), ("Baseline", 1 / 3)]
