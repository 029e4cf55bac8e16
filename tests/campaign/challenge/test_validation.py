"""The round trips of the specification's diagram."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from campaign.challenge.queries.desk import Desk, line_doubts
from campaign.challenge.queries.versions import differences, revisions_in
from campaign.challenge.services import drafting, initials, reviewing
from campaign.challenge.services.drafting import Draft
from campaign.challenge.services.guards import Actor
from campaign.models import Basis, Campaign, Challenge, Review, Revision
from campaign.services.campaigns import teams
from scoring.challenge.records import InitialWording
from tests.support.challenges import approved, close, decide, decision, get, judge, send


def cause(change):
    assert change.outcome == "refused"
    return change.remarks[0].message()


def draft(duel, text, number=1):
    return drafting.add(
        duel.entry.initials.get(number=number), duel.rivals, Draft(text, ("INCISE",)), Actor(duel.rival)
    )


def edit(duel, tag, text, labels=("INCISE",), reply=""):
    return drafting.edit(get(duel, tag), get(duel, tag).edits, Draft(text, labels, reply), Actor(duel.rival))


def send_drafts(duel):
    return drafting.send_drafts(duel.entry, duel.rivals, Desk(duel.entry, duel.rivals).seal, Actor(duel.rival))


def version(duel, number):
    return {each.utterance.tag: each.text for each in revisions_in(duel.entry.test_sets.get(), number)}


def test_each_sending_makes_a_version_that_stays_as_it_was(duel):
    for text in ("a", "b", "c"):
        draft(duel, text)
    send_drafts(duel)
    decide(duel, "1.1")
    decide(duel, "1.2", False)
    edit(duel, "1.2", "b mended")
    drafting.withdraw(get(duel, "1.3"), get(duel, "1.3").edits, Actor(duel.rival))
    draft(duel, "d", number=2)
    send_drafts(duel)
    assert version(duel, 1) == {"1.1": "a", "1.2": "b", "1.3": "c"}
    assert version(duel, 2) == {"1.1": "a", "1.2": "b mended", "2.1": "d"}
    assert [get(duel, tag).state for tag in ("1.1", "1.2", "1.3")] == ["approved", "pending", "withdrawn"]
    changes = differences(duel.entry.test_sets.get(), 1, 2)
    assert [(each.id, each.outcome) for each in changes] == [("1.2", "changed"), ("1.3", "absent"), ("2.1", "new")]


def test_sending_nothing_new_makes_no_version_and_absent_utterances_stay(duel):
    send(duel, {"1.1": "a", "1.2": "b"})
    decide(duel, "1.1", False)
    assert [change.outcome for change in send(duel, {"1.1": "a"})] == ["unchanged", "absent"]
    assert (duel.entry.test_sets.get().version, get(duel, "1.1").state) == (1, "rejected")


def test_suggestion_is_approved_at_once_only_if_adopted_unchanged(duel):
    send(duel, {"1.1": "a", "1.2": "b"})
    for tag in ("1.1", "1.2"):
        decide(duel, tag, False, suggestion="mieux")
        drafting.adopt_suggestion(get(duel, tag), get(duel, tag).edits, get(duel, tag).review_id, Actor(duel.rival))
    edit(duel, "1.2", "mieux encore")
    send_drafts(duel)
    assert (get(duel, "1.1").state, get(duel, "1.1").review.basis) == ("approved", Basis.SUGGESTION)
    assert get(duel, "1.2").state == "pending"


def test_rejected_text_is_sent_again_with_a_reply(duel):
    send(duel, {"1.1": "a"})
    decide(duel, "1.1", False)
    assert not edit(duel, "1.1", "a").draft_text
    edit(duel, "1.1", "a", reply="People do say this.")
    send_drafts(duel)
    assert (get(duel, "1.1").state, get(duel, "1.1").sent.reply) == ("pending", "People do say this.")


def test_change_to_an_approved_text_needs_a_new_approval_and_drops_its_output(duel):
    approved(duel, {"1.1": "a"})
    judge(duel, "1.1", output="for a")
    send(duel, {"1.1": "b"})
    assert (get(duel, "1.1").state, duel.version.results.standing().count()) == ("pending", 0)


def test_result_freezes_the_text_and_the_decision_but_not_the_labels(duel):
    approved(duel, {"1.1": "a"})
    judge(duel, "1.1", "wrong")
    assert "has a result" in cause(send(duel, {"1.1": "b"})[0])
    assert "has a result" in cause(send(duel, {"1.1": "a"}, withdraws=True)[0])
    assert "has a result" in cause(decide(duel, "1.1", False))
    with pytest.raises(ValidationError, match="has a result"):
        edit(duel, "1.1", "b")
    send(duel, {"1.1": "a"}, labels=("ELLIPSE",))
    utterance = get(duel, "1.1")
    assert (utterance.state, utterance.sent.labels, utterance.results.verdicts().count()) == (
        "approved",
        ["ELLIPSE"],
        1,
    )


def test_withdrawn_utterance_comes_back_only_on_purpose(duel):
    approved(duel, {"1.1": "a"})
    drafting.withdraw(get(duel, "1.1"), get(duel, "1.1").edits, Actor(duel.rival))
    assert "withdrawn" in cause(decide(duel, "1.1"))
    assert send(duel, {"1.1": "a"})[0].outcome == "unchanged"
    drafting.restore(get(duel, "1.1"), get(duel, "1.1").edits, Actor(duel.rival))
    send_drafts(duel)
    assert (get(duel, "1.1").state, version(duel, 2)) == ("pending", {"1.1": "a"})


def test_review_of_a_replaced_revision_is_refused_with_the_new_text(duel):
    send(duel, {"1.1": "a"})
    stale = decision(get(duel, "1.1"))
    send(duel, {"1.1": "the new text"})
    assert "the new text" in cause(reviewing.decide(duel.entry, [stale], Actor(duel.owner))[0])
    assert not Review.objects.exists()


def test_of_two_people_reviewing_at_once_one_is_told_of_the_other(transactional_db, duel):
    send(duel, {"1.1": "a"})
    seen, start = get(duel, "1.1"), Barrier(2)

    def review(user, made):
        start.wait()
        try:
            return reviewing.decide(duel.entry, [made], Actor(user))[0]
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        changes = list(pool.map(review, (duel.owner, duel.teammate), (decision(seen), decision(seen, False))))
    [refused] = [change for change in changes if change.outcome == "refused"]
    assert Review.objects.get().author.name in cause(refused)


def test_undo_restores_the_earlier_decision_and_deletes_nothing(duel):
    send(duel, {"1.1": "a", "1.2": "b"})
    decide(duel, "1.2")
    decide(duel, "1.1", False, suggestion="mieux")
    decide(duel, "1.1")
    with pytest.raises(ValidationError, match="no longer stands"):
        reviewing.undo(duel.entry, get(duel, "1.1").review_id, Actor(duel.teammate))
    for tag in ("1.1", "1.2"):
        reviewing.undo(duel.entry, get(duel, tag).review_id, Actor(duel.owner))
    assert (get(duel, "1.1").state, get(duel, "1.1").review.suggestion) == ("rejected", "mieux")
    assert (get(duel, "1.2").state, Review.objects.count()) == ("pending", 5)


def test_writing_deadline_stops_only_new_utterances(duel):
    send(duel, {"1.1": "a"})
    draft(duel, "too late")
    edit(duel, "1.1", "a mended")
    close("writing_deadline")
    assert [change.outcome for change in send_drafts(duel)] == ["changed", "refused"]
    assert get(duel, "1.2").draft_text == "too late"
    assert decide(duel, "1.1").outcome == "new"
    with pytest.raises(ValidationError, match="writing deadline"):
        draft(duel, "later still")


def test_once_validation_closes_the_organiser_settles_and_results_go_on(duel):
    send(duel, {"1.1": "a", "1.2": "b"})
    decide(duel, "1.1")
    settling = Actor(duel.organiser, Basis.SETTLED)
    with pytest.raises(ValidationError, match="until validation closes"):
        reviewing.decide(duel.entry, [decision(get(duel, "1.2"))], settling)
    close("writing_deadline", "validation_deadline")
    assert "closed" in cause(send(duel, {"1.2": "c"})[0])
    with pytest.raises(ValidationError, match="closed"):
        decide(duel, "1.2")
    changes = reviewing.decide(duel.entry, [decision(get(duel, "1.1"), False), decision(get(duel, "1.2"))], settling)
    assert [change.outcome for change in changes] == ["refused", "new"]
    assert judge(duel, "1.2", "correct", duel.entry.system.versions.create(label="2")).outcome == "new"
    Campaign.objects.update(status="archived")
    with pytest.raises(ValidationError, match="not active"):
        judge(duel, "1.1", "correct")


def test_who_may_challenge(duel):
    def challengers():
        entry = type(duel.entry).objects.get()
        return [team.code for team in duel.campaign.teams.all() if entry.is_challenged_by(team)]

    assert challengers() == ["RIV", "THIRD"]
    Challenge.objects.update(within_laboratories=False)
    assert challengers() == ["RIV"]
    duel.entry.spared_by.add(duel.rivals)
    for team in (duel.team, duel.rivals, duel.thirds):
        with pytest.raises(ValidationError, match="does not challenge"):
            send(duel, {"1.1": "a"}, team)
    assert not Revision.objects.exists()


def test_teammates_do_not_overwrite_or_send_each_others_drafts_unseen(duel):
    seen, seal = draft(duel, "a"), Desk(duel.entry, duel.rivals).seal
    edit(duel, "1.1", "theirs")
    with pytest.raises(ValidationError, match="theirs"):
        drafting.edit(get(duel, "1.1"), seen.edits, Draft("mine"), Actor(duel.rival))
    with pytest.raises(ValidationError, match="theirs"):
        drafting.discard(seen, seen.edits, Actor(duel.rival))
    with pytest.raises(ValidationError, match="drafts changed"):
        drafting.send_drafts(duel.entry, duel.rivals, seal, Actor(duel.rival))


def test_teammates_reply_is_not_overwritten(duel):
    send(duel, {"1.1": "a"})
    decide(duel, "1.1", False)
    seen = get(duel, "1.1").edits
    edit(duel, "1.1", "a", reply="theirs")
    with pytest.raises(ValidationError, match="theirs"):
        drafting.edit(get(duel, "1.1"), seen, Draft("a", ("INCISE",), "mine"), Actor(duel.rival))


def test_rejected_text_is_no_suggestion_of_itself(duel):
    send(duel, {"1.1": "a"})
    decide(duel, "1.1", False, suggestion="a")
    send(duel, {"1.1": "a"}, reply="Please.")
    assert get(duel, "1.1").state == "pending"


def test_labels_spelt_another_way_in_a_file_are_no_change(duel):
    send(duel, {"1.1": "a"}, labels=("HÉSITATION", "B"))
    assert send(duel, {"1.1": "a"}, labels=("b", "hesitation"))[0].outcome == "unchanged"


def test_organiser_can_change_their_own_settlement_after_an_undo(duel):
    send(duel, {"1.1": "a"})
    close("validation_deadline")
    for approves in (True, False):
        reviewing.decide(duel.entry, [decision(get(duel, "1.1"), approves)], Actor(duel.organiser, Basis.SETTLED))
    settling = Actor(duel.organiser, Basis.SETTLED)
    reviewing.undo(duel.entry, get(duel, "1.1").review_id, settling)
    assert reviewing.decide(duel.entry, [decision(get(duel, "1.1"), False)], settling)[0].outcome == "changed"


def test_team_that_has_sent_nothing_goes_with_its_last_member(duel):
    draft(duel, "a")
    teams.remove_member(duel.rivals, duel.rival)
    assert not duel.entry.test_sets.exists()


def test_correction_of_an_initial_utterance_is_kept_and_flagged(duel):
    send(duel, {"1.1": "a", "2.1": "b"})
    initials.write(duel.entry, [InitialWording(1, "un billet pour Blois")], Actor(duel.owner))
    [corrected] = Desk(duel.entry, duel.rivals).corrected
    assert [each.text for each in corrected.revisions.all()] == ["un billet pour Tours", "un billet pour Blois"]
    drafting.acknowledge_correction(corrected, 2, duel.rivals, Actor(duel.rival))
    assert Desk(duel.entry, duel.rivals).corrected == []


def test_duplicates_copies_and_foreign_characters_are_pointed_out(duel):
    duel.entry.encoding = "iso-8859-1"
    duel.entry.save()
    made = [draft(duel, text) for text in ("Un billet  pour Tours", "l'été", "l’été", "bon")]
    doubts = Desk(duel.entry, duel.rivals).doubts
    assert [[note.code for note in doubts[each.pk]] for each in made] == [
        ["copy"],
        ["duplicate"],
        ["duplicate", "encoding"],
        [],
    ]
    assert [line_doubts(each) for each in made] == [doubts[each.pk] for each in made]
