"""All mail waits in the database. A worker's own thread sends it, outside any request, transaction or job."""

import logging
import re
from datetime import timedelta
from smtplib import SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, Q
from django.db.models.functions import Now

from campaign.config.smtp import UnconfirmedDeliveryError
from campaign.models import Invitation, Mail
from campaign.services.notifications import digests

MOST_ATTEMPTS = 30
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=5), timedelta(minutes=30)
_UNCONFIRMED_ATTEMPT_COST = 10  # each such attempt may have delivered a copy
_STEPS_IN_AN_EXCHANGE = 10
# These are the statuses of RFC 3463 and RFC 7505 for a recipient's address that is unknown, malformed or closed.
_BAD_RECIPIENT = re.compile(rb"5\.(1\.(1|2|3|6|10)|2\.1)\b")

logger = logging.getLogger(__name__)


def post(address: str, subject: str, body: str, invitation: Invitation | None = None) -> None:
    if settings.HAS_MAIL:
        Mail.objects.create(address=address, subject=subject, body=body, invitation=invitation)


def send_next() -> bool:
    """Try to send the next mail that is due, and return whether there was one."""
    mail = _claim()
    if mail is None:
        return False
    try:
        _send(mail)
    except Exception as error:
        attempts = mail.attempts
        if isinstance(error, UnconfirmedDeliveryError):
            attempts += _UNCONFIRMED_ATTEMPT_COST - 1
        if attempts < MOST_ATTEMPTS and not _is_bad_recipient(error):
            logger.warning("Mail %s will be tried again: %r", mail.pk, error)
            pause = min(_FIRST_PAUSE * 2 ** (mail.attempts - 1), _LONGEST_PAUSE)
            Mail.objects.filter(pk=mail.pk).update(attempts=attempts, not_before=Now() + pause)
            return True
        logger.error("Mail %s is given up at attempt %s: %r", mail.pk, mail.attempts, error)
    mail.delete()
    return True


def _claim() -> Mail | None:
    """Claim a mail by a conditional update, which only one worker wins. If it dies, the mail falls due again."""
    lease = timedelta(seconds=_STEPS_IN_AN_EXCHANGE * settings.EMAIL_TIMEOUT + settings.EMAIL_DATA_TIMEOUT)
    due = Mail.objects.filter(not_before__lte=Now())
    # Digests go last: they come by the hundred, whereas someone is waiting for each link.
    while mail := due.alias(is_digest=Q(reader__isnull=False)).order_by("is_digest", "attempts", "pk").first():
        if due.filter(pk=mail.pk, attempts=mail.attempts).update(attempts=F("attempts") + 1, not_before=Now() + lease):
            mail.attempts += 1
            return mail
    return None


def _send(mail: Mail) -> None:
    if mail.reader is None:
        message = EmailMessage(mail.subject, mail.body, to=[mail.address])
    elif digest := digests.compose(mail, mail.reader):
        message = digest
    else:
        return
    message.subject = _plain_line(str(message.subject))
    message.extra_headers |= {
        "Message-ID": f"<{mail.message_id}@{urlsplit(settings.SITE_URL).hostname}>",
        "Auto-Submitted": "auto-generated",
    }
    message.send()


def _plain_line(text: str) -> str:
    """Remove line breaks, control characters and anything that a mail program would decode."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split()).replace("=?", "= ?")


def _is_bad_recipient(error: Exception) -> bool:
    """Tell whether the server blames the recipient's address. Any other refusal may be one that the operator can mend.

    The reply code cannot tell: servers also answer RCPT with 550 when the site must log in or may not relay.
    """
    replies = error.recipients.values() if isinstance(error, SMTPRecipientsRefused) else ()
    return any(_BAD_RECIPIENT.match(text) for _, text in replies)
