from threading import Event

import pytest
from django.core.exceptions import ValidationError

from campaign.models import Job, Submission
from campaign.services.campaigns import tracks
from campaign.services.jobs import queue, worker
from campaign.services.runs import boards
from scoring.notes import UnusableInputError
from scoring.terms import KIND
from tests.support import make


@pytest.fixture
def ranking(cast, client):
    def read():
        rows = client.get(f"{cast.track.get_absolute_url()}leaderboard.json?runs=all").json()["runs"]
        return [(row["team_code"], row["metrics"]["lowercase.precision"]) for row in rows]

    return read


def test_board_switches_to_a_corrected_reference_only_when_all_runs_are_done(cast, ranking):
    make.scored_run(cast.team, "ruche")
    make.scored_run(cast.rivals, "miel")
    make.correct(cast.track, make.reference("miel"))
    worker.run_next_job(Event())
    assert ranking() == [("OWN", 1), ("RIV", 0)]
    worker.run_next_job(Event())
    assert ranking() == [("RIV", 1), ("OWN", 0)]
    assert Submission.objects.count() == 2


def test_run_uploaded_during_a_correction_is_on_the_new_board(work, cast, ranking):
    make.run(cast.team, "ruche")
    make.correct(cast.track, make.reference("miel"))
    make.run(cast.rivals, "miel")
    work()
    assert ranking() == [("RIV", 1), ("OWN", 0)]


def test_changed_measure_scores_again_with_the_same_files(work, cast, ranking):
    make.correct(cast.track, make.reference("ruche\nmiel", "ruche"))
    make.run(cast.team, "ruche\nmiel")
    work()
    assert ranking() == [("OWN", 0.5)]
    cast.track.options = {"min_votes": 1}
    make.correct(cast.track, {})
    work()
    assert ranking() == [("OWN", 1)]


def test_run_whose_quota_was_given_back_is_not_revived(cast, ranking):
    run = make.run(cast.team, "ruche")
    queue.fail(queue.claim(), [queue.GAVE_UP])
    make.correct(cast.track, make.reference("miel"))
    make.drain_queue()
    assert ranking() == []
    assert make.fresh(run).evaluation.job.failure == [queue.GAVE_UP]


def test_bad_reference_changes_nothing(cast):
    cast.track.name = "Renamed"
    with pytest.raises(UnusableInputError):
        make.correct(cast.track, make.reference(""))
    assert (cast.campaign.tracks.get().name, cast.track.boards.count()) == ("French", 1)


def test_new_scorer_version_starts_one_new_board(cast, monkeypatch):
    make.run(cast.team, "ruche")
    monkeypatch.setattr(KIND, "version", 99)
    boards.follow_installed_kinds()
    boards.follow_installed_kinds()
    make.drain_queue()
    live_board = cast.campaign.tracks.get().live_board
    assert (live_board.number, live_board.signature[:9]) == (2, "terms:99|")
    assert live_board.evaluations.get().scores.exists()


def test_track_is_deleted_with_its_files_unless_it_has_runs(transactional_db, cast):
    spare = make.track(cast.campaign, "Spare")
    file = spare.reference_files.get().file
    tracks.delete_track(spare)
    assert not file.storage.exists(file.name)
    make.run(cast.team, "ruche")
    with pytest.raises(ValidationError, match="has runs"):
        tracks.delete_track(cast.track)
    assert cast.track.reference_files.get().as_source().data == make.GOLD.encode()


def test_reference_replaced_before_it_went_live_never_does(cast, ranking):
    make.scored_run(cast.team, "ruche\nmiel")
    make.correct(cast.track, make.reference("the wrong file"))
    make.correct(cast.track, make.reference("ruche\nmiel"))
    worker.run_next_job(Event())
    assert ranking() == [("OWN", 1)]
    assert not Job.objects.filter(type="score", state__in=Job.UNFINISHED).exists()


def test_later_uploads_do_not_hold_the_switch_back(cast, ranking):
    make.scored_run(cast.team, "ruche")
    make.correct(cast.track, make.reference("miel"))
    again = queue.claim()
    make.run(cast.rivals, "miel")
    queue.finish(again)
    boards.switch_all_ready()
    assert cast.campaign.tracks.get().live_board.number == 2


def test_simultaneous_edits_do_not_undo_a_correction(cast, monkeypatch):
    draft_board = boards.draft_board

    def overtaken(track, sources, **options):
        monkeypatch.undo()
        make.correct(cast.campaign.tracks.get(), make.reference("miel"))
        return draft_board(track, sources, **options)

    monkeypatch.setattr(boards, "draft_board", overtaken)
    cast.track.options = {"min_votes": 1}
    with pytest.raises(ValidationError, match="Someone else"):
        make.correct(cast.track, {})
    assert cast.track.boards.last().files.get().as_source().data == b"miel"


@pytest.mark.parametrize("is_reference_replaced", [False, True])
def test_organiser_has_a_failed_run_scored_again(cast, ranking, client_of, is_reference_replaced):
    run, organiser = make.run(cast.team, "ruche"), client_of(cast.organiser)
    queue.fail(queue.claim(), [queue.GAVE_UP])
    assert run.get_absolute_url() in organiser.get("/").text
    if is_reference_replaced:
        make.correct(cast.track, make.reference("ruche"))
    for _ in range(2):
        organiser.post(f"{run.get_absolute_url()}score-again/")
    make.drain_queue()
    assert ranking() == [("OWN", 1)]
