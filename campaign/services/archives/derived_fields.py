"""The fields that an import computes itself, because an archive cannot be trusted with them."""

import uuid
from collections.abc import Sequence
from typing import Any

from django.db.models import Min

from campaign.models import Job, User


def make_stand_ins(people: Sequence[User]) -> None:
    """Make these accounts inactive stand-ins. An archive's addresses can be forged, so none is matched or mailed."""
    for person in people:
        person.email = f"{uuid.uuid4().hex}@stand-in.invalid"
        person.is_stand_in, person.is_active = True, False
        person.set_unusable_password()


def assign_turns(jobs: Sequence[Job]) -> None:
    """Give the jobs successive turns, as if one team had queued them, so that an import delays nobody else's run."""
    current_turn = Job.objects.filter(state__in=Job.UNFINISHED).aggregate(turn=Min("turn"))["turn"] or 0
    for turn, job in enumerate(jobs, current_turn):
        job.turn = turn


def set_job_types(owners: Sequence[Any]) -> None:
    """Give the jobs of these rows the `JOB_TYPE` of their model."""
    Job.objects.filter(pk__in=[owner.job_id for owner in owners]).update(type=owners[0].JOB_TYPE)
