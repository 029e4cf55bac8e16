from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.config.http_server import RECEIVED_AT
from tests.support import challenges, make
from tests.support.api import Caller, file


@pytest.fixture
def designer(challenge):
    return Caller(challenge.owner, campaign="duel", system_id=challenge.entry.pk, version_id=challenge.version.pk)


@pytest.fixture
def challenger(challenge):
    return Caller(challenge.rival, campaign="duel", system_id=challenge.entry.pk)


def outcomes(reply):
    return [(each["name"], each["outcome"]) for each in reply["changes"]]


def test_initial_utterances_are_drafted_published_and_corrected(challenge, designer, challenger):
    assert designer.describe_entry(domain="Trains")["domain"] == "Trains"
    stale = designer.list_initials()["seal"]
    assert outcomes(designer.add_initials(texts=["le train\ndu soir", ""])) == [("3", "new"), ("4", "refused")]
    assert outcomes(designer.add_initials(texts=["le train du soir"])) == [("3", "unchanged")]
    assert designer.refusal("publish_initials", seal=stale) == (409, "overtaken")
    assert challenger.list_initials()["count"] == 2
    designer.publish_initials(seal=designer.list_initials()["seal"])

    challenger.add_draft(initial=3, text="le train euh du soir")
    for _ in range(2):
        assert designer.correct_initial(number=3, seen_text="le train du soir", text="le car du soir")["revision"] == 2
    assert challenger.list_desk()["corrected_initials"] == [3]
    challenger.acknowledge_correction(initial=3, revision=2)
    assert challenger.list_desk()["corrected_initials"] == []


def test_utterance_is_written_rejected_revised_judged_and_analysed(challenge, designer, challenger):
    wording = {"initial": 1, "text": "un billet d’avion", "labels": ["INCISE"]}
    first, second = (challenger.ask("add_draft", **wording) for _ in range(2))
    assert (first.status_code, second.status_code, first.json()) == (201, 200, second.json())
    seal = challenger.list_desk()["seal"]
    assert outcomes(challenger.send_drafts(seal=seal)) == [("RIV/1.1", "new")]
    assert challenger.refusal("send_drafts", seal=seal) == (409, "overtaken")
    assert designer.refusal("describe_entry", code="OTHER") == (422, "invalid")

    [sent] = designer.list_utterances(state="pending")["items"]
    rejection = {"decision": "rejected", "reason": "domain", "suggestion": "un billet euh de train"}
    decisions = [{"utterance_id": sent["id"], "revision": 1, **rejection}]
    assert outcomes(designer.review_utterances(decisions=decisions)) == [("RIV/1.1", "new")]
    assert outcomes(designer.review_utterances(decisions=decisions)) == [("RIV/1.1", "refused")]

    [line] = challenger.list_desk()["items"]
    edit = {"utterance_id": line["id"], "edits": line["edits"], "labels": ["INCISE"]}
    for _ in range(2):
        challenger.edit_draft(text=line["review"]["suggestion"], **edit)
    assert challenger.refusal("edit_draft", text="un autre", **edit) == (409, "overtaken")
    assert challenger.send_drafts(seal=challenger.list_desk()["seal"])["changes"][0]["becomes"] == "approved"

    verdict = {"utterance_id": sent["id"], "revision": 2, "verdict": "wrong", "note": "omission", "output": "∅"}
    replies = [designer.judge_utterances(judgements=[verdict | each]) for each in ({}, {}, {"verdict": "correct"})]
    assert [outcomes(each)[0][1] for each in replies] == ["new", "unchanged", "refused"]
    analysis = designer.get_challenge_analysis()
    assert [(row["label"], row["failed"]) for row in analysis["tables"]["phenomena"]] == [("INCISE", 1)]
    assert analysis["tables"]["challengers"] == [{"team_code": "RIV", "label": "INCISE", "judged": 1, "failed": 1}]
    assert [designer.list_cases(label=label)["count"] for label in ("incise", "reprise")] == [1, 0]
    assert designer.get_dashboard()["systems"][0]["classes"][0]["metrics"]["failure_rate"] == 1
    assert challenger.get_dashboard()["systems"] == []
    kinds = [
        [event["kind"] for event in each.list_history(utterance_id=sent["id"])["items"]]
        for each in (challenger, designer)
    ]
    assert kinds == [["revision", "review"] * 2, [*["revision", "review"] * 2, "result"]]


def test_decision_is_undone_and_utterance_withdrawn_and_restored(challenge, designer, challenger):
    challenges.approved(challenge, {"1.1": "un billet euh"})
    [line] = challenger.list_desk()["items"]
    designer.undo_review(review_id=line["review"]["id"])
    assert designer.refusal("undo_review", review_id=line["review"]["id"]) == (409, "overtaken")
    line = challenger.withdraw_utterance(utterance_id=line["id"], edits=line["edits"])
    assert (line["state"], line["draft"]) == ("withdrawn", None)
    line = challenger.edit_draft(utterance_id=line["id"], edits=line["edits"], text="un billet euh", labels=["INCISE"])
    assert line["draft"]["text"] == "un billet euh"
    challenger.discard_draft(utterance_id=line["id"], edits=line["edits"])
    assert challenger.list_desk()["items"][0]["draft"] is None


def test_verdicts_are_carried_over_to_a_version_with_the_same_output(challenge, designer):
    challenges.approved(challenge, {"1.1": "un billet euh"})
    challenges.judge(challenge, "1.1", "wrong", output="∅")
    designer.usual["version_id"] = challenge.entry.system.versions.create(label="2").pk
    output = {"utterance_id": challenges.get(challenge, "1.1").pk, "revision": 1, "output": "∅"}
    assert designer.refusal("judge_utterances", judgements=[output, output]) == (422, "invalid")
    designer.judge_utterances(judgements=[output])
    assert [designer.carry_verdicts_over()["count"] for _ in range(2)] == [1, 0]
    assert designer.list_results(verdict="wrong")["count"] == 1
    assert designer.get_challenge_analysis(against=challenge.version.pk)["tables"]["changes"][0]["compared"] == 1


def test_files_are_previewed_then_applied_once_and_in_time(challenge, challenger):
    def upload(sheet="initial,text\n1,un billet euh\n"):
        return challenger.ask("start_upload", purpose="derived", files=[file(sheet, "sheet.csv")])

    first, second = upload(), upload()
    assert (first.status_code, second.status_code, first.json()) == (201, 200, second.json())
    broken = upload("initial,text\nx,un billet\n").json()["id"]
    make.drain_queue()
    assert [each["line"] for each in challenger.get_upload(upload_id=broken)["problems"]] == [2]
    challenger.usual["upload_id"] = first.json()["id"]
    preview = challenger.get_upload()
    assert (preview["stage"], preview["outcomes"], challenger.list_desk()["count"]) == ("preview", {"new": 1}, 0)
    assert challenger.list_upload_changes()["items"][0]["text"] == "un billet euh"
    assert challenger.refusal("confirm_upload", digest="other") == (409, "refused")

    challenges.close("writing_deadline")
    in_time = {RECEIVED_AT: timezone.now() - timedelta(minutes=3)}
    for _ in range(2):
        challenger.confirm_upload(digest=preview["digest"], meta=in_time)
        make.drain_queue()
    assert (challenger.get_upload()["stage"], challenger.list_test_sets()["count"]) == ("applied", 1)
    assert challenger.refusal("add_draft", initial=1, text="trop tard") == (409, "closed")
    challenger.add_draft(initial=1, text="juste à temps", meta=in_time)


def test_uploaded_results_start_a_version(challenge, designer):
    challenges.approved(challenge, {"1.1": "un billet euh"})
    sheet = file("id,verdict\nRIV/1.1,wrong\n", "results.csv")
    designer.usual["upload_id"] = designer.start_upload(purpose="results", new_version="2", files=[sheet])["id"]
    make.drain_queue()
    designer.confirm_upload(digest=designer.get_upload()["digest"])
    make.drain_queue()
    assert challenge.entry.system.versions.get(label="2").results.get().verdict == "wrong"


def test_only_an_empty_version_is_deleted(challenge, designer):
    challenges.approved(challenge, {"1.1": "un billet euh"})
    challenges.judge(challenge, "1.1", output="∅")
    designer.usual["team_id"] = challenge.team.pk
    empty = designer.add_version(label="2")["id"]
    assert designer.refusal("delete_version") == (409, "refused")
    assert [designer.ask("delete_version", version_id=empty).status_code for _ in range(2)] == [204, 404]


def test_synthesis_is_private_until_published(challenge, designer, challenger):
    sections = [{"label": "", "text": "Fragile."}, {"label": "Incise", "text": "It skips them."}]
    assert designer.write_synthesis(sections=sections) == designer.write_synthesis(sections=sections)
    assert designer.refusal("write_synthesis", sections=[{"text": "Unseen."}]) == (409, "refused")
    assert challenger.get_synthesis() == {"published": [], "draft": None, "seal": None}
    designer.publish_synthesis(seal=designer.get_synthesis()["seal"])
    assert challenger.get_synthesis()["published"] == sections
    assert designer.withdraw_synthesis()["published"] == []
