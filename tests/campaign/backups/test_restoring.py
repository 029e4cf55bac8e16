import errno
import io
import json
import shutil
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models import Value
from django.test.utils import isolate_apps

from campaign.config.storage import DurableStorage
from campaign.models import Board, Campaign, Job, Submission, Team, User
from campaign.services.backups import records, schema
from campaign.services.backups.container import BackupError
from campaign.services.backups.restoring import restore
from campaign.services.jobs import queue
from tests.support import archives, backups, make

KEPT = backups.kept()
WHOLE = backups.packed(KEPT)
MANIFEST = json.loads(KEPT["manifest.json"])
TEAMS = "tables/campaign_team.jsonl"


def with_manifest(**changes):
    return backups.resealed(KEPT | {"manifest.json": json.dumps(MANIFEST | changes).encode()})


def test_backup_of_the_first_release_opens_whole(transactional_db, client):
    """Never make the sample again to mend this test: sites keep backups like it."""
    assert restore(io.BytesIO(WHOLE)).lost_uploads == []
    assert schema.applied_migrations() == set(MigrationLoader(None).graph.nodes)
    for model in apps.get_app_config("campaign").get_models(include_auto_created=True):
        keys = {row[model._meta.pk.column] for row in backups.rows_in(KEPT, model._meta.db_table)}
        assert set(model._base_manager.values_list("pk", flat=True)) >= keys
    uploads = {f"uploads/{name}": bytes.fromhex(data) for name, data in backups.holdings()["uploads"].items()}
    assert uploads == {path: data for path, data in KEPT.items() if path.startswith("uploads/")}
    assert client.login(email="root@example.org", password=make.PASSWORD)
    assert "Team OWN" not in client.get("/c/bees/tracks/french/leaderboard.csv").text  # its names are never shown
    client.force_login(User.objects.get(name="Organiser"))
    assert "Team OWN" in client.get("/c/bees/tracks/french/leaderboard.csv").text


@pytest.mark.parametrize("is_started", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_backup_of_an_earlier_schema_goes_through_the_later_migrations(transactional_db, is_started, request):
    request.addfinalizer(schema.migrate)  # for the next test, should this one fail
    schema.drop(schema.tables_at(schema.applied_migrations()))
    schema.migrate([("campaign", "0003_challenges")])
    old = schema.tables_at(schema.applied_migrations())
    campaign = old["campaign_campaign"].objects.create(name="Bees", slug="bees")
    track = old["campaign_track"].objects.create(campaign=campaign, name="French", slug="french", kind_name="terms")
    track.live_board = old["campaign_board"].objects.create(track=track, number=1, scorer_version=1)
    track.save()
    data = backups.made()
    assert "live_since" not in backups.rows_in(backups.unpacked(data), "campaign_board")[0]
    schema.drop(old)
    if is_started:
        schema.migrate()

    restore(io.BytesIO(data))
    # Only the next migration's own code fills this column.
    assert Board.objects.get().live_since == track.live_board.created_at


def test_every_migration_can_run_in_the_transaction_of_a_restore():
    assert [key for key, migration in MigrationLoader(None).disk_migrations.items() if not migration.atomic] == []


@isolate_apps("campaign")
def test_every_sort_of_value_comes_back_exactly(transactional_db):
    class Sample(models.Model):
        made_at = models.DateTimeField(auto_now_add=True)
        moment, day, hour = models.DateTimeField(null=True), models.DateField(null=True), models.TimeField(null=True)
        span, key = models.DurationField(null=True), models.UUIDField(null=True)
        rate, price = models.FloatField(null=True), models.DecimalField(max_digits=6, decimal_places=3, null=True)
        packed, notes, text = models.BinaryField(null=True), models.JSONField(null=True), models.TextField(default="")

        class Meta:
            app_label = "campaign"

        def __str__(self):
            return self.text

    def held():
        return list(Sample.objects.order_by("pk").values()), Sample.objects.filter(notes__isnull=True).count()

    with connection.schema_editor() as editor:
        editor.create_model(Sample)
    try:
        Sample.objects.create(moment=datetime(2004, 2, 29, 1, 2, 3, 456789, UTC), day=date(1, 1, 1), key=uuid4())
        Sample.objects.create(hour=time(1, 2, 3, 4), span=timedelta(-1, 2, 3), price=Decimal("1.005"), rate=0.1 + 0.2)
        Sample.objects.create(packed=bytes(range(256)), text="%s\r\n\u2028🐝", notes={"é": [5e-324, 2**70, None]})
        Sample.objects.create(packed=b"", rate=float("inf"), notes=Value(None, models.JSONField()))
        Sample.objects.create(notes="null")
        before, lines = held(), b"".join(records.lines_of(Sample))
        Sample.objects.all().delete()
        records.load(Sample, io.BytesIO(lines))
        assert held() == before
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(Sample)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "The file is empty"),
        (b"SQLite format 3\0", "not written by `joute backup`"),
        (archives.zipped({"manifest.json": b"{}"}), "import_campaign"),
        (backups.packed({"notes.txt": b"{}"}), "not written by"),
        (backups.packed({"manifest.json": b"[]"}), "not written by"),
        (WHOLE[:40], "cut short"),
        (WHOLE[: len(WHOLE) // 2], "cut short"),
        (WHOLE[:-1], "cut short"),
        (WHOLE[:5000] + bytes([WHOLE[5000] ^ 1]) + WHOLE[5001:], "damaged"),
        (backups.packed(KEPT | {TEAMS: KEPT[TEAMS].replace(b"OWN", b"NWO")}), "checksums"),
        (backups.packed({path: data for path, data in KEPT.items() if path != TEAMS}), "checksums"),
        (backups.packed(KEPT | {"tables/more.jsonl": b""}), "checksums"),
        (with_manifest(migrations=None), "manifest.json is incomplete"),
        (with_manifest(version=2, joute="9.0"), "newer Joute.* version 2.* Joute 9.0"),
        (with_manifest(migrations=[["campaign", "0999_later"]]), "newer Joute.* campaign.0999_later"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_file_is_refused_before_the_database_is_opened(data, message, stored_files):
    with pytest.raises(BackupError, match=message):
        restore(io.BytesIO(data))
    assert stored_files() == set()


def test_restore_is_all_or_nothing_and_needs_an_empty_site(small, command, tmp_path, stored_files, monkeypatch):
    queue.claim()
    file = tmp_path / "site.tar.gz"
    file.write_bytes(backups.made())
    before = backups.holdings()
    assert "already has accounts or campaigns" in command("restore", file)
    assert "No such file" in command("restore", tmp_path / "other.tar.gz")

    # The reference stays, as where the old database shares the store.
    backups.empty_the_database()
    default_storage.delete(small.run.file.name)
    shared, save = stored_files(), DurableStorage._save

    def fill_the_disk(storage, name, content):
        save(storage, name, content)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(DurableStorage, "_save", fill_the_disk)
        assert command("restore", file) == "joute: Nothing was restored. No space left on device."
    assert (User.objects.count(), stored_files()) == (0, shared)

    default_storage.save(small.run.file.name, io.BytesIO(b"ru"))  # as a restore that was killed leaves it
    assert command("restore", file) == 0
    assert backups.holdings() | {"campaign_job": None} == before | {"campaign_job": None}
    assert Job.objects.values_list("state", "attempts").get() == ("queued", 0)
    assert make.scored_run(small.team, "miel\n").pk > small.run.pk
    assert Submission.objects.get(pk=small.run.pk).evaluation.job.state == "done"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({TEAMS: KEPT[TEAMS].replace(b'"code"', b'"sign"')}, "campaign_team: its columns"),
        ({TEAMS: KEPT[TEAMS] + b"[1]\n"}, "in the table campaign_team"),
        ({TEAMS: KEPT[TEAMS] + KEPT[TEAMS].splitlines(True)[2]}, "row of campaign_team whose id is 2"),
        ({TEAMS: KEPT[TEAMS].splitlines(True)[0]}, "damaged.*campaign_team"),
        ({"tables/more.jsonl": b"[]\n"}, "no table for more.jsonl"),
        pytest.param(
            {TEAMS: KEPT[TEAMS].replace(b'"THIRD"', b'"%s"' % (b"X" * 999))},
            "row of campaign_team whose id is 3: value too long",
            marks=pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite keeps a text of any length"),
        ),
    ],
)
def test_rows_that_do_not_fit_are_named_and_change_nothing(transactional_db, stored_files, changes, message):
    migrations = schema.applied_migrations()
    with pytest.raises(BackupError, match=f"(?s){message}"):
        restore(io.BytesIO(backups.resealed(KEPT | changes)))
    assert (Campaign.objects.count(), Team.objects.count(), stored_files()) == (0, 0, set())
    assert schema.applied_migrations() == migrations


@pytest.mark.slow
def test_site_comes_back_the_same_under_another_secret_key(transactional_db, settings, client_of):
    def pages():
        visitor = client_of(User.objects.get(name="Rival"))
        return [visitor.get(f"/c/bees/tracks/{track}/leaderboard.json").json() for track in ("french", "entities")]

    backups.fill_site()
    shown, before, data = pages(), backups.holdings(), backups.made()
    backups.empty_the_database()
    shutil.rmtree(settings.MEDIA_ROOT)
    settings.SECRET_KEY = "that of another site"
    restore(io.BytesIO(data))
    assert backups.holdings() == before
    assert pages() == shown
