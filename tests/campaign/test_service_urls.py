from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu import Connection
from kombu.exceptions import OperationalError

from campaign.config.celery import app, is_redis_reachable
from campaign.config.service_urls import broker_url, database_settings, mail_settings
from tests.support import servers, tls


@pytest.mark.parametrize("password", ["$ecret", "a/b+c=", "12#34", "why?", "a@b:c", "[a];b c", "100%sure"])
@pytest.mark.parametrize("spell", [str, lambda password: quote(password, safe="")], ids=["typed", "encoded"])
def test_password_is_read_alike_in_every_address(password, spell):
    place = f"me@example.org:{spell(password)}@host:12"
    database = database_settings(f"postgres://{place}/site?application_name=a@b")
    mail, broker = mail_settings(f"smtp+tls://{place}"), Connection(broker_url(f"rediss://{place}/0"))
    assert {
        (database["USER"], database["PASSWORD"], database["HOST"], database["PORT"]),
        (mail["EMAIL_HOST_USER"], mail["EMAIL_HOST_PASSWORD"], mail["EMAIL_HOST"], mail["EMAIL_PORT"]),
        (broker.userid, broker.password, broker.hostname, broker.port),
    } == {("me@example.org", password, "host", 12)}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://host:5432/site?user=a@b", {"HOST": "host", "NAME": "site", "OPTIONS": {"user": "a@b"}}),
        ("postgres://me:pw@one:1,two:2/site", {"HOST": "one,two", "PASSWORD": "pw"}),
        ("postgres://me@[::1]:5432/site", {"HOST": "::1", "USER": "me"}),
        ("sqlite:////home/a@b/site.db", {"NAME": "/home/a@b/site.db"}),
    ],
)
def test_rest_of_an_address_is_not_taken_for_a_password(url, expected):
    database = database_settings(url)
    assert {key: database[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("read", "url", "complaint"),
    [
        (database_settings, "postgres://me:secret?a=b@host/site", "DATABASE_URL .* percent-encoded"),
        (broker_url, "redis://:secret?a=b@host/0", "REDIS_URL .* percent-encoded"),
        (broker_url, "rediss://:secret@host/0?ssl_ca_certs=/absent.pem", "REDIS_URL .* no such file"),
        (mail_settings, "smtp://me:secret?a=b@host", "EMAIL_URL .* percent-encoded"),
        (mail_settings, "smtp://me:secreté@host", "EMAIL_URL must be ASCII"),
        (mail_settings, "smtp://me:secret@", "EMAIL_URL must look like"),
        (mail_settings, "imap://me:secret@host", "EMAIL_URL must look like"),
    ],
)
def test_wrong_address_is_named_and_its_password_is_not(read, url, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint) as refusal:
        read(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "encryption"),
    [
        ("smtps://host:465", ["EMAIL_USE_SSL"]),
        ("smtps://host", ["EMAIL_USE_SSL"]),
        ("smtp+tls://host:465", ["EMAIL_USE_SSL"]),
        ("smtps://host:587", ["EMAIL_USE_TLS"]),
        ("smtp+tls://host:587", ["EMAIL_USE_TLS"]),
        ("smtp://host:25", []),
    ],
)
def test_mail_is_encrypted_as_its_port_expects(url, encryption):
    assert [name for name, value in mail_settings(url).items() if "_USE_" in name and value] == encryption


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("IP:127.0.0.1", "?ssl_ca_certs={}", ""),
        ("IP:127.0.0.1", "", "self.signed certificate"),
        ("IP:127.0.0.1", "?ssl_cert_reqs=REQUIRED", "self.signed certificate"),  # Celery takes this spelling for none
        ("DNS:another.example.org", "?ssl_ca_certs={}", "mismatch"),
    ],
)
def test_redis_over_tls_must_prove_its_name(tmp_path, settings, name, options, complaint):
    certificate = tls.certificate(tmp_path, name)
    with servers.redis(certificate) as server:
        settings.REDIS_URL = broker_url(server.url + options.format(certificate.file))
        assert is_redis_reachable() == (not complaint)
        if complaint:
            with pytest.raises(OperationalError, match=complaint):
                app.connection_for_read(settings.REDIS_URL).ensure_connection(max_retries=0)
