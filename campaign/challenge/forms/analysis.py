from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign.challenge.forms.fields import RowNumberField
from campaign.challenge.queries.cases import AnalysisScope, main_versions
from campaign.challenge.queries.drilldown import ANY_VERDICT, FAILED, FIXED, REGRESSED, Selection
from campaign.models import Entry, State, SystemVersion
from campaign.models.results import VERDICTS
from scoring.challenge.analysis import UNJUDGED

_SHOWS = {
    FAILED: _("Failed"),
    ANY_VERDICT: _("All judged"),
    **VERDICTS,
    UNJUDGED: _("Not judged"),
    State.PENDING.value: State.PENDING.label,
    State.REJECTED.value: State.REJECTED.label,
}
_COMPARED_SHOWS = {ANY_VERDICT: _("All compared"), FIXED: _("Fixed"), REGRESSED: _("Regressed")}


class AnalysisScopeForm(forms.Form):
    """The query string of an analysis page. A value that makes no sense is ignored."""

    version = RowNumberField(required=False)
    against = RowNumberField(required=False)
    origin = RowNumberField(required=False)
    team = forms.CharField(required=False)
    search = forms.CharField(required=False)

    def __init__(self, query: Any, entry: Entry, *, with_meanings: bool = False) -> None:
        super().__init__(query)
        self.full_clean()
        self.query = query
        self.versions = list(entry.system.versions.all())
        version = self._version("version") or main_versions([entry])[entry.pk]
        self.scope = AnalysisScope(
            entry,
            version,
            is_lenient="lenient" in query,
            is_by_label=query.get("by") == "label",
            with_meanings=with_meanings,
        )
        self.earlier = [each for each in self.versions if each.pk < version.pk]

    @property
    def baseline(self) -> SystemVersion | None:
        """Return the earlier version to compare with: the requested one, or else the previous one."""
        asked = self._version("against")
        return asked if asked in self.earlier else next(reversed(self.earlier), None)

    @property
    def shows(self) -> dict[str, Any]:
        return _COMPARED_SHOWS if self._version("against") else _SHOWS

    def selection(self) -> Selection:
        query, given = self.query, self.cleaned_data
        return Selection(
            show=query["show"] if query.get("show") in self.shows else next(iter(self.shows)),
            keys=tuple(query.getlist("key")),
            is_exact="exact" in query,
            team=given.get("team", ""),
            initial=given.get("origin"),
            word=query.get("word"),
            search=given.get("search", ""),
            against=self._version("against"),
            is_suggested={"yes": True, "no": False}.get(query.get("suggested")),
            path=query.get("part"),
        )

    def _version(self, name: str) -> SystemVersion | None:
        return next((each for each in self.versions if each.pk == self.cleaned_data.get(name)), None)
