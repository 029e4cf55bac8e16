"""Digests, which group a person's notifications in one mail once the events have paused."""

from datetime import datetime, timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import ngettext

from campaign.models import Mail, Notification, User
from campaign.queries.notifications import notices

_BURSTY_KINDS = (Notification.Kind.TO_REVIEW, Notification.Kind.TO_REVISE)
_BRIEF_PAUSE = timedelta(minutes=2)
_MOST_PAUSES = 6


def gather(now: datetime) -> None:
    """Put a digest in the outbox for each person whose notifications are due to be mailed."""
    pause = timedelta(minutes=settings.MAIL_PAUSE_MINUTES)
    due = Notification.objects.filter(unmailed_since__isnull=False).filter(
        (Q(kind__in=_BURSTY_KINDS) & _has_paused(pause, now))
        | (~Q(kind__in=_BURSTY_KINDS) & _has_paused(min(pause, _BRIEF_PAUSE), now))
    )
    for reader_id in set(due.values_list("user", flat=True)):
        with transaction.atomic():
            # A locked row is receiving another event, or is being gathered by another worker.
            if claimed := list(due.filter(user=reader_id).select_for_update(skip_locked=True)):
                mail = Mail.objects.create(reader_id=reader_id)
                Notification.objects.filter(pk__in=[each.pk for each in claimed]).update(mail=mail, unmailed_since=None)


def compose(mail: Mail, reader: User) -> EmailMessage | None:
    """Write the digest. Return None if the reader takes no mail, or has no unread, current news that they may see."""
    is_unconfirmed = EmailAddress.objects.filter(user=reader, email=reader.email, verified=False).exists()
    if is_unconfirmed or not (reader.wants_mail and reader.is_active):
        return None
    with translation.override(reader.language or settings.LANGUAGE_CODE):
        unread = mail.notifications.filter(is_read=False).select_related("campaign")
        current = [notice for notice in notices(reader, unread, timezone.now()) if notice.is_current]
        if not current:
            return None
        if len(current) == 1:
            subject = f"[{current[0].notification.campaign}] {current[0].text}"
        else:
            summary = ngettext("%(count)d notification", "%(count)d notifications", len(current))
            subject = settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + summary % {"count": len(current)}
        account = settings.SITE_URL + reverse("profile")
        context = {"notices": current, "site": settings.SITE_URL, "account": account}
        body = render_to_string("notifications/mail.txt", context)
    return EmailMessage(subject, body, to=[reader.email], headers={"List-Unsubscribe": f"<{account}>"})


def _has_paused(pause: timedelta, now: datetime) -> Q:
    """Match notifications whose events have paused, or have gone on too long to keep waiting for a pause."""
    return Q(last_event_at__lte=now - pause) | Q(unmailed_since__lte=now - _MOST_PAUSES * pause)
