"""`joute backup` and `joute restore` as an operator runs them, from one database to another."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection

from campaign.models import User
from tests.support import backups, make, servers
from tests.support.needs import ROOT
from tests.support.processes import JOUTE, clean_environment, free_port, joute, wait_until
from tests.support.site import PASSWORD, Visitor, serving

pytestmark = pytest.mark.journey


@pytest.fixture
def origin(transactional_db, settings, tmp_path):
    """The variables of a site with all three kinds of campaign, and a phase that is open."""
    settings.MEDIA_ROOT = tmp_path / "origin/uploads"
    backups.fill_site()
    User.objects.update(password=PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=1))
    make.phase(User.objects.get(name="Organiser").organised_campaigns.get(slug="bees"), "Later", days=(-0.5, 7))
    name = connection.settings_dict["NAME"]
    url = urlsplit(os.environ.get("DATABASE_URL", ""))._replace(path=name).geturl()
    return {"DATABASE_URL": f"sqlite:///{name}" if connection.vendor == "sqlite" else url} | at(tmp_path / "origin")


def at(folder):
    return {"JOUTE_DATA_DIR": folder}


def succeed(*words, **variables):
    done = joute(*words, cwd=ROOT, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


def holdings_of(site):
    code = "from tests.support.backups import print_holdings; print_holdings()"
    return json.loads(succeed("manage", "shell", "--verbosity=0", "--command", code, PYTHONPATH=ROOT, **site))


def pipe(source, target):
    with subprocess.Popen([JOUTE, "backup", "-"], env=clean_environment(**source), stdout=subprocess.PIPE) as backup:
        subprocess.run([JOUTE, "restore", "-"], env=clean_environment(**target), stdin=backup.stdout, check=True)
    assert backup.returncode == 0


def log_in_and_upload(site):
    owner = Visitor(site).go("/accounts/login/")
    owner.press("Log in", login="owner@example.org", password=PASSWORD)
    owner.go("/c/bees/tracks/french/upload/").press("Check and upload", text="miel\n")
    owner.wait_for_score()
    assert owner.url.endswith("/runs/2/")


def test_site_moves_from_sqlite_to_postgresql(origin, tmp_path):
    with servers.postgresql() as database:
        database.url = database.unmigrated_url
        succeed("backup", tmp_path / "site.tar.gz", **origin)
        done = joute("restore", tmp_path / "site.tar.gz", "--data-dir", tmp_path / "data", DATABASE_URL=database.url)
        assert done.returncode == 0
        assert done.stderr.startswith("Database: PostgreSQL, “")
        assert f"Uploads: {tmp_path / 'data/uploads'}" in done.stderr
        assert holdings_of(at(tmp_path / "data") | {"DATABASE_URL": database.url}) == backups.holdings()
        with serving(tmp_path, DATABASE_URL=database.url) as site:
            log_in_and_upload(site)


@pytest.mark.slow
@pytest.mark.parametrize("by_way_of_postgresql", [False, True])
def test_site_comes_back_to_sqlite_through_a_pipe(origin, tmp_path, by_way_of_postgresql):
    if by_way_of_postgresql:
        with servers.postgresql() as database:
            between = at(tmp_path / "between") | {"DATABASE_URL": database.url}
            pipe(origin, between)
            pipe(between, at(tmp_path / "data"))
    else:
        pipe(origin, at(tmp_path / "data"))
    assert holdings_of(at(tmp_path / "data")) == backups.holdings()
    with serving(tmp_path) as site:
        log_in_and_upload(site)


@pytest.mark.slow
def test_site_that_runs_and_is_empty_takes_a_backup(origin, mode, tmp_path):
    with serving(tmp_path, **mode) as site:
        Visitor(site).go("/accounts/login/")
        pipe(origin, at(tmp_path / "data") | mode)
        log_in_and_upload(site)


@pytest.mark.slow
def test_backup_holds_every_upload_that_was_acknowledged_before_it(site, mode, tmp_path):
    (gold := tmp_path / "gold.txt").write_text(make.GOLD)
    Visitor(site).sign_up("organiser").organise("bees", "terms", reference_gold=gold)
    owner, stop, accepted = Visitor(site).sign_up("owner").enter("bees", "OWN"), Event(), []

    def keep_uploading():
        for number in count(1):
            owner.upload("bees", text=f"ruche\nterme {number}\n")
            assert owner.url.endswith(f"/runs/{number}/")
            accepted.append(number)
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(keep_uploading)
        try:
            before = wait_until(lambda: len(accepted), "an upload")
            succeed("backup", tmp_path / "site.tar.gz", "--data-dir", tmp_path / "data", **mode)
        finally:
            stop.set()
        uploading.result()
    succeed("restore", tmp_path / "site.tar.gz", "--data-dir", tmp_path / "copy")
    copy = holdings_of(at(tmp_path / "copy"))
    texts = [bytes.fromhex(copy["uploads"][run["file"]]).split()[-1] for run in copy["campaign_submission"]]
    assert list(map(int, texts)) == accepted[: len(texts)]
    assert before < len(texts) == len(copy["campaign_evaluation"])


@pytest.mark.slow
def test_absent_or_empty_database_is_explained(tmp_path):
    (sample := tmp_path / "sample.tar.gz").write_bytes(backups.packed(backups.kept()))
    away = {"DATABASE_URL": f"postgres://joute@127.0.0.1:{free_port()}/joute"}
    empty = {"DATABASE_URL": f"sqlite:///{tmp_path}/data/empty.sqlite3"}
    for words, variables, message in [
        (("backup", tmp_path / "site.tar.gz"), empty, "There is no site to back up"),
        (("backup", tmp_path / "site.tar.gz"), away, "Check DATABASE_URL"),
        (("restore", sample), away, "Check DATABASE_URL"),
        (("manage", "changepassword", "boss@example.org"), away, "Check DATABASE_URL"),
    ]:
        done = joute(*words, **at(tmp_path / "data"), **variables)
        assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert {path.name for path in tmp_path.iterdir()} == {"data", "sample.tar.gz"}
