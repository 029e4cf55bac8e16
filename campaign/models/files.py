import uuid

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext_lazy as _

from scoring.sources import Source


def random_path(instance: models.Model | None, filename: str) -> str:
    """Return a random path, so that a name chosen by a user never reaches the disk."""
    name = uuid.uuid4().hex
    return f"{name[:2]}/{name}"


class UnreadableUploadError(OSError):
    """The file store is unavailable, or has lost the file."""


class StoredFile(models.Model):
    """An uploaded file. It has no URL of its own: a view serves it after checking permissions."""

    file = models.FileField(_("file"), upload_to=random_path)
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.file_name

    def open(self) -> "File[bytes]":
        try:
            return default_storage.open(str(self.file))
        except OSError as error:
            raise UnreadableUploadError(f"The upload {self.file} cannot be read: {error}") from error

    def as_source(self) -> Source:
        with self.open() as file:
            return Source(self.file_name, file.read())
