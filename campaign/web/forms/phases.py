from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models import Phase
from campaign.models.campaigns import ANYWHERE_ON_EARTH, zone_label

_WALL_CLOCK = "%Y-%m-%dT%H:%M"
_AREAS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")


@cache
def _zone_names() -> list[str]:
    return [ANYWHERE_ON_EARTH, "UTC", *sorted(name for name in available_timezones() if name.startswith(_AREAS))]


class WallClockField(forms.Field):
    """A date and a time with no zone yet. A date alone is refused, since its hour would be a guess."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format=_WALL_CLOCK)

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            parsed = datetime.strptime(value.replace(" ", "T")[:16], _WALL_CLOCK)  # noqa: DTZ007
        except ValueError as error:
            raise ValidationError(_("Give a date and a time, such as 2027-03-31 23:59.")) from error
        if not 1990 <= parsed.year <= 2200:
            raise ValidationError(_("Check the year."))
        return parsed


class PhaseForm(forms.ModelForm[Phase]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(name, zone_label(name)) for name in _zone_names()],
        help_text=_("Of the two times below. Anywhere on Earth (UTC−12) lets everyone work until their own midnight."),
    )
    opens_at = WallClockField(
        label=_("Opens"), required=False, help_text=_("Leave it empty to open now, or when the last phase ends.")
    )
    deadline = WallClockField(label=_("Deadline"), help_text=_("That minute is included: 23:59 lasts until midnight."))

    class Meta:
        model = Phase
        fields = ["name", "time_zone", "opens_at", "deadline", "quota", "daily_quota"]
        help_texts = {
            "name": _("Such as Practice or Evaluation. Each phase has its own leaderboards."),
            "quota": _("Leave it empty for no limit. A file that is refused or gets no score is not counted."),
            "daily_quota": _("Leave it empty for no limit. A day runs from midnight in the time zone above."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        phase = self.instance
        last = phase.campaign.phases.exclude(pk=phase.pk).last()
        self._next_opening = timezone.now().replace(second=0, microsecond=0)
        if phase.pk:
            self.fields["opens_at"].required, self.fields["opens_at"].help_text = True, ""
            for name in ("opens_at", "deadline"):
                self.initial[name] = getattr(phase, name).astimezone(phase.zone).replace(tzinfo=None)
            return
        if last:
            self.initial["time_zone"] = last.time_zone
            self._next_opening = max(self._next_opening, last.closes_at)
        self.initial["deadline"] = (self._next_opening + timedelta(weeks=2)).replace(hour=23, minute=59, tzinfo=None)

    def clean_opens_at(self) -> datetime | None:
        return self._in_chosen_zone(self.cleaned_data["opens_at"]) or self._next_opening

    def clean_deadline(self) -> datetime | None:
        return self._in_chosen_zone(self.cleaned_data["deadline"])

    def _in_chosen_zone(self, wall_clock: datetime | None) -> datetime | None:
        if wall_clock is None:
            return None
        instant = wall_clock.replace(tzinfo=ZoneInfo(self.cleaned_data.get("time_zone", "UTC")))
        if instant.utcoffset() != instant.replace(fold=1).utcoffset():
            raise ValidationError(_("The clocks change at that hour in this time zone. Choose another time."))
        return instant
