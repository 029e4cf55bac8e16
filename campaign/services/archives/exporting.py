"""The export of a campaign to a zip, one row at a time."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZipFile

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db.models import Case, EmailField, Exists, OuterRef, Q, QuerySet, When
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaign.models import Campaign, Job, Membership, User
from campaign.services.archives.table import Table
from campaign.services.archives.tables import FORMAT, TABLE_OF, VERSION, tables_for
from campaign.services.archives.zips import MANIFEST, Writer
from campaign.services.db import snapshot

TextFiles = Callable[[Campaign], Iterable[tuple[str, str]]]

logger = logging.getLogger(__name__)


def export(campaign: Campaign, file: IO[bytes], extra_files: TextFiles, *, with_drafts: bool) -> None:
    """Write the archive. `extra_files` yields the path and text of files meant for people, which imports ignore."""
    with snapshot(), ZipFile(file, "w") as archive:
        campaign, writer = Campaign.objects.get(pk=campaign.pk), Writer(archive)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "campaign": campaign.name,
            "exported_at": timezone.now().isoformat(timespec="seconds"),
            "exported_with": f"Joute {metadata.version('joute')}",
            "with_drafts": with_drafts,
        }
        writer.add(MANIFEST, [json.dumps(manifest, ensure_ascii=False, indent=2).encode(), b"\n"])
        writer.add("README.txt", [render_to_string("archives/readme.txt", manifest).encode()])
        _Records(campaign, with_drafts).write_to(writer)
        for path, text in extra_files(campaign):
            writer.add(path, [text.encode()])
        writer.write_checksums()


def safe_name(text: str) -> str:
    return slugify(text)[:60] or "untitled"


class _Records:
    def __init__(self, campaign: Campaign, with_drafts: bool) -> None:
        self._campaign, self._with_drafts = campaign, with_drafts
        self._ids: dict[Any, dict[int, int]] = {}
        self._stored_names: dict[str, str] = {}

    def write_to(self, writer: Writer) -> None:
        for table in tables_for(self._campaign):
            if self._rows(table).exists():
                writer.add(table.path, self._lines(table))
        for path, stored_name in self._stored_names.items():
            writer.add(path, _chunks(stored_name, path))

    def _rows(self, table: Table) -> QuerySet[Any]:
        rows = table.rows_of(self._campaign)
        if self._with_drafts:
            return rows
        if table.model is Job:  # a job is as private as the record that names it
            owners = [each for each in tables_for(self._campaign) if "job" in each.fields]
            return rows.filter(Q(*(Q(pk__in=self._rows(each).values("job")) for each in owners), _connector=Q.OR))
        return rows.exclude(table.private_rows)

    def _lines(self, table: Table) -> Iterator[bytes]:
        overrides = {} if self._with_drafts else table.without_drafts
        if table.model is User:
            overrides = {"former_email": _known_address(self._campaign)}
        values = self._rows(table).values_list(
            *(overrides.get(each.field.name, each.field.name) for each in table.columns)
        )
        ids = {column.name: self._ids_of(column.target) for column in table.columns if column.target}
        for number, row in enumerate(values.iterator(chunk_size=200), 1):
            record: dict[str, Any] = {"id": number}
            for column, value in zip(table.columns, row, strict=True):
                is_link = column.target and value is not None
                record[column.name] = ids[column.name][value] if is_link else column.write(value)
            if "file" in record:
                record["file"] = self._assign_file_path(table, record)
            yield f"{json.dumps(record, ensure_ascii=False)}\n".encode()

    def _ids_of(self, model: Any) -> dict[int, int]:
        """Map primary keys to record ids, which start at 1 in each file so as to reveal nothing of the site."""
        if model not in self._ids:
            keys = self._rows(TABLE_OF[model]).values_list("pk", flat=True)
            self._ids[model] = {key: number for number, key in enumerate(keys.iterator(), 1)}
        return self._ids[model]

    def _assign_file_path(self, table: Table, record: dict[str, Any]) -> str:
        name = PurePosixPath(record["file_name"])
        extension = slugify(name.suffix)[:8]
        path = f"files/{table.name}/{record['id']}-{safe_name(name.stem)}{f'.{extension}' if extension else ''}"
        self._stored_names[path] = record["file"]
        return path


def _chunks(stored_name: str, path: str) -> Iterator[bytes]:
    try:
        with default_storage.open(stored_name) as file:
            yield from file.chunks()
    except OSError as error:
        logger.exception("An upload could not be read")
        message = _("The site could not read %(file)s. Try again, or tell its administrator.")
        raise ValidationError(message % {"file": path}) from error


def _known_address(campaign: Campaign) -> Case:
    """Select the addresses of members and organisers, to invite them back. Other people's are only in the log."""
    is_member = Exists(Membership.objects.filter(campaign=campaign, user=OuterRef("pk")))
    is_organiser = Exists(campaign.organisers.filter(pk=OuterRef("pk")))
    is_shown = Q(is_stand_in=False, is_deleted=False) & (is_member | is_organiser)
    return Case(When(is_shown, then="email"), default="former_email", output_field=EmailField())
