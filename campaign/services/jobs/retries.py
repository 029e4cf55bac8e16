from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from campaign.hooks.job_types import JOB_TYPES
from campaign.models import Campaign, Job
from campaign.services.audit import log
from campaign.services.audit.log import Action, Subject
from campaign.services.jobs import queue


def try_again(campaign: Campaign, broken_down: Iterable[Job]) -> int:
    """Returns how many are back in the queue. Each has its own transaction, since a run's takes its track's lock."""
    return sum(_try_again(campaign, job) for job in broken_down)


@transaction.atomic
def _try_again(campaign: Campaign, job: Job) -> bool:
    if retry := JOB_TYPES[job.type].retry:
        try:
            retry(job)
        except ValidationError:  # as when one run broke down twice, and its twin is back already
            return False
    else:
        queue.revive(Job.objects.filter(pk=job.pk))
        log.record(campaign, Subject.JOB, Action.TRIED_AGAIN, job.team or "")
    return True
