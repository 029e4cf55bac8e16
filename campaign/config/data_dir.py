"""The folder that holds a site's uploads, its secret key and, by default, its database."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from django.core.files import locks
from platformdirs import user_data_path

SQLITE_FILE = "joute.sqlite3"


def data_dir() -> Path:
    return Path(os.environ.get("JOUTE_DATA_DIR") or user_data_path("joute", appauthor=False)).expanduser().resolve()


def is_strong_key(key: str) -> bool:
    """Tell whether a secret key passes the test of Django's `check --deploy`."""
    return len(key) >= 50 and len(set(key)) >= 5 and not key.startswith("django-insecure-")


def stored_secret_key(folder: Path) -> str:
    """Read the secret key, or create it. One cut short by a crash or a full disk was never used, and is replaced."""
    path = folder / "secret-key"
    with suppress(FileNotFoundError):
        if is_strong_key(key := path.read_text().strip()):
            return key
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        locks.lock(file, locks.LOCK_EX)  # another process of the site may be starting too
        if not is_strong_key(key := file.read().strip()):
            key = secrets.token_urlsafe(50)
            file.seek(0)
            file.truncate()
            file.write(key)
            file.flush()
            os.fsync(file.fileno())
        return key
