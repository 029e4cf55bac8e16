"""Template tags and filters for utterances, available in every template."""

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy

from campaign import permissions
from campaign.models import Challenge, Entry, State
from campaign.models.authored import Act
from campaign.models.changes import Outcome
from campaign.models.results import VERDICTS
from scoring.challenge.analysis import UNJUDGED
from scoring.challenge.changes import changed_words, marked

register = template.Library()

_NAMES = {**dict(State.choices), **dict(Outcome.choices), **VERDICTS, UNJUDGED: gettext_lazy("Not judged")}


@register.filter
def added_to(new: str, old: str) -> str:
    """The new text, with the words that the old one lacks marked."""
    return mark_safe(marked(changed_words(old, new)[1], "ins")) if old else new


@register.filter
def dropped_in(old: str, new: str) -> str:
    """The old text, with the words that the new one lacks marked."""
    return mark_safe(marked(changed_words(old, new)[0], "del"))


@register.filter
def status(code: str) -> str:
    """A state, a verdict or an upload's outcome, as a tag."""
    return format_html('<span class="tag tag-{}">{}</span>', code, _NAMES[code]) if code else ""


@register.filter
def kind_of(event: Act) -> str:
    return str(event._meta.model_name)


@register.filter
def takes_new(challenge: Challenge) -> bool:
    return challenge.takes_new_at(timezone.now())


@register.filter
def validates(challenge: Challenge) -> bool:
    return challenge.validates_at(timezone.now())


@register.simple_tag(takes_context=True)
def may_for(context: template.Context, action: str, entry: Entry) -> bool:
    return bool(getattr(permissions, f"may_{action}")(context["role"], entry))


@register.simple_tag
def entry_url(entry: Entry, route: str, *arguments: object) -> str:
    return entry.url(route, *arguments)
