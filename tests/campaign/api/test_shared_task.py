from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from campaign.config.http_server import RECEIVED_AT
from campaign.models import Campaign, Phase, Submission, Track
from campaign.services.campaigns import annotators, phases
from tests.support import make
from tests.support.api import Caller, file, operations
from tests.support.harem import collection
from tests.support.mail import send_all_mail


@pytest.fixture
def upload(cast, owner):
    version = cast.team.systems.get().versions.get()
    return lambda text, **given: owner.ask("upload_run", **{"file": file(text), "version_id": version.pk, **given})


def test_a_newcomer_goes_from_registering_to_the_leaderboard(cast):
    Phase.objects.update(quota=3)
    me = Caller(cast.stranger, campaign="bees", track="french")
    me.usual["team_id"] = me.register_team(name="Lexis", code="lexi")["id"]
    assert me.refusal("register_team", name="Lexis", code="lexi") == (409, "refused")
    me.usual["system_id"] = me.declare_system(name="Agent")["id"]
    assert me.refusal("declare_system", name="Agent") == (409, "refused")
    version = me.add_version(label="2", notes="Longer prompt")

    text = "- ruche\n- couvain\n- abeille\n"
    assert [each["line"] for each in me.check_run(file=file(text))["warnings"]] == [1, 2, 3]
    run = me.upload_run(file=file(text), version_id=version["id"], comment="First", prompt="List the terms.")
    assert (run["number"], run["state"], run["scores"], run["prompt"]) == (1, "queued", [], "List the terms.")
    make.drain_queue()

    metrics = me.get_run(number=1)["scores"][0]["metrics"]
    assert (metrics["exact.precision"], metrics["exact.recall"]) == (pytest.approx(2 / 3), 0.5)
    assert me.ask("download_run", number=1).getvalue() == text.encode()
    assert me.get_track()["admission"] == {
        "refusal": "",
        "phase_id": cast.phase.pk,
        "runs_left": 2,
        "runs_left_today": None,
    }
    [row] = me.get_leaderboard(measure="exact")["items"]
    assert (row["rank"], row["team_code"], row["version"], row["metrics"]["exact.recall"]) == (1, "LEXI", "2", 0.5)


def test_edit_keeps_what_it_does_not_name(cast, owner):
    team = owner.edit_team(laboratory="Apiary")
    assert (team["name"], team["code"], team["laboratory"]) == ("Team OWN", "OWN", "Apiary")
    assert owner.refusal("edit_team", code="riv") == (409, "refused")
    assert owner.get_team() == team


def test_member_is_invited_once_joins_and_is_removed(cast, owner, caller_of, with_mail, mailoutbox):
    first, second = (owner.ask("invite_member", email=email) for email in ("new@example.org", "New@example.org"))
    send_all_mail()
    assert (first.status_code, second.status_code, len(mailoutbox)) == (201, 200, 1)
    guest, token = caller_of(cast.stranger), second.json()["token"]
    assert guest.accept_invitation(token=token)["you"]["team_id"] == cast.team.pk
    assert guest.refusal("accept_invitation", token=token) == (404, "not-found")
    owner.remove_member(user_id=cast.stranger.pk)
    assert guest.refusal("get_team") == (404, "not-found")


def test_campaign_by_invitation_takes_a_team_only_with_one(cast, caller_of):
    Campaign.objects.update(registration="invitation")
    guest, team = caller_of(cast.stranger), {"name": "Lexis", "code": "LEXI"}
    token = make.invitation(cast.campaign, "register").token
    assert guest.refusal("register_team", **team) == (409, "refused")
    assert guest.refusal("accept_invitation", token=token) == (422, "invalid")
    assert guest.accept_invitation(token=token, team=team)["you"]["team_id"]


def test_annotators_list_sent_twice_changes_the_reference_once(cast, caller_of):
    guest, token = caller_of(cast.stranger), make.invitation(cast.campaign, "annotate").token
    assert guest.accept_invitation(token=token, annotator={"initials": "zz"})["you"]["annotator"] == "ZZ"
    annotators.set_annotation(cast.track, is_open=True)
    for _ in range(2):
        guest.hand_in_list(file=file("miel"))
    assert (cast.track.boards.count(), guest.ask("download_list").getvalue()) == (2, b"miel")


def test_upload_sent_twice_counts_once_even_past_the_quota_and_the_deadline(cast, upload):
    Phase.objects.update(quota=1)
    first, second = upload("ruche"), upload("ruche")
    assert (first.status_code, second.status_code, upload("couvain").status_code) == (201, 200, 409)
    assert first.json() == second.json()
    Phase.objects.update(deadline=timezone.now() - timedelta(minutes=2), quota=None)
    assert (upload("ruche").json(), upload("couvain").status_code) == (first.json(), 409)


def test_deadline_is_held_against_the_moment_of_arrival(cast, owner, upload):
    deadline = timezone.now() - timedelta(minutes=5)
    Phase.objects.update(deadline=deadline, official_runs=1)
    make.phase(cast.campaign, "Afterwards", days=(0, 7))
    assert upload("ruche", phase_id=cast.phase.pk).status_code == 409
    assert upload("ruche", meta={RECEIVED_AT: deadline}).json()["phase_id"] == cast.phase.pk
    assert upload("ruche", phase_id=cast.phase.pk).status_code == 200
    assert owner.refusal("choose_run", number=1) == (409, "refused")
    assert owner.choose_run(number=1, meta={RECEIVED_AT: deadline})["is_chosen"]


def test_phase_closes_later_for_the_team_that_was_granted_time(cast, owner, caller_of):
    phases.extend(cast.phase, cast.team, cast.phase.deadline + timedelta(days=1))
    own, others = (each.list_phases()["items"][0]["closes_at"] for each in (owner, caller_of(cast.rival)))
    assert others == f"{cast.phase.closes_at:%Y-%m-%dT%H:%M:%SZ}" < own


def test_unusable_file_gets_its_problems_with_their_lines(cast, upload):
    entities = make.harem_track(cast.campaign, "[Braga/LOCAL]")
    response = upload('<c>\n<DOC DOCID="d"><EM>Braga</DOC>\n</c>', track=entities.slug)
    [problem] = response.json()["problems"]
    assert (response.status_code, response.json()["code"]) == (422, "unusable-file")
    assert (problem["file"], problem["line"]) == ("run.txt", 2)
    assert not Submission.objects.exists()


def test_options_are_read_as_the_upload_form_reads_them(cast, upload):
    table = "term\tscore\nruche\t5\ncouvain\t-1\n"
    for options, field in [
        ('{"threshold": "high"}', "options.threshold"),
        ('{"min_votes": 1}', "options"),
        ("[", "options"),
    ]:
        assert [each["field"] for each in upload(table, options=options).json()["problems"]] == [field]
    options = '{"threshold": 0, "forms_column": "term", "score_column": "score"}'
    assert upload(table, options=options).json()["options"]["threshold"] == 0
    assert upload("ruche", version_id=cast.rivals.systems.get().versions.get().pk).status_code == 422


def test_official_run_is_chosen_and_taken_back(cast, owner):
    Phase.objects.update(official_runs=1)
    make.run(cast.team, "ruche")
    make.run(cast.team, "couvain")

    def official():
        return [each["number"] for each in owner.list_runs()["items"] if each["is_official"]]

    assert owner.choose_run(number=1) == owner.choose_run(number=1)
    assert official() == [1]
    owner.take_back_choice(number=1)
    assert official() == [2]


def test_leaderboard_takes_the_pages_selections_and_earlier_boards(cast, owner):
    make.run(cast.team, "ruche\ncouvain\nmiel")
    make.scored_run(cast.rivals, "enfumoir")

    def ranking(**asked):
        return [(each["rank"], each["team_code"]) for each in owner.get_leaderboard(**asked)["items"]]

    assert ranking() == ranking(sort="precision", order="worst") == [(1, "OWN"), (2, "RIV")]
    make.correct(Track.objects.get(), make.reference("enfumoir"))
    make.drain_queue()
    assert (ranking()[0], ranking(board=1)[0]) == ((1, "RIV"), (1, "OWN"))
    assert [each["number"] for each in owner.get_leaderboard()["boards"]] == [1, 2]
    assert owner.refusal("get_leaderboard", measure="other") == (404, "not-found")


def test_anonymous_ranking_and_secret_views_hold(cast, owner, caller_of):
    make.correct(cast.track, make.reference(make.GOLD, make.GOLD))
    Phase.objects.update(names_shown="never")
    make.scored_run(cast.rivals, "ruche")
    [row] = owner.get_leaderboard(names="shown")["items"]
    assert row["team_code"] == cast.phase.alias_of(cast.rivals)
    assert (row["system"], row["run"], row["received_at"]) == ("", None, None)
    secret = caller_of(cast.organiser).get_leaderboard()["views"][1]["name"]
    assert owner.refusal("get_leaderboard", view=secret) == (404, "not-found")


def test_blind_phase_gives_the_same_bytes_whatever_the_gold(cast, owner):
    Phase.objects.update(scores_shown="on-release", ranking_shown="on-release", errors_shown="on-release")
    make.run(cast.team, "ruche\nmiel")
    given = {"number": 1, "file_id": cast.track.reference_files.get().pk}
    reads = [name for name, each in operations().items() if each.method == "GET"]
    reads = [name for name in reads if set(operations()[name].arguments) <= {*owner.usual, *given}]

    def replies(*lists):
        with transaction.atomic():
            make.correct(Track.objects.get(), make.reference(*lists))
            make.drain_queue()
            received = {name: owner.ask(name, show="correct", other=1, **given).getvalue() for name in reads}
            received["check"] = owner.ask("check_run", file=file("ruche\nmiel")).content
            transaction.set_rollback(True)
        return received

    golds = [("ruche\nmiel",), ("cire\nreine\npollen", "cire")]
    assert replies(*golds[0]) == replies(*golds[1])
    Phase.objects.update(deadline=timezone.now() - timedelta(minutes=2), released_at=timezone.now())
    assert replies(*golds[0])["get_run"] != replies(*golds[1])["get_run"]


def test_term_analyses(cast, owner):
    make.correct(cast.track, make.reference("ruche\ncouvain\ncire", "ruche\ncouvain", "ruche\ncouvain"))
    Track.objects.update(audience="participants")
    make.run(
        cast.team, "term\tscore\nruche\t5\nCouvain\t2\n", options={"forms_column": "term", "score_column": "score"}
    )
    make.scored_run(cast.team, "couvain")
    asked = {"number": 1, "measure": "exact"}
    assert owner.list_candidates(show="correct", **asked)["items"] == [
        {"forms": ["ruche"], "score": 5, "terms": ["ruche"]}
    ]
    assert owner.list_missed_terms(**asked)["items"] == ["couvain"]
    assert [(each["form"], each["term"]) for each in owner.list_near_misses(**asked)["items"]] == [
        ("Couvain", "couvain")
    ]
    assert [each["metrics"]["precision"] for each in owner.list_thresholds(**asked)["items"]] == [1, 0.5]
    assert owner.get_term_analysis(**asked)["ranked"]["average_precision"] == 0.5
    found = owner.compare_term_runs(other=2, **asked)["items"]
    assert found == [{"term": "ruche", "found_by": "this"}, {"term": "couvain", "found_by": "other"}]
    assert owner.get_agreement()["f1"][0] == [1, 0.8, 0.8]
    assert owner.list_disputed_terms()["items"] == [{"term": "cire", "voters": ["AB1"], "is_in_majority": False}]
    assert owner.list_majority_terms()["items"] == ["couvain", "ruche"]


def test_harem_analyses(cast, owner):
    track = make.harem_track(cast.campaign, "[Braga/LOCAL] e [Faro/LOCAL]")
    Phase.objects.update(errors_shown="at-once")
    make.scored_run(cast.team, collection("[Braga/PESSOA] e Faro").data.decode(), track=track)
    confusions = {
        (each["gold"], each["run"]): each["count"] for each in owner.get_harem_analysis(number=1)["confusions"]
    }
    assert confusions == {("LOCAL", "PESSOA"): 1, ("LOCAL", "(absent)"): 1}
    assert [each["text"] for each in owner.list_entities(number=1, show="missing")["items"]] == ["Faro"]
    assert owner.list_documents(number=1)["items"][0]["identification"]["recall"] == 0.5
    assert owner.refusal("get_term_analysis", number=1) == (404, "not-found")
