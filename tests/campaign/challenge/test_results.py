import pytest
from django.core.exceptions import ValidationError

from campaign.challenge.services import judging
from campaign.challenge.services.guards import Actor
from campaign.models import Basis
from scoring.challenge.records import Judgement
from tests.support.challenges import approved, decide, get, judge, send


def standing(version):
    return {each.utterance.tag: (each.verdict, each.note, each.output) for each in version.results.standing()}


def test_only_the_approved_wording_is_judged(challenge):
    send(challenge, {"1.1": "l'ancien", "1.2": "pending"})
    decide(challenge, "1.1")
    send(challenge, {"1.1": "l'autre texte"})
    decide(challenge, "1.1")
    for claim in ({"text": "l'ancien"}, {"revision": 1}, {"revision": 9}, {}):
        assert judge(challenge, "1.1", "wrong", **claim).outcome == "refused"
    assert judge(challenge, "1.2", "wrong").outcome == "refused"
    assert judge(challenge, "1.1", "wrong", text="l’autre   texte").outcome == "new"


def test_correction_keeps_its_history_and_the_output(challenge):
    approved(challenge, {"1.1": "a"})
    judge(challenge, "1.1", output="frame")
    judge(challenge, "1.1", "wrong", note="omission")
    assert judge(challenge, "1.1", "wrong").outcome == "unchanged"
    assert judge(challenge, "1.1", "correct").outcome == "changed"
    assert standing(challenge.version) == {"1.1": ("correct", "", "frame")}
    assert [each.verdict for each in challenge.version.results.order_by("pk")] == ["", "wrong", "correct"]


def test_verdict_given_meanwhile_is_not_overwritten(challenge):
    approved(challenge, {"1.1": "a"})
    judge(challenge, "1.1", "wrong")
    with pytest.raises(ValidationError, match="Owner changed"):
        judging.judge(
            challenge.version, Judgement(get(challenge, "1.1").full_id, "correct"), 0, Actor(challenge.teammate)
        )


def test_undone_verdict_frees_the_utterance(challenge):
    approved(challenge, {"1.1": "a"})
    judge(challenge, "1.1", "wrong", note="omission", output="frame")
    judging.undo(challenge.version, challenge.version.results.get().pk, Actor(challenge.owner))
    assert standing(challenge.version) == {"1.1": ("", "", "frame")}
    assert decide(challenge, "1.1", False).outcome == "changed"


def test_verdicts_are_carried_over_where_the_output_is_unchanged(challenge):
    approved(challenge, {"1.1": "a", "1.2": "b", "1.3": "c", "1.4": "d", "1.5": "e"})
    second = challenge.entry.system.versions.create(label="2")
    for tag in ("1.1", "1.2", "1.3", "1.5"):
        judge(challenge, tag, "wrong", note="omission", output="same")
    judge(challenge, "1.4", "wrong")
    judge(challenge, "1.1", version=second, output="same")
    judge(challenge, "1.2", version=second, output="other")
    judge(challenge, "1.3", "correct", second, output="same")
    judge(challenge, "1.5", version=second, output="same")
    assert judging.carry_over(second, Actor(challenge.owner)) == 2
    judge(challenge, "1.5", version=second, output="rerun")
    assert standing(second) == {
        "1.1": ("wrong", "omission", "same"),
        "1.2": ("", "", "other"),
        "1.3": ("correct", "", "same"),
        "1.5": ("", "", "rerun"),  # nobody has judged this output
    }
    carried = second.results.verdicts().get(verdict="wrong")
    assert (carried.basis, carried.carried_from) == (Basis.CARRIED, challenge.version)


def test_output_of_a_rejected_utterance_gets_no_carried_verdict(challenge):
    approved(challenge, {"1.1": "a"})
    second = challenge.entry.system.versions.create(label="2")
    judge(challenge, "1.1", "wrong", output="same")
    judge(challenge, "1.1", version=second, output="same")
    judging.undo(challenge.version, challenge.version.results.get().pk, Actor(challenge.owner))
    decide(challenge, "1.1", False)
    assert judging.carry_over(second, Actor(challenge.owner)) == 0
