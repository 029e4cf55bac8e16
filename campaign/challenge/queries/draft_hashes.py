import hashlib
from collections.abc import Iterable

from campaign.models import DerivedUtterance, InitialUtterance, SynthesisSection

AnyDraft = InitialUtterance | DerivedUtterance | SynthesisSection
_HASHED_FIELD = {InitialUtterance: "text", DerivedUtterance: "edits", SynthesisSection: "draft"}


def hash_of_drafts(drafts: Iterable[AnyDraft]) -> str:
    """Hash the drafts. A form posts the hash back, so that nobody publishes or sends a teammate's draft unseen."""
    seen = [(each.pk, getattr(each, _HASHED_FIELD[type(each)])) for each in drafts]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]
