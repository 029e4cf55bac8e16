"""What makes a site safe to put on the internet."""

import os
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Barrier, Thread

import pytest
from django.core.wsgi import get_wsgi_application

from campaign.config.data_dir import is_strong_key, stored_secret_key
from campaign.config.http_server import http_server
from campaign.models import User
from tests.support import make
from tests.support.processes import free_port, joute


def test_deployment_check_is_clean_with_an_https_address(tmp_path):
    words = ("manage", "check", "--deploy", "--fail-level", "WARNING")
    done = joute(*words, JOUTE_DATA_DIR=tmp_path, JOUTE_URL="https://joute.example.org")
    assert (done.returncode, done.stderr) == (0, "")
    assert "no issues (2 silenced)" in done.stdout


def test_plain_http_is_redirected_when_the_proxy_tells_of_it_but_never_the_health_check(settings, monkeypatch):
    # The server's threads would keep their connections to the test database.
    monkeypatch.setattr("campaign.web.views.home.database_answers", lambda: True)
    settings.USES_HTTPS = settings.SECURE_SSL_REDIRECT = True
    settings.PROXY_COUNT, settings.SECURE_SSL_HOST, port = 1, "joute.example.org", free_port()
    server = http_server(get_wsgi_application(), "127.0.0.1", port)
    serving = Thread(target=server.run, daemon=True)
    serving.start()

    def answer(path, scheme):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("HEAD", path, headers={"X-Forwarded-Proto": scheme} if scheme else {})
        response = connection.getresponse()
        connection.close()
        return response.headers["Location"] or response.status

    answers = {
        path: [answer(path, each) for each in ("https", "", "http")] for path in ("/static/logo.svg", "/healthz")
    }
    server.trigger.pull_trigger(server.close)
    serving.join(30)
    assert answers == {
        "/static/logo.svg": [200, 200, "https://joute.example.org/static/logo.svg"],
        "/healthz": [200, 200, 200],
    }


def test_new_site_has_no_account(db):
    assert not User.objects.exists()


def test_those_who_start_together_get_one_key(tmp_path):
    together = Barrier(8)

    def start(folder):
        together.wait()
        return stored_secret_key(folder)

    with ThreadPoolExecutor(together.parties) as starters:
        for attempt in range(20):
            (folder := tmp_path / str(attempt)).mkdir()
            assert set(starters.map(start, [folder] * together.parties)) == {(folder / "secret-key").read_text()}


@pytest.mark.parametrize("left", ["", "cut-short"])
def test_key_that_a_full_disk_cut_short_is_replaced_once(tmp_path, left):
    (tmp_path / "secret-key").write_text(left)
    key = stored_secret_key(tmp_path)
    assert is_strong_key(key)
    assert stored_secret_key(tmp_path) == key


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_key_is_for_its_owner_only(tmp_path):
    stored_secret_key(tmp_path)
    assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("target", ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example"])
def test_next_leads_to_no_other_site(db, client, settings, target):
    settings.ALLOWED_HOSTS = ["*"]  # as with --host and no JOUTE_URL
    forms = [
        ("/language/", {"language": "fr"}),
        ("/accounts/signup/", {"name": "New", "email": "new@example.org", "password1": make.PASSWORD}),
        ("/accounts/logout/", {}),
        ("/accounts/login/", {"login": "new@example.org", "password": make.PASSWORD}),
    ]
    led_to = [client.post(url, {"next": target, **fields}, headers={"Referer": target}).url for url, fields in forms]
    assert led_to == ["/"] * len(forms)
