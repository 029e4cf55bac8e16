"""Template tags and filters for the analysis, available in every template."""

from urllib.parse import urlencode

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from campaign.models import SystemVersion
from campaign.web.tags import hundredths
from scoring.challenge import charts
from scoring.challenge.analysis import Rate
from scoring.challenge.exhibits import FINDINGS, UNLABELLED, rate_legend

register = template.Library()
register.filter("shade", charts.shade_of)
register.filter("is_sparse", charts.is_sparse)


@register.filter
def percent(value: float | None) -> str:
    return "–" if value is None else gettext("%(rate)s%%") % {"rate": hundredths(value)}


@register.filter
def margins(rate: Rate) -> str:
    low, high = rate.bounds
    return "–" if low is None else f"{hundredths(low)}–{hundredths(high)}"


@register.filter
def named(name: str) -> str:
    return name or gettext(UNLABELLED)


@register.filter
def finding(code: str) -> str:
    return gettext(FINDINGS[code])  # type: ignore[index]


@register.filter
def whisker(rate: Rate) -> SafeString:
    """The table around it gives the same figures as text."""
    return format_html('<svg class="whisker" aria-hidden="true">{}</svg>', mark_safe(charts.whisker(rate)))


@register.simple_tag
def exhibit_formats() -> dict[str, str]:
    return {"svg": "SVG", "csv": "CSV", "xlsx": "Excel", "tex": "LaTeX"}


@register.simple_tag
def whisker_legend() -> str:
    return rate_legend(gettext)


@register.simple_tag
def behind(base: str, **selection: object) -> str:
    """The address of the utterances behind a number. `base` ends in a query string, and None leaves a value out."""
    return f"{base}&{urlencode({name: value for name, value in selection.items() if value is not None}, doseq=True)}"


def lens_query(version: SystemVersion, *, is_lenient: bool, is_by_label: bool = False) -> str:
    return f"?version={version.pk}" + "&lenient=1" * is_lenient + "&by=label" * is_by_label
