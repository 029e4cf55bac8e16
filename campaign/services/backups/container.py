"""The backup file, a gzipped tar that starts with its manifest, ends with its checksums and is used as a stream."""

import hashlib
import io
import json
import tarfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile, GzipFile
from importlib.metadata import version
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any, Literal

from django.conf import settings
from pydantic import BaseModel, ValidationError

VERSION = 1
MANIFEST, UPLOADS, TABLES, CHECKSUMS = "manifest.json", "uploads/", "tables/", "checksums.sha256"

_LARGEST_MANIFEST = 2**20
_CORRUPTION_ERRORS = (tarfile.TarError, BadGzipFile, EOFError, zlib.error)
_NOT_A_BACKUP = "This file was not written by `joute backup`. For one campaign’s zip: joute manage import_campaign"


class BackupError(Exception):
    """A backup or a restore failed. The message is written for the operator."""


class Manifest(BaseModel):
    format: Literal["joute-backup"] = "joute-backup"
    version: int = VERSION
    joute: str
    started_at: str
    migrations: list[tuple[str, str]]


def damaged(cause: object) -> BackupError:
    return BackupError(f"The backup is cut short or damaged ({cause}). Copy it again, or use another one.")


def too_new_error(release: object, cause: str) -> BackupError:
    return BackupError(
        f"The backup is from a newer Joute, or from one with newer libraries: {cause}. "
        f"It was made by Joute {release}, and this is {version('joute')}. Upgrade, then restore it."
    )


def scratch_file() -> IO[bytes]:
    """Open a temporary file in the data directory, since the system's temporary folder may be in memory."""
    return TemporaryFile(dir=settings.DATA_DIR)


class Writer:
    def __init__(self, tar: tarfile.TarFile, checksums: IO[bytes]) -> None:
        self._tar, self._checksums = tar, checksums

    def add(self, path: str, content: IO[bytes]) -> None:
        content.seek(0)
        self._checksums.write(_checksum_line(path, content))
        _append(self._tar, path, content)


@contextmanager
def writing(output: IO[bytes], manifest: Manifest) -> Iterator[Writer]:
    """Write a backup. After an error the checksums are left out, so that partial output cannot pass for a backup."""
    with (
        GzipFile("", "wb", compresslevel=6, fileobj=output) as packed,
        tarfile.TarFile(mode="w", fileobj=packed) as tar,
        scratch_file() as checksums,
    ):
        writer = Writer(tar, checksums)
        writer.add(MANIFEST, io.BytesIO(manifest.model_dump_json().encode() + b"\n"))
        yield writer
        _append(tar, CHECKSUMS, checksums)


def checked_manifest(file: IO[bytes]) -> Manifest:
    """Read the whole file to verify its checksums, and return its manifest."""
    manifest = _manifest(file)
    found, checksums_match = hashlib.sha256(), False
    try:
        for path, content in members(file):
            checksums_match = path == CHECKSUMS and digest_of(content) == found.hexdigest()
            found.update(_checksum_line(path, content))
    except _CORRUPTION_ERRORS as error:
        raise damaged(error) from error
    if not checksums_match:
        raise damaged("it does not end with the checksums of what it holds")
    return manifest


def members(file: IO[bytes], folder: str = "") -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and content of each member in a folder. Read each one before asking for the next."""
    file.seek(0)
    with GzipFile(mode="rb", fileobj=file) as unpacked, tarfile.TarFile(fileobj=unpacked) as tar:
        while member := tar.next():
            _forget_members(tar)
            if member.isfile() and member.name.startswith(folder) and (content := tar.extractfile(member)):
                yield member.name.removeprefix(folder), content
        digest_of(unpacked)  # gzip's own check comes at its very end


def digest_of(content: Any) -> str:
    return hashlib.file_digest(content, "sha256").hexdigest()


def _manifest(file: IO[bytes]) -> Manifest:
    fields = None
    try:
        for path, content in islice(members(file), 1):
            if path == MANIFEST:
                fields = json.loads(content.read(_LARGEST_MANIFEST))
    except (EOFError, zlib.error) as error:
        raise damaged(error) from error
    except (tarfile.TarError, BadGzipFile, ValueError) as error:
        raise BackupError(_NOT_A_BACKUP if file.tell() else "The file is empty.") from error
    if not isinstance(fields, dict) or fields.get("format") != "joute-backup":
        raise BackupError(_NOT_A_BACKUP)
    if fields.get("version") != VERSION:
        raise too_new_error(fields.get("joute"), f"its format has version {fields.get('version')}")
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise damaged(f"{MANIFEST} is incomplete") from error


def _checksum_line(path: str, content: IO[bytes]) -> bytes:
    return f"{digest_of(content)}  {path}\n".encode(errors="replace")


def _append(tar: tarfile.TarFile, path: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(path)
    member.size, member.mode, member.mtime = content.seek(0, io.SEEK_END), 0o600, int(time.time())
    content.seek(0)
    tar.addfile(member, content)
    _forget_members(tar)


def _forget_members(tar: tarfile.TarFile) -> None:
    """Clear tarfile's list of members, which would otherwise use more memory with each one."""
    tar.members.clear()  # type: ignore[attr-defined]
