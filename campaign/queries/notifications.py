"""Notifications in words, from how things stand when they are read, and as far as the reader may see."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaign import permissions
from campaign.models import Campaign, Challenge, Entry, Notification, Phase, State, User, When
from campaign.models.campaigns import end_of
from campaign.permissions import Role
from campaign.queries.runs.scores import failed_runs

Kind = Notification.Kind


@dataclass(frozen=True)
class Notice:
    notification: Notification
    icon: str
    text: str
    url: str
    is_current: bool = True
    """False once it is dealt with or too late. It then stays in the list, but is not mailed."""
    schedule: Phase | Challenge | None = None
    """It names the deadline's time zone."""
    deadline: datetime | None = None


def notices(reader: User, notifications: Iterable[Notification], now: datetime) -> list[Notice]:
    roles: dict[Campaign, Role] = {}
    worded = []
    for each in notifications:
        if each.campaign not in roles:
            roles[each.campaign] = Role.of(reader, each.campaign)
        worded.append(_WORDINGS[each.kind](each, roles[each.campaign], now))
    return [notice for notice in worded if notice]


def _to_review(news: Notification, role: Role, now: datetime) -> Notice | None:
    entry = _entry(news, role)
    if entry is None or not permissions.is_designer(role, entry):
        return None
    challenge, count = entry.challenge, entry.utterances.filter(state=State.PENDING).count()
    if not (count and challenge.validates_at(now)):
        text = _("Nothing is left to review for %(system)s") % {"system": entry}
        return Notice(news, "check2-square", text, entry.url("review_list"), is_current=False)
    text = ngettext(
        "%(count)d utterance for %(system)s waits for your review",
        "%(count)d utterances for %(system)s wait for your review",
        count,
    ) % {"count": count, "system": entry}
    return Notice(news, "check2-square", text, entry.url("review"), True, challenge, challenge.validation_deadline)


def _to_revise(news: Notification, role: Role, now: datetime) -> Notice | None:
    entry = _entry(news, role)
    if entry is None or not permissions.may_see_desk(role, entry):
        return None
    challenge, desk = entry.challenge, entry.url("desk")
    count = entry.utterances.filter(state=State.REJECTED, test_set__team=role.team, draft_text="").count()
    if not (count and challenge.validates_at(now) and permissions.may_challenge(role, entry)):
        text = _("No rejection by %(system)s is left to answer") % {"system": entry}
        return Notice(news, "arrow-return-left", text, desk, is_current=False)
    text = ngettext(
        "%(count)d rejection by %(system)s waits for your answer",
        "%(count)d rejections by %(system)s wait for your answer",
        count,
    ) % {"count": count, "system": entry}
    return Notice(news, "arrow-return-left", text, desk, True, challenge, challenge.validation_deadline)


def _run_failed(news: Notification, role: Role, now: datetime) -> Notice | None:
    """The reason stays on the run's page."""
    if not permissions.may_see_runs(role):
        return None
    runs = failed_runs(role.campaign).select_related("team", "track__campaign").defer("stored_warnings")
    runs = runs if role.is_organiser else runs.filter(team=role.team)
    if (latest := runs.first()) is None:
        listing = reverse("runs", args=[role.campaign.slug])
        return Notice(news, "arrow-repeat", _("What could not be scored has been tried again"), listing, False)
    text, others = _("Run %(number)d of %(team)s could not be scored"), runs.count() - 1
    if others:
        text = ngettext(
            "Run %(number)d of %(team)s could not be scored, nor could %(count)d earlier run",
            "Run %(number)d of %(team)s could not be scored, nor could %(count)d earlier runs",
            others,
        )
    values = {"number": latest.number, "team": latest.team, "count": others}
    return Notice(news, "exclamation-triangle", text % values, latest.get_absolute_url())


def _results_released(news: Notification, role: Role, now: datetime) -> Notice | None:
    phase = role.campaign.phases.filter(pk=news.subject_id).first()
    if phase is None or not role.is_admitted or not phase.has_come(When.ON_RELEASE, now):
        return None
    track = next((track for track in role.campaign.tracks.all() if track.only_phase_id in (None, phase.pk)), None)
    if track and permissions.may_see_ranking(role, phase, now):
        url = f"{track.get_absolute_url()}?phase={phase.pk}"
    else:
        url = reverse("runs" if permissions.may_see_runs(role) else "campaign", args=[role.campaign.slug])
    return Notice(news, "unlock", _("The results of “%(phase)s” are released") % {"phase": phase}, url)


def _reference_released(news: Notification, role: Role, now: datetime) -> Notice | None:
    track = role.campaign.tracks.filter(pk=news.subject_id).first()
    if track is None or not (role.is_admitted and track.is_released):
        return None
    text = _("The reference of “%(track)s” is released") % {"track": track}
    return Notice(news, "unlock", text, track.get_absolute_url())


def _phase_deadline(news: Notification, role: Role, now: datetime) -> Notice | None:
    phase = role.campaign.phases.filter(pk=news.subject_id).first()
    if phase is None or not role.is_participant:
        return None
    tracks = [track for track in role.campaign.tracks.all() if track.only_phase_id in (None, phase.pk)]
    slug = role.campaign.slug
    url = reverse("upload", args=[slug, tracks[0].slug]) if len(tracks) == 1 else role.campaign.get_absolute_url()
    text = _("The deadline of “%(phase)s” is near") % {"phase": phase}
    return _reminder(news, text, url, phase, phase.deadline_for(role.team), now)


def _challenge_deadline(news: Notification, role: Role, now: datetime) -> Notice | None:
    challenge = role.campaign.challenge
    if not permissions.may_work(role) or (deadline := getattr(challenge, news.kind)) is None:
        return None
    texts: dict[str, str] = {
        Kind.INITIALS_DUE: _("Initial utterances are due soon"),
        Kind.WRITING_DEADLINE: _("The writing deadline is near"),
        Kind.VALIDATION_DEADLINE: _("Validation closes soon"),
        Kind.RESULTS_DUE: _("Results are due soon"),
    }
    return _reminder(news, texts[news.kind], reverse("work", args=[role.campaign.slug]), challenge, deadline, now)


def _reminder(
    news: Notification, text: str, url: str, schedule: Phase | Challenge, deadline: datetime, now: datetime
) -> Notice:
    if deadline != datetime.fromisoformat(news.values["deadline"]):
        return Notice(news, "alarm", _("A deadline has been moved"), url, False, schedule, deadline)
    if end_of(deadline) <= now:
        return Notice(news, "alarm", _("A deadline has passed"), url, False, schedule, deadline)
    return Notice(news, "alarm", text, url, news.campaign.is_open, schedule, deadline)


def _entry(news: Notification, role: Role) -> Entry | None:
    return role.campaign.challenge.entries.select_related("system__team").filter(pk=news.subject_id).first()


_WORDINGS: dict[str, Callable[[Notification, Role, datetime], Notice | None]] = {
    Kind.TO_REVIEW: _to_review,
    Kind.TO_REVISE: _to_revise,
    Kind.RUN_FAILED: _run_failed,
    Kind.RESULTS_RELEASED: _results_released,
    Kind.REFERENCE_RELEASED: _reference_released,
    Kind.PHASE_DEADLINE: _phase_deadline,
    **dict.fromkeys(Notification.CHALLENGE_DEADLINES, _challenge_deadline),
}
