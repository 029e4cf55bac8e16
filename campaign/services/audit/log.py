"""The functions that add to the audit log, in the transaction of the change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from campaign.models import AuditEntry, Campaign, User
from campaign.models.audit import Difference
from campaign.services.audit.authorship import current_author

Subject, Action = AuditEntry.Subject, AuditEntry.Action

_is_paused = ContextVar("is_paused", default=False)


def record(
    campaign: Campaign, subject: str, action: str, name: object = "", differences: Iterable[Difference] = ()
) -> None:
    """Add an entry, unless logging is paused or the action is a change with no differences."""
    stored = [each._asdict() for each in differences if each.old != each.new]
    if _is_paused.get() or (action == Action.CHANGED and not stored):
        return
    author = current_author()
    AuditEntry.objects.create(
        campaign_id=campaign.pk,
        author_id=author.pk if author else None,
        author_name=author.name if author else "",
        subject=subject,
        # A person's address is added, since anyone can take any name.
        name=f"{name.name} <{name.email}>" if isinstance(name, User) else str(name),
        person_id=name.pk if isinstance(name, User) else None,
        action=action,
        stored_differences=stored,
    )


@contextmanager
def paused() -> Iterator[None]:
    """Turn logging off, for work on a whole campaign that includes its log."""
    token = _is_paused.set(True)
    try:
        yield
    finally:
        _is_paused.reset(token)
