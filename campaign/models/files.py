import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from scoring.sources import Source


def random_path(instance: models.Model | None, filename: str) -> str:
    """What people call their files never reaches the disk."""
    name = uuid.uuid4().hex
    return f"{name[:2]}/{name}"


class StoredFile(models.Model):
    """An upload. It has no URL of its own: a view serves it after checking who asks."""

    file = models.FileField(_("file"), upload_to=random_path)
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.file_name

    def as_source(self) -> Source:
        with self.file.open("rb") as file:
            return Source(self.file_name, file.read())
