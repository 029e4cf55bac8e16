"""Storage of uploads in an S3-compatible bucket. Django imports this, and boto3, only if the settings name it."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage
from urllib3.exceptions import HTTPError

from scoring.sources import MEBIBYTE


class BucketStorage(S3Storage):  # type: ignore[misc]
    """This storage reports a failure within seconds, and as an OSError, like a disk."""

    def __init__(self, *, timeout: float = 4, **options: Any) -> None:
        client_config = Config(
            connect_timeout=timeout,
            read_timeout=timeout,
            retries={"mode": "standard", "total_max_attempts": 2},
            s3={"addressing_style": "path"},  # contact the configured host, never a subdomain of it
            defaults_mode="legacy",  # with AWS_DEFAULTS_MODE=auto, boto3 would ask the instance metadata service
            # Many compatible stores refuse the checksums that boto3 otherwise adds.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            client_config=client_config,
            transfer_config=TransferConfig(use_threads=False),
            querystring_auth=False,  # no signed address is ever made
            # Ignore the credentials that the environment may hold for another program.
            security_token=None,
            session_profile=None,
            **options,
        )

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        """Download the whole file first, so that the store cannot fail once a response has begun."""
        with self._raising_os_errors(), ExitStack() as on_failure:
            copy = on_failure.enter_context(SpooledTemporaryFile(max_size=MEBIBYTE))
            with closing(self.bucket.Object(self._normalize_name(name)).get()["Body"]) as body:
                shutil.copyfileobj(body, copy)
            on_failure.pop_all()
        file = File(copy, name)
        file.size = copy.tell()
        copy.seek(0)
        return file

    def _save(self, name: str, content: "File[Any]") -> str:
        with self._raising_os_errors():
            return str(super()._save(name, content))

    def delete(self, name: str) -> None:
        with self._raising_os_errors():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with self._raising_os_errors():
            return bool(super().exists(name))

    @contextmanager
    def _raising_os_errors(self) -> Iterator[None]:
        try:
            yield
        except (BotoCoreError, ClientError, HTTPError) as error:
            is_missing = isinstance(error, ClientError) and error.response.get("Error", {}).get("Code") == "NoSuchKey"
            message = f"The bucket {self.bucket_name} at {self.endpoint_url} failed: {error}"
            raise OSError(errno.ENOENT if is_missing else errno.EIO, message) from error
