import re
from functools import partial
from random import Random

from django.test import Client

from campaign.challenge.queries.utterances import sent_for
from campaign.challenge.services import judging, reviewing, sending
from campaign.challenge.services.guards import Actor
from campaign.models import Basis
from scoring.challenge.records import Decision, DerivedWording, Judgement
from tests.benchmarks.timing import Ratio, median_seconds
from tests.support import challenges, make

LABELS = [f"PHENOMENON {letter}" for letter in "ABCDEFGHIJKL"]
# Systems, initial utterances, and derived ones from each by each challenger.
SIZES = {"30": (2, 2, 15), "5 × 1,200": (5, 20, 15), "5 × 12,000": (5, 200, 15)}


def build(slug, systems, initials, derived):
    """Returns one of its systems. Every utterance is pending."""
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
    return entry


def judge_all(entry):
    actor, chance = Actor(entry.team.members.get(), Basis.FILE), Random(entry.code)
    reviewing.decide(entry, [Decision(each.full_id, 1, approves=True) for each in sent_for(entry)], actor)
    verdicts = [Judgement(each.full_id, "wrong" if chance.random() < 0.2 else "correct") for each in sent_for(entry)]
    judging.record(entry.system.versions.get(), verdicts, actor)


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
    yield from analysis_ratios([entries["5 × 1,200"], entries["5 × 12,000"]])


def analysis_ratios(entries):
    clients = [Client() for _ in entries]
    for client, entry in zip(clients, entries, strict=True):
        client.force_login(entry.challenge.campaign.organisers.get())
        for each in entry.challenge.entries.all():
            judge_all(each)

    def visit(size, url):
        assert clients[size].get(url).status_code == 200

    pages = {
        "the front page": lambda entry: entry.challenge.campaign.get_absolute_url(),
        "the dashboard": lambda entry: f"{entry.challenge.campaign.get_absolute_url()}synthesis/",
        "a system’s analysis": lambda entry: entry.url("analysis"),
        "its heat maps": lambda entry: entry.url("heat_maps"),
        "its failures": lambda entry: entry.url("behind"),
    }
    actions = {
        (name, size): partial(visit, size, url(entry))
        for name, url in pages.items()
        for size, entry in enumerate(entries)
    }
    seconds = median_seconds(actions, rounds=9)
    yield Ratio(
        "the dashboard at 5 × 1,200, against the front page",
        seconds["the dashboard", 0],
        seconds["the front page", 0],
        10,
    )
    for name in list(pages)[1:]:
        yield Ratio(f"{name}, 5 × 12,000 against 5 × 1,200", seconds[name, 1], seconds[name, 0], 12)


def review_ratios(entries):
    for way, headers in (("", {"HX-Request": "true"}), (" without JavaScript", {})):
        seconds = median_seconds({name: Reviewer(entry, headers) for name, entry in entries.items()}, rounds=6)
        for name in list(SIZES)[1:]:
            yield Ratio(f"one review decision{way}, {name} against 30", seconds[name], seconds["30"], 2)
