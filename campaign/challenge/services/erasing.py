from django.db import transaction

from campaign import models
from campaign.challenge.services import imports


@transaction.atomic
def erase(challenge: models.Challenge) -> None:
    """Delete a challenge's history, which nothing else does. It is for a campaign loaded from the wrong files."""
    imports.remove(challenge.imports.all())
    utterances = models.DerivedUtterance.objects.filter(entry__challenge=challenge)
    utterances.update(state=models.State.DRAFT, current=None, review=None)
    for model in (models.Result, models.Review, models.Withdrawal):
        model.objects.filter(revision__utterance__in=utterances).delete()
    models.Revision.objects.filter(utterance__in=utterances).delete()
    utterances.delete()
    models.TestSetVersion.objects.filter(test_set__entry__challenge=challenge).delete()
    models.TestSet.objects.filter(entry__challenge=challenge).delete()
    models.InitialRevision.objects.filter(initial__entry__challenge=challenge).delete()
