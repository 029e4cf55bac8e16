from collections.abc import Iterable

from django.db import transaction

from campaign.models import Campaign, Job
from campaign.services import jobs, runs
from campaign.services.audit import log
from campaign.services.audit.log import Action, Subject


def try_again(campaign: Campaign, broken_down: Iterable[Job]) -> None:
    """Each in a transaction of its own, since a run's takes its track's lock."""
    for job in broken_down:
        if hasattr(job, "evaluation"):
            runs.score_again(job.evaluation.submission)
        else:
            with transaction.atomic():
                jobs.revive(Job.objects.filter(pk=job.pk))
                log.record(campaign, Subject.JOB, Action.TRIED_AGAIN, job.team or "")
