from django.db import transaction

from campaign.challenge.services import imports
from campaign.models import (
    Challenge,
    DerivedUtterance,
    InitialRevision,
    Result,
    Review,
    Revision,
    State,
    TestSet,
    TestSetVersion,
    Withdrawal,
)


@transaction.atomic
def erase(challenge: Challenge) -> None:
    """Delete a challenge's history, which nothing else does. It is for a campaign loaded from the wrong files."""
    imports.remove(challenge.imports.all())
    utterances = DerivedUtterance.objects.filter(entry__challenge=challenge)
    utterances.update(state=State.DRAFT, current=None, review=None)
    for model in (Result, Review, Withdrawal):
        model.objects.filter(revision__utterance__in=utterances).delete()
    Revision.objects.filter(utterance__in=utterances).delete()
    utterances.delete()
    TestSetVersion.objects.filter(test_set__entry__challenge=challenge).delete()
    TestSet.objects.filter(entry__challenge=challenge).delete()
    InitialRevision.objects.filter(initial__entry__challenge=challenge).delete()
