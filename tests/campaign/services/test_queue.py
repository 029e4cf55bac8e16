import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event, Timer

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

import scoring.terms
from campaign.config import celery
from campaign.models import Job, Score
from campaign.services.jobs import queue, subprocesses, worker
from campaign.services.runs import submissions
from scoring.notes import UnusableInputError
from tests.support import make
from tests.support.processes import wait_until
from tests.support.scorers import MisbehavingKind


@pytest.fixture
def misbehaving_kind(monkeypatch, real_subprocesses):
    monkeypatch.setattr(scoring.terms, "KIND", MisbehavingKind())


def expire_leases():
    Job.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))


def job_of(run):
    return make.fresh(run).evaluation.job


def test_every_queued_run_gets_its_scores_once(work, cast):
    both = [make.run(cast.team, "ruche\ncouvain"), make.run(cast.rivals, "ruche\ntable")]
    work()
    queue.wake_a_worker()
    work()
    assert [make.fresh(run).evaluation.scores.get(metric="exact.precision").value for run in both] == [1, 0.5]
    assert [job_of(run).attempts for run in both] == [1, 1]


def test_jobs_with_no_team_take_turns_too(cast):
    for team_id in (None, None, cast.team.pk):
        queue.enqueue("any", cast.campaign.pk, [team_id])
    assert [queue.claim().team for _ in range(3)] == [None, cast.team, None]


def test_one_teams_burst_does_not_hold_up_another(cast):
    queue.enqueue("any", cast.campaign.pk, [cast.team.pk] * 5)
    queue.finish(queue.claim())
    queue.enqueue("any", cast.campaign.pk, [cast.rivals.pk] * 2)
    assert [queue.claim().team.code for _ in range(6)] == ["OWN", "RIV", "OWN", "RIV", "OWN", "OWN"]


def test_simultaneous_workers_never_claim_the_same_job(transactional_db, cast):
    queued = queue.enqueue("any", cast.campaign.pk, [cast.team.pk] * 40)

    def claim_all(_):
        claimed = [job.pk for job in iter(queue.claim, None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        claimed = [pk for batch in pool.map(claim_all, range(4)) for pk in batch]
    assert sorted(claimed) == [job.pk for job in queued]


def test_dead_workers_job_is_taken_back_only_when_its_lease_ends(work, cast):
    run = make.run(cast.team, "ruche")
    queue.claim()
    worker.sweep()
    assert job_of(run).state == Job.State.RUNNING
    expire_leases()
    worker.sweep()
    work()
    assert job_of(run).state == Job.State.DONE


def test_worker_that_lost_its_lease_commits_nothing(cast, monkeypatch):
    run, run_in_subprocess = make.run(cast.team, "ruche"), subprocesses.run_in_subprocess

    def overtaken(*arguments):
        expire_leases()
        worker.sweep()
        queue.claim()
        return run_in_subprocess(*arguments)

    monkeypatch.setattr(subprocesses, "run_in_subprocess", overtaken)
    worker.run_next_job(Event())
    assert not Score.objects.exists()
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.RUNNING, 1)


def test_lease_is_renewed_while_scoring_lasts(cast, misbehaving_kind, settings, monkeypatch):
    settings.LEASE_SECONDS = 1
    renewals, renew = [], queue.renew
    monkeypatch.setattr(queue, "renew", lambda job: renewals.append(renew(job)))
    job = job_of(make.scored_run(cast.team, "dawdle"))
    assert renewals
    assert job.lease_ends_at > job.queued_at + timedelta(seconds=1.2)


def test_lease_is_renewed_while_a_slow_store_gives_the_files(transactional_db, cast, settings, monkeypatch):
    run, prepare, settings.LEASE_SECONDS = make.run(cast.team, "ruche"), worker._prepare, 1

    def slowly(job):
        first_end = job_of(run).lease_ends_at
        wait_until(lambda: job_of(run).lease_ends_at > first_end, "a renewal", seconds=10)
        return prepare(job)

    monkeypatch.setattr(worker, "_prepare", slowly)
    worker.run_next_job(Event())
    assert job_of(run).state == Job.State.DONE


def test_job_that_is_always_taken_back_ends_at_last(cast, monkeypatch):
    run = make.run(cast.team, "ruche")

    def overtaken(*arguments):
        expire_leases()
        queue.take_back_expired()
        raise queue.LeaseLostError

    monkeypatch.setattr(subprocesses, "run_in_subprocess", overtaken)
    Job.objects.update(queued_at=timezone.now() - timedelta(days=1))
    for _ in range(queue.MOST_ATTEMPTS):
        worker.run_next_job(Event())
    assert job_of(run).failure == [queue.GAVE_UP]


def test_signal_that_stops_a_whole_service_is_no_crash_of_the_scorer(cast, misbehaving_kind):
    job = job_of(make.scored_run(cast.team, "terminate"))
    assert (job.state, job.attempts) == (Job.State.DONE, 1)


def test_check_that_crashes_is_refused_in_words_and_logged(cast, misbehaving_kind, caplog):
    with pytest.raises(UnusableInputError) as raised:
        make.run(cast.team, "fatal\n" + "\n".join(f"alvéole{number}" for number in range(10_000)))
    assert [each.code for each in raised.value.problems] == ["gave-up"]
    assert "exit status 3" in caplog.text


def test_job_that_keeps_killing_its_worker_ends_with_a_reason(cast):
    run = make.run(cast.team, "ruche")
    for _ in range(queue.MOST_ATTEMPTS):
        assert queue.claim()
        expire_leases()
        worker.sweep()
    assert (job_of(run).state, job_of(run).failure) == (Job.State.FAILED, [queue.GAVE_UP])


@pytest.mark.parametrize("order", ["crash", "vanish"])
def test_crashing_scorer_ends_with_a_reason_that_tells_no_secret(cast, misbehaving_kind, client_of, order):
    run = make.scored_run(cast.team, order)
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.FAILED, queue.MOST_ATTEMPTS)
    page = client_of(cast.owner).get(run.get_absolute_url()).text
    assert "The work broke down" in page
    assert "enfumoir" not in page


def test_endless_scorer_is_killed_at_the_time_limit(cast, misbehaving_kind, settings):
    settings.JOB_SECONDS = 0.5
    job = job_of(make.scored_run(cast.team, "hang"))
    assert (job.state, job.attempts, job.failure[0].code) == (Job.State.FAILED, 1, "time-limit")


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_greedy_scorer_is_stopped_at_the_memory_limit(cast, misbehaving_kind, settings):
    settings.JOB_MEBIBYTES = 256
    job = job_of(make.scored_run(cast.team, "devour"))
    assert (job.state, job.attempts, job.failure[0].code) == (Job.State.FAILED, 1, "memory-limit")


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux only")
def test_large_upload_is_checked_under_the_memory_limit_and_keeps_its_warnings(cast, misbehaving_kind, settings):
    settings.JOB_MEBIBYTES, terms = 256, "\n".join(f"alvéole{number}" for number in range(10_000))
    with pytest.raises(UnusableInputError) as raised:
        make.run(cast.team, f"gluttonous\n{terms}")
    assert [each.code for each in raised.value.problems] == ["memory-limit"]
    assert [each.line for each in make.run(cast.team, f"ruche\n- cire\n{terms}").warnings] == [2]


def test_stopping_a_worker_hands_its_job_back_at_no_cost(cast, misbehaving_kind):
    run, stop = make.run(cast.team, "hang"), Event()
    Timer(0.3, stop.set).start()
    worker.run_next_job(stop)
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.QUEUED, 0)


def test_database_outage_costs_no_attempt(transactional_db, cast, monkeypatch):
    outages, finish = [OperationalError("the server is restarting")], queue.finish

    def finish_once_it_is_back(job):
        if outages:
            raise outages.pop()
        finish(job)

    monkeypatch.setattr(queue, "finish", finish_once_it_is_back)
    job = job_of(make.scored_run(cast.team, "ruche"))
    assert (job.state, job.attempts, outages) == (Job.State.DONE, 1, [])


def test_full_database_costs_no_attempt_however_long_it_lasts(transactional_db, cast, monkeypatch):
    tries, finish = [], queue.finish

    def finish_once_there_is_room(job):
        tries.append(job)
        if len(tries) < 4:
            full = sqlite3.OperationalError("database or disk is full")
            full.sqlite_errorname = "SQLITE_FULL"
            raise OperationalError from full
        finish(job)

    monkeypatch.setattr(queue, "finish", finish_once_there_is_room)
    monkeypatch.setattr(worker, "_OUTAGE_PAUSE_SECONDS", 0)
    job = job_of(make.scored_run(cast.team, "ruche"))
    assert (job.state, job.attempts) == (Job.State.DONE, 1)


def test_scores_that_are_not_finite_are_not_ranked(cast, misbehaving_kind, client):
    make.scored_run(cast.team, "nonsense")
    make.scored_run(cast.rivals, "table")
    board = client.get(f"{cast.track.get_absolute_url()}leaderboard.json").json()
    assert [(row["rank"], row["metrics"]["lowercase.form_f1"]) for row in board["runs"]] == [(1, 0), (None, None)]


@pytest.mark.parametrize("accepts_connections", [False, True], ids=["down", "hanging"])
def test_uploads_go_on_while_redis_is_away(transactional_db, cast, settings, caplog, monkeypatch, accepts_connections):
    monkeypatch.setattr(celery, "_respite_ends", 0)
    with socket.socket() as not_redis:
        not_redis.bind(("127.0.0.1", 0))
        if accepts_connections:
            not_redis.listen()
        settings.REDIS_URL = f"redis://127.0.0.1:{not_redis.getsockname()[1]}/0"
        both = [make.run(cast.team, "ruche"), make.run(cast.rivals, "ruche")]
    assert {job_of(run).state for run in both} == {Job.State.QUEUED}
    assert caplog.text.count("Redis did not take a message") == 1  # the second did not wait for it


def test_lasting_database_error_is_no_outage_and_ends_with_a_reason(transactional_db, cast, monkeypatch):
    def never(job):
        raise OperationalError("no such column")

    monkeypatch.setattr(queue, "finish", never)
    assert job_of(make.scored_run(cast.team, "ruche")).failure == [queue.GAVE_UP]


def test_storage_outage_postpones_a_job_at_no_cost_but_not_for_ever(cast, settings):
    run = make.run(cast.team, "ruche")
    run.file.storage.delete(run.file.name)
    usual_pause, settings.RETRY_PAUSE_SECONDS = settings.RETRY_PAUSE_SECONDS, 60
    make.drain_queue()
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.QUEUED, 0)
    settings.RETRY_PAUSE_SECONDS, yesterday = usual_pause, timezone.now() - timedelta(days=1)
    Job.objects.update(queued_at=yesterday, not_before=yesterday)
    make.drain_queue()
    assert job_of(run).failure == [queue.GAVE_UP]
    submissions.score_again(run)
    worker.run_next_job(Event())
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.QUEUED, 0)  # the wait starts again


def test_worker_of_another_scorer_version_leaves_the_job_to_others(cast, monkeypatch):
    run = make.run(cast.team, "ruche")
    monkeypatch.setattr(scoring.terms.KIND, "version", 0)
    worker.run_next_job(Event())
    assert (job_of(run).state, job_of(run).attempts) == (Job.State.QUEUED, 0)


def test_scoring_again_in_the_background_delays_no_upload(cast):
    queue.enqueue("any", cast.campaign.pk, [cast.team.pk, cast.rivals.pk], is_background=True)
    run = make.run(cast.team, "ruche")
    assert queue.claim() == job_of(run)
