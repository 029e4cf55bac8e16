"""The removal of a deleted account's names and addresses from the log. No entry is deleted."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from campaign.models import AuditEntry, Campaign, User
from campaign.models.accounts import DELETED
from campaign.services.audit.log import Subject

_SUBJECTS_NAMING_PEOPLE = (Subject.ORGANISER, Subject.MEMBER, Subject.ANNOTATOR)


def logged_addresses(user: User) -> set[str]:
    names = AuditEntry.objects.filter(person=user).values_list("name", flat=True)
    return {name.rpartition(" <")[2].removesuffix(">") for name in names}


def imported_names(address: str) -> set[tuple[Campaign, str]]:
    """Return the names that imported logs give with this address, each with its campaign."""
    entries = AuditEntry.objects.filter(_is_imported_entry_about(address)).select_related("campaign")
    return {(entry.campaign, entry.name.rpartition(" <")[0]) for entry in entries}


def redact(people: Collection[User], addresses: Collection[str], campaigns: QuerySet[Campaign]) -> None:
    """Erase these people's names from every log, and these addresses from the logs of `campaigns`."""
    AuditEntry.objects.filter(author__in=people).redact(author_name=DELETED)
    AuditEntry.objects.filter(person__in=people).redact(name=DELETED)
    entries = AuditEntry.objects.filter(campaign__in=campaigns)
    for address in addresses:
        is_invitation = Q(subject=Subject.INVITATION, name__iexact=address)
        entries.filter(is_invitation | _is_imported_entry_about(address)).redact(name=DELETED)
        # The address may also have been logged as a campaign's contact.
        for entry in entries.filter(subject=Subject.CAMPAIGN, stored_differences__icontains=address):
            differences = [
                each._replace(old=_redacted(address, each.old), new=_redacted(address, each.new))._asdict()
                for each in entry.differences
            ]
            entries.filter(pk=entry.pk).redact(stored_differences=differences)


def _is_imported_entry_about(address: str) -> Q:
    return Q(subject__in=_SUBJECTS_NAMING_PEOPLE, person=None, name__iendswith=f" <{address}>")


def _redacted(address: str, value: str) -> str:
    return DELETED if value.lower() == address else value
