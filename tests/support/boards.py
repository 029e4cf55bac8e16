"""Runs with scores of the caller's choosing, written in bulk with no file and no worker."""

from django.db.models import Max

from campaign.models import Evaluation, Job, Score, Submission, System, SystemVersion, Team


def versions(campaign, teams, systems):
    """One of each system of each new team."""
    admitted = Team.objects.bulk_create(
        Team(campaign=campaign, name=f"Team {n}", code=f"T{n}", status=Team.Status.ADMITTED) for n in range(teams)
    )
    declared = System.objects.bulk_create(System(team=team, name=f"S{n}") for n in range(systems) for team in admitted)
    return SystemVersion.objects.bulk_create(SystemVersion(system=system, label="1") for system in declared)


def runs(track, phase, arrivals):
    """Each arrival is a system's version and a moment."""
    last = Submission.objects.aggregate(last=Max("number"))["last"] or 0
    return Submission.objects.bulk_create(
        Submission(
            track=track,
            phase=phase,
            team_id=version.system.team_id,
            version=version,
            number=number,
            received_at=moment,
            file_name="run.txt",
            size=1,
        )
        for number, (version, moment) in enumerate(arrivals, last + 1)
    )


def evaluations(board, runs, **job_fields):
    jobs = Job.objects.bulk_create(
        Job(type=Evaluation.JOB_TYPE, campaign=board.track.campaign, team_id=run.team_id, turn=0, **job_fields)
        for run in runs
    )
    return Evaluation.objects.bulk_create(
        Evaluation(submission=run, board=board, job=job) for run, job in zip(runs, jobs, strict=True)
    )


def finish(evaluation, view, values):
    Job.objects.filter(pk=evaluation.job_id).update(state=Job.State.DONE)
    Score.objects.bulk_create(
        Score(evaluation=evaluation, view=view, metric=key, value=value) for key, value in values.items()
    )
