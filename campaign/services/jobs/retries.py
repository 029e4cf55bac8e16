from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from campaign.hooks.job_types import JOB_TYPES
from campaign.models import Campaign, Job
from campaign.services.audit import log
from campaign.services.audit.log import Action, Subject
from campaign.services.jobs import queue


def try_again(campaign: Campaign, broken_down: Iterable[Job]) -> int:
    """Retry the jobs and return how many were requeued. Each has its own transaction, as a run's locks its track."""
    return sum(_try_again(campaign, job) for job in broken_down)


@transaction.atomic
def _try_again(campaign: Campaign, job: Job) -> bool:
    if retry := JOB_TYPES[job.type].retry:
        try:
            retry(job)
        except ValidationError:  # for example, an identical run has just been requeued
            return False
    elif not queue.revive(Job.objects.filter(pk=job.pk)):  # another organiser was faster
        return False
    else:
        log.record(campaign, Subject.JOB, Action.TRIED_AGAIN, job.team or "")
    return True
