import re
from random import Random

from django.test import Client

from campaign.models import Basis
from campaign.queries.challenge.utterances import sent_for
from campaign.services.challenge import judging, reviewing, sending
from campaign.services.challenge.acting import Actor
from scoring.challenge.records import Decision, DerivedWording, Judgement
from tests.benchmarks.timing import Ratio, median_seconds
from tests.support import challenges, make

LABELS = [f"PHENOMENON {letter}" for letter in "ABCDEFGHIJKL"]
# Systems, initial utterances, and derived ones from each by each challenger.
SIZES = {"30": (2, 2, 15), "5 × 1,200": (5, 20, 15), "5 × 12,000": (5, 200, 15)}


def build(slug, systems, initials, derived):
    """Each system has the first half of its utterances judged, and the rest pending. Returns one system."""
    campaign, chance = challenges.campaign(make.user(slug), slug), Random(1)
    teams = [challenges.team(campaign, make.user(f"{slug}-{number}"), f"T{number}") for number in range(systems)]
    for designers in teams:
        actor = Actor(designers.members.get(), Basis.FILE)
        entry = challenges.entry(
            designers, f"S{designers.code}", [f"un billet pour le train {n}" for n in range(initials)]
        )
        for team in teams:
            wordings = [
                DerivedWording(
                    i, n, f"un billet euh {team.code} {n} pour le train {i}", tuple(chance.sample(LABELS, 1 + (n > 12)))
                )
                for i in range(1, initials + 1)
                for n in range(1, derived + 1)
            ]
            if team != designers:
                sending.send(entry, team, wordings, actor)
        ids = [each.full_id for each in sent_for(entry).filter(initial_number__lte=initials // 2)]
        reviewing.decide(entry, [Decision(each, 1, approves=True) for each in ids], actor)
        verdicts = [Judgement(each, "wrong" if chance.random() < 0.2 else "correct") for each in ids]
        judging.record(entry.system.versions.get(), verdicts, actor)
    return entry


class Reviewer:
    """Approves the utterance shown and waits for the next, as the page does."""

    def __init__(self, entry, headers):
        self.client, self.url = Client(headers=headers), entry.url("review")
        self.client.force_login(entry.team.members.get())
        self.page = self.client.get(self.url).text

    def __call__(self):
        fields = dict(reversed(re.findall(r'name="(utterance|revision|seen)" value="(\d+)"', self.page)))
        response = self.client.post(self.url, {**fields, "decision": "approve"}, follow=True)
        assert response.redirect_chain, "the decision was refused"
        self.page = response.text


def ratios():
    entries = {name: build(f"size-{number}", *size) for number, (name, size) in enumerate(SIZES.items())}
    yield from review_ratios(entries)


def review_ratios(entries):
    for way, headers in (("", {"HX-Request": "true"}), (" without JavaScript", {})):
        seconds = median_seconds({name: Reviewer(entry, headers) for name, entry in entries.items()}, rounds=6)
        for name in list(SIZES)[1:]:
            yield Ratio(f"one review decision{way}, {name} against 30", seconds[name], seconds["30"], 2)
