"""The folder that holds a site's uploads, its secret key and, by default, its database."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_dir() -> Path:
    return Path(os.environ.get("JOUTE_DATA_DIR") or user_data_path("joute", appauthor=False)).expanduser().resolve()


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with suppress(FileExistsError):  # another process of the same site came first
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            with os.fdopen(descriptor, "w") as file:
                file.write(secrets.token_urlsafe(50))
    return path.read_text().strip()
