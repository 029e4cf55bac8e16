from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models import Phase
from campaign.web.forms.clock import WallClockField, in_chosen_zone, on_the_wall, zone_field


class PhaseForm(forms.ModelForm[Phase]):
    time_zone = zone_field()
    opens_at = WallClockField(
        label=_("Opens"), required=False, help_text=_("Leave it empty to open now, or when the last phase ends.")
    )
    deadline = WallClockField(label=_("Deadline"), help_text=_("That minute is included: 23:59 lasts until midnight."))

    class Meta:
        model = Phase
        fields = ["name", "time_zone", "opens_at", "deadline", "quota", "daily_quota", "errors_shown"]
        help_texts = {
            "name": _("Such as Practice or Evaluation. Each phase has its own leaderboards."),
            "quota": _("Leave it empty for no limit. A file that is refused or gets no score is not counted."),
            "daily_quota": _("Leave it empty for no limit. A day runs from midnight in the time zone above."),
            "errors_shown": _(
                "An error analysis reveals the reference, in every phase that shares it. "
                "So “after the deadline” waits for the last deadline of the run’s track."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        phase = self.instance
        last = phase.campaign.phases.exclude(pk=phase.pk).last()
        self._next_opening = timezone.now().replace(second=0, microsecond=0)
        if phase.pk:
            self.fields["opens_at"].required, self.fields["opens_at"].help_text = True, ""
            for name in ("opens_at", "deadline"):
                self.initial[name] = on_the_wall(getattr(phase, name), phase.zone)
            return
        if last:
            self.initial["time_zone"] = last.time_zone
            self._next_opening = max(self._next_opening, last.closes_at)
        self.initial["deadline"] = (self._next_opening + timedelta(weeks=2)).replace(hour=23, minute=59, tzinfo=None)

    def clean_opens_at(self) -> datetime | None:
        return in_chosen_zone(self.cleaned_data, "opens_at") or self._next_opening

    def clean_deadline(self) -> datetime | None:
        return in_chosen_zone(self.cleaned_data, "deadline")
