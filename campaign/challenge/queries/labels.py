"""Every label that was sent in a campaign, for the organiser to sort into classes."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from campaign.challenge.queries.cases import classes_of
from campaign.challenge.queries.progress import entries_of
from campaign.models import Challenge, DerivedUtterance
from campaign.models.utterances import IN_PLAY
from scoring.challenge.classes import suggest_classes
from scoring.challenge.labels import label_key, usual_spellings


@dataclass(frozen=True)
class LabelUse:
    key: str
    name: str
    count: int
    teams: list[str]
    class_name: str
    suggestion: str


def label_uses(challenge: Challenge) -> list[LabelUse]:
    """Return the labels in alphabetical order."""
    sent = DerivedUtterance.objects.counted().filter(entry__in=entries_of(challenge), state__in=IN_PLAY)
    written, counts, teams = Counter[str](), Counter[str](), defaultdict(set)
    for labels, team, count in sent.values_list("current__labels", "test_set__team__code").annotate(Count("pk")):
        for label in labels:
            written[label] += count
            counts[label_key(label)] += count
            teams[label_key(label)].add(team)
    spellings, classes = usual_spellings(written), classes_of(challenge)
    suggestions = suggest_classes([spellings[key] for key in sorted(spellings, key=lambda key: -counts[key])], classes)
    return [
        LabelUse(key, name, counts[key], sorted(teams[key]), classes.get(key, ""), suggestions.get(key, ""))
        for key, name in spellings.items()
    ]
