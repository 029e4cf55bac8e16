"""Saving, locking and deleting rows, with the database's refusals turned into words."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, models, transaction
from django.utils.translation import gettext as _

from campaign.models.files import StoredFile

Row = TypeVar("Row", bound=models.Model)

logger = logging.getLogger(__name__)


class NotStoredError(ValidationError):
    def __init__(self) -> None:
        super().__init__(_("The site could not store the file. Try again, or tell its administrator."))


def save(row: models.Model, fields: Iterable[str] | None = None) -> None:
    """Name the fields when editing a row that others may be changing too."""
    row.validate_constraints()
    try:
        with transaction.atomic():
            row.save(update_fields=fields)
    except IntegrityError:
        # Somebody else took the name between the check and the write, so the check now has the words for it.
        row.validate_unique()
        row.validate_constraints()
        raise


def update_many(changed: Sequence[Row], fields: Sequence[str]) -> None:
    """As an upsert, which is many times faster than bulk_update()."""
    if changed:
        manager = type(changed[0])._default_manager
        manager.bulk_create(changed, update_conflicts=True, unique_fields=["pk"], update_fields=fields)


def locked(row: Row) -> Row:
    """A fresh copy of the row. Others who lock it wait until this transaction ends."""
    try:
        return type(row)._default_manager.select_for_update(no_key=True).get(pk=row.pk)
    except ObjectDoesNotExist as error:
        raise ValidationError(_("“%(name)s” has just been deleted.") % {"name": row}) from error


def delete(row: models.Model, refusal: str) -> None:
    try:
        row.delete()
    except (models.ProtectedError, models.RestrictedError) as error:
        raise ValidationError(refusal) from error


@contextmanager
def storing(uploads: Iterable[tuple[StoredFile, "File[Any]"]]) -> Iterator[None]:
    """Write the files, then run a transaction for their rows. If the rows are refused, remove the files."""
    written = []
    try:
        for row, content in uploads:
            _write(row, content)
            written.append(row.file.name)
        with transaction.atomic():
            yield
    except ValidationError:
        remove_files(written)
        raise


def _write(row: StoredFile, content: "File[Any]") -> None:
    row.file_name, row.size = content.name or "", content.size
    with needing_the_store():
        row.file.save(row.file_name, content, save=False)


@contextmanager
def needing_the_store() -> Iterator[None]:
    """Refuse an upload if the store is full or away."""
    try:
        yield
    except OSError as error:
        logger.error("An upload could not be stored: %s", error)
        raise NotStoredError from error


def remove_files(names: Iterable[str | None]) -> None:
    """No row names them, so it harms nobody if they stay. A store that hangs is waited for only once."""
    left = list(filter(None, names))
    try:
        while left:
            default_storage.delete(left[-1])
            left.pop()
    except OSError as error:
        logger.error("These uploads are unused, but could not be removed: %s (%s)", " ".join(left), error)
