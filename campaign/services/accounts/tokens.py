"""Personal tokens, and the count of requests that limits their use."""

import secrets
from datetime import datetime

from django.db.models import F

from campaign.models import RequestCount, Token
from campaign.models.tokens import digest_of
from campaign.services import db

_PREFIX = "joute_"  # so that a token is recognised where it was pasted by mistake


def issue(token: Token) -> str:
    """Returns the secret, which cannot be had again."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    token.digest = digest_of(secret)
    db.save(token)
    return secret


def revoke(token: Token) -> None:
    token.delete()


def use(secret: str, now: datetime) -> Token | None:
    """The token of an active account. Its use is noted to the minute, which spares most requests a write."""
    token = Token.objects.select_related("user").filter(digest=digest_of(secret), user__is_active=True).first()
    if token and token.last_used_at != _minute_of(now):
        Token.objects.filter(pk=token.pk).update(last_used_at=_minute_of(now))
    return token


def count_request(caller: str, limit: int, now: datetime) -> bool:
    """Returns whether it is within the caller's limit for this minute."""
    minute = _minute_of(now)
    with_room = RequestCount.objects.filter(minute=minute, caller=caller, count__lt=limit)
    if with_room.update(count=F("count") + 1):
        return True
    _count, is_first = RequestCount.objects.get_or_create(minute=minute, caller=caller)
    if is_first:
        RequestCount.objects.filter(minute__lt=minute).delete()
    return bool(with_room.update(count=F("count") + 1))


def _minute_of(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)
