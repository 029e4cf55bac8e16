"""No sequence of actions gives a result to an unapproved revision, or loses a revision."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from campaign.challenge.queries.desk import Desk
from campaign.challenge.queries.results import last_verdict
from campaign.challenge.queries.reviews import last_decisions
from campaign.challenge.queries.versions import revisions_in
from campaign.challenge.services import drafting, judging, reviewing
from campaign.challenge.services.guards import Actor
from campaign.models import Result, Review, Revision, TestSet
from tests.support.challenges import approved, decision, judge, send

TEXTS, LABELS, TAGS = ["a", "b", "c"], [(), ("X",), ("X", "Y")], ["1.1", "1.2", "2.1"]


class Play:
    """Actions drawn at random, half of them from a page that was opened some steps ago."""

    def __init__(self, challenge, seed):
        self.challenge, self.chance, self.seen = challenge, random.Random(seed), []
        self.versions = [challenge.version, challenge.entry.system.versions.create(label="2")]

    def step(self):
        pick, own = self.chance.choice, self.challenge.entry.utterances.filter(test_set__team=self.challenge.rivals)
        fresh = list(own.exclude(current=None).select_related("current").order_by("pk"))
        self.seen = [*self.seen, *fresh][-12:]
        with suppress(ValidationError):
            pick(self.actions(pick(pick([fresh, self.seen]))))()

    def actions(self, one):
        challenge, pick = self.challenge, self.chance.choice
        writer, designer, version = Actor(challenge.rival), Actor(challenge.owner), pick(self.versions)
        draft = drafting.Draft(pick(TEXTS), pick(LABELS), pick(["", "reply"]))
        actions = [
            lambda: send(challenge, {pick(TAGS): draft.text}, labels=draft.labels, reply=draft.reply),
            lambda: drafting.edit(one, one.edits, draft, writer),
            lambda: drafting.send_drafts(
                challenge.entry, challenge.rivals, Desk(challenge.entry, challenge.rivals).draft_hash, writer
            ),
            lambda: pick([drafting.withdraw, drafting.restore, drafting.discard])(one, one.edits, writer),
            lambda: drafting.adopt_suggestion(one, one.edits, one.review_id, writer),
            lambda: reviewing.decide(challenge.entry, [decision(one)], designer),
            lambda: reviewing.decide(challenge.entry, [replace(decision(one), seen_review=None)], designer),
            lambda: reviewing.decide(challenge.entry, [decision(one, False, suggestion=pick(TEXTS))], designer),
            lambda: [
                reviewing.undo(challenge.entry, it.pk, designer)
                for it in last_decisions(challenge.entry, challenge.owner, "page")
            ],
            lambda: judge(
                challenge, one.tag, pick([None, "wrong"]), version, output=pick("xy"), revision=one.sent.number
            ),
            lambda: judging.undo(version, getattr(last_verdict(version, challenge.owner), "pk", 0), designer),
            lambda: judging.carry_over(version, designer),
        ]
        return [*actions, actions[5], actions[9]]


def history():
    return {(model, repr(row)) for model in (Revision, Review) for row in model.objects.values()}


def versions():
    test_set = TestSet.objects.get()
    return {number: [each.pk for each in revisions_in(test_set, number)] for number in range(1, test_set.version + 1)}


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (2, 3, 4))])
def test_any_sequence_keeps_the_rules(challenge, seed):
    approved(challenge, {"1.1": "a", "1.2": "b"})
    play, known, known_versions, reached = Play(challenge, seed), set(), {}, Counter()
    for _ in range(120):
        play.step()
        now, versions_now = history(), versions()
        assert known <= now
        assert known_versions.items() <= versions_now.items()
        known, known_versions = now, versions_now
        for result in Result.objects.verdicts().select_related("utterance__current", "utterance__review", "revision"):
            utterance = result.utterance
            assert (utterance.state, utterance.review.decision) == ("approved", "approved")
            assert (utterance.review.revision_id, utterance.sent.text) == (utterance.current_id, result.revision.text)
            reached["verdict"] += 1
    assert not Result.objects.exclude(revision__reviews__decision="approved").exists()
    assert reached["verdict"]
    assert len(known_versions) > 3
