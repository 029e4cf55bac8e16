"""The codecs that write one value in a record, and check it on import. A bad value raises ValidationError."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from campaign.models import Job
from scoring.kinds.registry import find_kind
from scoring.notes import excerpt

AnyField = models.Field[Any, Any]

LONGEST_TEXT = 200_000
LARGEST_NUMBER = 999_999_999
_YEARS = range(1900, 2300)
# PostgreSQL cannot store NUL, and UTF-8 cannot encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Codec:
    """A codec reads and writes one type of value. Neither function is ever given None."""

    read: Callable[[Any], Any]
    write: Callable[[Any], Any] = _unchanged


def read_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValidationError(_("It must be a text."))
    if len(value) > LONGEST_TEXT:
        raise ValidationError(_("It has more than %(limit)s characters.") % {"limit": LONGEST_TEXT})
    if _UNSTORABLE.search(value):
        raise ValidationError(_("It holds a character that cannot be stored."))
    return value


def read_flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValidationError(_("It must be true or false."))
    return value


def read_count(value: Any) -> int:
    if type(value) is not int or not 0 <= value <= LARGEST_NUMBER:
        raise ValidationError(_("It must be a whole number from 0 to %(limit)s.") % {"limit": LARGEST_NUMBER})
    return value


def read_number(value: Any) -> float:
    is_exact_integer = type(value) is int and abs(value) <= 2**53
    if not (is_exact_integer or (type(value) is float and math.isfinite(value))):
        raise ValidationError(_("It must be a finite number."))
    return float(value)


def read_instant(value: Any) -> datetime:
    try:
        instant = datetime.fromisoformat(read_text(value))
    except ValueError:
        instant = None
    if instant is None or instant.tzinfo is None or instant.year not in _YEARS:
        raise ValidationError(_("It must be a date and a time with their zone, such as 2027-03-31T23:59:00+00:00."))
    return instant


def _read_day(value: Any) -> date:
    try:
        return date.fromisoformat(read_text(value))
    except ValueError as error:
        raise ValidationError(_("It must be a date, such as 2027-03-31.")) from error


def _read_zone(value: Any) -> str:
    if read_text(value) not in _zones():
        raise ValidationError(_("“%(name)s” is not a time zone.") % {"name": excerpt(value)})
    return str(value)


def _read_kind(value: Any) -> str:
    if find_kind(read_text(value)) is None:
        raise ValidationError(_("This site has no kind of task named “%(name)s”.") % {"name": excerpt(value)})
    return str(value)


def _queued_if_running(state: Any) -> str:
    return Job.State.QUEUED if state == Job.State.RUNNING else read_text(state)


_zones = cache(available_timezones)

ZONE = Codec(_read_zone)
KIND = Codec(_read_kind)
JOB_STATE = Codec(_queued_if_running, _queued_if_running)
# A DateTimeField is a DateField, so it comes first. JSON has no codec here: each such column must name its shape.
_BY_FIELD_TYPE: dict[type[AnyField], Codec] = {
    models.CharField: Codec(read_text),
    models.TextField: Codec(read_text),
    models.FileField: Codec(read_text),
    models.BooleanField: Codec(read_flag),
    models.IntegerField: Codec(read_count),
    models.ForeignKey: Codec(read_count),
    models.FloatField: Codec(read_number),
    models.DateTimeField: Codec(read_instant, lambda instant: instant.astimezone(UTC).isoformat()),
    models.DateField: Codec(_read_day, date.isoformat),
}


class Column:
    """A field of a record, and the model's field that keeps its value."""

    def __init__(self, name: str, field: AnyField, codec: Codec | None = None) -> None:
        self.name, self.field = name, field
        self.target = field.related_model if isinstance(field, models.ForeignKey) else None
        self.is_file = isinstance(field, models.FileField)
        self._codec = codec or next(each for kind, each in _BY_FIELD_TYPE.items() if isinstance(field, kind))
        self._choices = [choice for choice, _label in field.flatchoices]

    def write(self, value: Any) -> Any:
        return None if value is None else self._codec.write(value)

    def read(self, written: Any) -> Any:
        if written is None and self.field.null:
            return None
        value = self._codec.read(written)
        if value == "":
            if not self.field.blank:
                raise ValidationError(_("It cannot be empty."))
        elif self._choices and value not in self._choices:
            raise ValidationError(_("It must be one of: %(choices)s.") % {"choices": ", ".join(self._choices)})
        elif not (self.target or self.is_file):
            self.field.run_validators(value)
        return value
