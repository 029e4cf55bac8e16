"""After any sequence of steps, the dashboard and the progress page give the figures that the history does."""

from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.challenge.queries.cases import AnalysisScope
from campaign.challenge.queries.dashboard import dashboard_of
from campaign.challenge.queries.progress import progress_of
from campaign.challenge.queries.results import verdict_counts
from campaign.challenge.queries.reviews import last_decisions
from campaign.challenge.queries.utterances import sent_for
from campaign.challenge.services import reviewing
from campaign.challenge.services.guards import Actor
from campaign.models import Basis, Result, Review, Revision, Withdrawal
from campaign.services.campaigns import teams
from tests.campaign.challenge.test_any_sequence import LABELS, TAGS, TEXTS, Play
from tests.support.challenges import approved, decision, judge, send


class WiderPlay(Play):
    """It adds a second challenger, who is sometimes turned away, relabelling, and an organiser who settles."""

    def actions(self, one):
        challenge, pick = self.challenge, self.chance.choice
        other = pick(list(challenge.entry.utterances.exclude(current=None).order_by("pk")))
        team, verdict = other.test_set.team, pick(["correct", "incomplete", "wrong"])
        settler = Actor(challenge.organiser, Basis.SETTLED, timezone.now() + timedelta(days=30))

        def settle_and_undo():
            reviewing.decide(challenge.entry, [decision(other, pick([True, False]))], settler)
            for review in last_decisions(challenge.entry, challenge.organiser, Basis.SETTLED)[: pick([0, 1])]:
                reviewing.undo(challenge.entry, review.pk, settler)

        return super().actions(one) + 2 * [
            lambda: send(challenge, {pick(TAGS): pick(TEXTS)}, challenge.thirds, pick(LABELS)),
            lambda: send(challenge, {other.tag: other.sent.text}, team, pick(LABELS)),
            lambda: reviewing.decide(challenge.entry, [decision(other, pick([True, False]))], Actor(challenge.owner)),
            lambda: judge(challenge, other.tag, verdict, pick(self.versions), team, revision=other.sent.number),
            lambda: teams.decide(challenge.thirds, admit=not challenge.thirds.is_admitted),
            settle_and_undo,
        ]


class History:
    """The figures, replayed from rows that are only ever added. It reads none of the fields that say what stands."""

    def __init__(self):
        reviews, withdrawn = defaultdict(list), set(Withdrawal.objects.values_list("revision", flat=True))
        for review in Review.objects.order_by("pk"):
            if review.basis == Basis.UNDO:
                reviews[review.revision_id].pop()
            else:
                reviews[review.revision_id].append(review)
        self.latest, self.states, self.decided = {}, {}, defaultdict(set)
        admitted = Revision.objects.filter(utterance__test_set__team__status="admitted")
        for revision in admitted.select_related("utterance__test_set").order_by("pk"):
            utterance, review = revision.utterance, (reviews[revision.pk] or [Review(decision="pending")])[-1]
            self.latest[utterance.pk] = revision
            self.states[utterance.pk] = "withdrawn" if revision.pk in withdrawn else review.decision
            if review.basis in (Basis.PAGE, Basis.FILE):
                self.decided[utterance.pk].add(review.decision)
        self.results = defaultdict(dict)
        for result in Result.objects.filter(utterance__in=self.latest).order_by("pk"):
            self.results[result.version_id][result.utterance_id] = result.verdict

    def verdicts(self, version):
        return {utterance: verdict for utterance, verdict in self.results[version.pk].items() if verdict}

    def team_of(self, utterance):
        return self.latest[utterance].utterance.test_set.team_id


def check_dashboard(challenge, history, versions):
    board = dashboard_of([challenge.entry], is_lenient=False)
    [profile] = board.profiles
    first, second = (len(history.verdicts(version)) for version in versions)
    assert profile.version == versions[2 * second >= first]
    verdicts, states = history.verdicts(profile.version), Counter(history.states.values())
    assert (profile.reviewed, profile.rejected, profile.analysis.overall.judged, profile.unjudged) == (
        len(history.decided),
        sum("rejected" in decisions for decisions in history.decided.values()),
        len(verdicts),
        states["approved"] - len(verdicts),
    )
    by_label = defaultdict(list)
    for utterance, verdict in verdicts.items():
        for label in history.latest[utterance].labels or [""]:
            by_label[label].append(verdict != "correct")
    assert {line.name: (rate.failed, rate.judged) for line in board.lines for _, rate in line.cells} == {
        label: (sum(failures), len(failures)) for label, failures in by_label.items()
    }
    # The pages that the dashboard's numbers lead to count the same utterances.
    left_out = Counter(unjudged=profile.unjudged, pending=states["pending"], rejected=states["rejected"])
    assert AnalysisScope(challenge.entry, profile.version).analysis.statuses == Counter(verdicts.values()) + left_out
    assert Counter(verdict_counts(profile.version)) == Counter(verdicts.values())
    assert Counter(each.state for each in sent_for(challenge.entry)) == states


def check_progress(challenge, history, versions):
    [system] = progress_of(challenge.entry.challenge, timezone.now()).systems
    if history.verdicts(versions[1]):
        assert system.version == versions[1]
    elif history.verdicts(versions[0]) and not history.results[versions[1].pk]:
        assert system.version == versions[0]
    expected = Counter((history.team_of(each), state) for each, state in history.states.items() if state != "withdrawn")
    expected += Counter((history.team_of(each), "judged") for each in history.verdicts(system.version))
    names = ("pending", "rejected", "approved", "judged")
    assert Counter({(pair.team.pk, name): getattr(pair, name) for pair in system.pairs for name in names}) == expected


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_figures_follow_the_history(challenge, seed):
    approved(challenge, {"1.1": "a", "1.2": "b"})
    send(challenge, {"1.1": "c", "2.1": "a"}, challenge.thirds)
    play = WiderPlay(challenge, seed)
    for _ in range(50):
        for _ in range(3):
            play.step()
        history = History()
        check_dashboard(challenge, history, play.versions)
        check_progress(challenge, history, play.versions)
    assert {"labels", "settled", "undo"} <= set(Review.objects.values_list("basis", flat=True))
    assert Result.objects.verdicts().exists()
