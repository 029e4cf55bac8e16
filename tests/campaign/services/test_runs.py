from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from campaign.models import Job, Phase, Submission
from campaign.queries.runs.admission import admission
from campaign.services.campaigns import lifecycle, teams
from campaign.services.jobs import queue
from campaign.services.runs.submissions import RepeatedUploadError
from scoring.notes import UnusableInputError
from tests.support import make


def stored_files(settings):
    return {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


@pytest.fixture
def set_clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


def test_upload_is_stored_and_queued_but_not_scored(cast):
    run = make.run(cast.team, "ruche")
    assert run.as_source().data == b"ruche"
    assert run.evaluation.job.state == Job.State.QUEUED
    assert not run.evaluation.scores.exists()


def test_bad_file_costs_no_quota_and_leaves_nothing(cast, settings):
    Phase.objects.update(quota=1)
    before = stored_files(settings)
    with pytest.raises(UnusableInputError):
        make.run(cast.team, "a\tb\tc")
    assert stored_files(settings) == before
    assert make.run(cast.team, "ruche").number == 1


def test_quota_belongs_to_the_team_and_the_track(cast):
    Phase.objects.update(quota=1)
    make.run(cast.team, "ruche")
    with pytest.raises(ValidationError, match="used all its runs"):
        make.run(cast.team, "miel", version=make.version(cast.team, "Other"))
    make.run(cast.rivals, "miel")
    make.run(cast.team, "miel", track=make.track(cast.campaign, "English"))
    assert Submission.objects.count() == 3


def test_quota_is_given_back_when_no_score_results(cast):
    Phase.objects.update(quota=1)
    make.run(cast.team, "ruche")
    queue.fail(queue.claim(), [queue.GAVE_UP])
    assert make.run(cast.team, "ruche").number == 2


def test_quota_holds_against_simultaneous_uploads(transactional_db, cast, settings):
    Phase.objects.update(quota=2)
    before, barrier = stored_files(settings), Barrier(6)

    def upload(number):
        barrier.wait()
        try:
            return make.run(cast.team, f"term {number}").number
        except ValidationError:
            return 0
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(upload, range(6))) == [0, 0, 0, 0, 1, 2]
    assert len(stored_files(settings) - before) == 2


def test_daily_quota_starts_again_at_midnight_in_the_phases_zone(cast, set_clock):
    Phase.objects.update(daily_quota=1)
    midnight_on_earth = timezone.now().replace(hour=12, minute=0, second=0, microsecond=0)
    set_clock(midnight_on_earth - timedelta(hours=23))
    make.run(cast.team, "ruche")
    set_clock(midnight_on_earth - timedelta(seconds=1))
    with pytest.raises(ValidationError, match="today’s runs"):
        make.run(cast.team, "miel")
    set_clock(midnight_on_earth)
    assert make.run(cast.team, "miel").number == 2


def test_deadline_includes_its_own_minute_and_no_more(cast, set_clock):
    deadline = datetime(2100, 3, 1, 11, 59, tzinfo=UTC)
    Phase.objects.update(deadline=deadline)
    set_clock(deadline + timedelta(seconds=59))
    make.run(cast.team, "ruche")
    set_clock(deadline + timedelta(seconds=60))
    with pytest.raises(ValidationError, match="deadline"):
        make.run(cast.team, "miel")


def test_run_received_in_time_counts_however_late_it_is_scored(cast):
    run = make.run(cast.team, "ruche")
    Phase.objects.update(deadline=timezone.now() - timedelta(hours=1))
    make.drain_queue()
    assert make.fresh(run).evaluation.job.state == Job.State.DONE


def test_run_meant_for_a_closed_phase_does_not_slip_into_the_next(cast):
    practice = make.phase(cast.campaign, "Practice", days=(-20, -10))
    with pytest.raises(ValidationError, match="“Practice” has closed"):
        make.run(cast.team, "ruche", intended_phase=practice)


def test_same_upload_twice_counts_once_even_with_no_quota_left(cast):
    Phase.objects.update(quota=1)
    first = make.run(cast.team, "ruche")
    with pytest.raises(RepeatedUploadError) as repeated:
        make.run(cast.team, "ruche")
    assert repeated.value.earlier == first


def test_track_of_one_phase_waits_for_it(cast):
    track = make.track(cast.campaign, "Test set", only_phase=make.phase(cast.campaign, "Final", days=(8, 9)))
    assert "has not opened" in admission(cast.team, track, timezone.now()).refusal


def test_upload_needs_a_reference_an_admitted_team_and_an_open_campaign(cast):
    with pytest.raises(ValidationError, match="reference"):
        make.run(cast.team, "ruche", track=make.track(cast.campaign, "Bare", lists=()))
    teams.decide(cast.rivals, admit=False)
    with pytest.raises(ValidationError, match="not admitted"):
        make.run(cast.rivals, "ruche")
    lifecycle.archive_campaign(cast.campaign)
    with pytest.raises(ValidationError, match="closed"):
        make.run(cast.team, "ruche")


def test_run_keeps_the_options_it_was_accepted_under(work, cast):
    run = make.run(cast.team, "- ruche")
    cast.track.options = {"decoration": "refuse"}
    assert make.correct(cast.track, {}) is None
    work()
    assert make.fresh(run).evaluation.scores.get(metric="exact.correct").value == 1
    with pytest.raises(UnusableInputError):
        make.run(cast.team, "- couvain")


def test_full_disk_is_told_and_leaves_no_half_file(cast, settings, monkeypatch):
    def half_then_fail(content, chunk_size=None):
        yield b"ru"
        raise OSError(28, "No space left on device")

    before = stored_files(settings)
    monkeypatch.setattr("django.core.files.base.ContentFile.chunks", half_then_fail)
    with pytest.raises(ValidationError, match="could not store"):
        make.run(cast.team, "ruche")
    assert stored_files(settings) == before
