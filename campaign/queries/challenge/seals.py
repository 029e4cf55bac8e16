import hashlib
from collections.abc import Iterable

from campaign.models import DerivedUtterance, InitialUtterance


def seal_of(drafts: Iterable[InitialUtterance | DerivedUtterance]) -> str:
    """A form carries it, so that nobody publishes or sends a teammate's draft that they have not seen."""
    seen = [(each.pk, each.text if isinstance(each, InitialUtterance) else each.edits) for each in drafts]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]
