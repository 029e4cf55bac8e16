"""The storage of uploads, which are kept in the data directory unless JOUTE_S3_URL names a bucket."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage

_BUCKET_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w-][\w.-]*)+/?", re.ASCII)


def bucket_settings(address: str, access_key: str, secret_key: str, region: str) -> dict[str, Any]:
    """Return the storage settings for a bucket. The host and keys are required, or boto3 would look for its own."""
    if not _BUCKET_ADDRESS.fullmatch(address):
        raise ImproperlyConfigured("JOUTE_S3_URL must look like https://HOST/BUCKET or https://HOST/BUCKET/PREFIX")
    if not (access_key and secret_key):
        raise ImproperlyConfigured("JOUTE_S3_URL needs JOUTE_S3_ACCESS_KEY and JOUTE_S3_SECRET_KEY")
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured("JOUTE_S3_URL needs Joute’s extra “s3”. In a clone: pip install '.[s3]'")
    parts = urlsplit(address)
    bucket, _, prefix = parts.path.strip("/").partition("/")
    options = {
        "endpoint_url": f"{parts.scheme}://{parts.netloc}",
        "bucket_name": bucket,
        "location": prefix,
        "access_key": access_key,
        "secret_key": secret_key,
        "region_name": region or "us-east-1",  # what stores that have no regions expect in a signature
    }
    return {"BACKEND": "campaign.config.s3.BucketStorage", "OPTIONS": options}


class DurableStorage(FileSystemStorage):
    """This storage flushes each file to the disk before the row that names it can be committed."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
            with self.open(saved, "rb+") as file:
                os.fsync(file.fileno())
            # Each folder on the way may be new, and so may the folder of uploads itself.
            for folder in Path(self.path(saved)).parents[: len(Path(saved).parts) + 1]:
                sync_folder(folder)
        except OSError:
            self.delete(name)  # half a file would keep a full disk full
            raise
        return saved


def sync_folder(folder: Path) -> None:
    """Flush a folder to the disk. Otherwise a power cut can lose a file's name, even if its content was flushed."""
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
