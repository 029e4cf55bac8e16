"""This module turns DATABASE_URL, REDIS_URL and EMAIL_URL into settings."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

# The user and the password run from the scheme to the last @ before any ?option=.
_CREDENTIALS = re.compile(r"(?<=://)(?!/)(?:(?!\?\w+=).)*(?=@)")
_STARTTLS_PORTS, _IMPLICIT_TLS_PORT = (25, 587), 465


def database_settings(url: str) -> dict[str, Any]:
    with _expecting("DATABASE_URL", "postgres://USER:PASSWORD@HOST:5432/NAME"):
        database: dict[str, Any] = Env.db_url_config(_with_encoded_credentials(url))
        if database.get("ENGINE") not in ("django.db.backends.postgresql", "django.db.backends.sqlite3"):
            raise ValueError
    return database


def broker_url(url: str) -> str:
    """Return the address for Celery, which checks no certificate unless the address tells it to."""
    with _expecting("REDIS_URL", "redis://HOST:6379/0"):
        parts = urlsplit(url := _with_encoded_credentials(url))
        if parts.scheme not in ("redis", "rediss") or parts.port == 0:
            raise ValueError
    if parts.scheme == "redis":
        return url
    options = dict(parse_qsl(parts.query)) | {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    if (authority := options.get("ssl_ca_certs")) and not Path(authority).is_file():
        raise ImproperlyConfigured(f"REDIS_URL gives {authority} as ssl_ca_certs, and there is no such file")
    return parts._replace(query=urlencode(options)).geturl()


def mail_settings(url: str) -> dict[str, Any]:
    with _expecting("EMAIL_URL", "smtp+tls://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465"):
        mail: dict[str, Any] = Env.email_url_config(url := _with_encoded_credentials(url))
        scheme, port = urlsplit(url).scheme, mail["EMAIL_PORT"]
        if not scheme.startswith("smtp"):
            return mail
        if not mail["EMAIL_HOST"]:
            raise ValueError
    # smtplib would fail at each message, with an error that quotes the password.
    if not f"{mail['EMAIL_HOST_USER']}{mail['EMAIL_HOST_PASSWORD']}".isascii():
        raise ImproperlyConfigured("The user and the password in EMAIL_URL must be ASCII, with no accented letter")
    # django-environ takes smtps for STARTTLS, which is right only on the ports that are meant for it.
    if port == _IMPLICIT_TLS_PORT or (scheme == "smtps" and port not in _STARTTLS_PORTS):
        mail.update(EMAIL_USE_SSL=True, EMAIL_USE_TLS=False)
    return mail | {"EMAIL_BACKEND": "campaign.config.smtp.PatientBackend"}


def _with_encoded_credentials(url: str) -> str:
    """Percent-encode the user and the password, unless they already are. A / or a # would end them early."""
    return _CREDENTIALS.sub(lambda found: quote(found[0], safe="%:"), url, count=1)


@contextmanager
def _expecting(variable: str, example: str) -> Iterator[None]:
    """Replace a parser's error, which does not name the variable and may quote its password."""
    try:
        yield
    except (ImproperlyConfigured, ValueError):
        raise ImproperlyConfigured(f"{variable} must look like {example}, with any password percent-encoded") from None
