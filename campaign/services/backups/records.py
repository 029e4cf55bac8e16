"""A table as lines of JSON: the names of its columns, then each row."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.models import Field, JSONField, Model, Q, TextField
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from campaign.services.backups.container import BackupError, damaged

_ROWS_AT_ONCE = 200
_BYTES_AT_ONCE = 2**18
# Mail about an account holds a link that would let whoever reads the backup into the live site.
_LEFT_OUT = {"campaign_mail": Q(reader=None, invitation=None)}


def lines_of(model: type[Model]) -> Iterator[bytes]:
    fields = _fields(model)
    # JSON is written as text, so that its null stays distinct from SQL's NULL.
    columns = [
        Cast(each.name, TextField()) if isinstance(each, JSONField) else each.attname for each in fields.values()
    ]
    yield _line(list(fields))
    rows = model._base_manager.exclude(_LEFT_OUT.get(model._meta.db_table, Q()))
    yield from map(_line, rows.order_by("pk").values_list(*columns).iterator(_ROWS_AT_ONCE))


def load(model: type[Model], lines: IO[bytes]) -> None:
    """Insert the rows in plain SQL, since even bulk_create() would overwrite an `auto_now_add` field."""
    table, known = model._meta.db_table, _fields(model)
    database = connections[connection.alias]  # going through the proxy for each value is slow
    try:
        names = json.loads(lines.readline())
        if sorted(names) != sorted(known):
            raise ValueError("its columns are not those of the backup’s migrations")
        fields, columns = [known[name] for name in names], ", ".join(map(database.ops.quote_name, names))
        placeholders = ", ".join(["%s"] * len(names))
        statement = f"INSERT INTO {database.ops.quote_name(table)} ({columns}) VALUES ({placeholders})"
        while batch := lines.readlines(_BYTES_AT_ONCE):
            cells = (zip(fields, json.loads(line), strict=True) for line in batch)
            rows = [[_parameter(field, value, database) for field, value in row] for row in cells]
            _insert(statement, rows, f"{table} whose {names[0]} is")
    except (ValueError, TypeError, ValidationError) as error:
        raise damaged(f"in the table {table}: {error}") from error


def _fields(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.column: field for field in model._meta.local_fields if field.column and not field.generated}


def _line(values: Sequence[Any]) -> bytes:
    return json.dumps(values, default=_as_text, separators=(",", ":")).encode() + b"\n"


def _as_text(value: object) -> str:
    """Encode a value as a field's to_python() reads it. Django's own encoder would drop microseconds."""
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
        case UUID() | Decimal():
            return str(value)
    raise TypeError(f"A backup has no form for {type(value)}")


def _parameter(field: "Field[Any, Any]", value: Any, database: Any) -> Any:
    if value is None:
        return None
    if isinstance(field, JSONField):
        return field.get_db_prep_value(json.loads(value), database)
    return field.get_db_prep_save(field.to_python(value), database)


def _insert(statement: str, rows: list[list[Any]], place: str) -> None:
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, rows)
    except (DataError, IntegrityError) as error:
        # SQLite keeps what PostgreSQL does not, such as a text longer than its column. Find the row.
        if len(rows) == 1:
            raise BackupError(f"The database refuses the row of {place} {rows[0][0]}: {error}") from error
        for row in rows:
            _insert(statement, [row], place)
