"""What an import works out for itself, because no archive is trusted with it."""

import uuid
from collections.abc import Sequence
from typing import Any

from django.db.models import Min

from campaign.models import Job, User


def make_stand_ins(people: Sequence[User]) -> None:
    """Anyone can write any address in an archive, so it is never looked up, taken or written to."""
    for person in people:
        person.email = f"{uuid.uuid4().hex}@stand-in.invalid"
        person.is_stand_in, person.is_active = True, False
        person.set_unusable_password()


def take_turns(jobs: Sequence[Job]) -> None:
    """Like one team's burst, so that an import holds nobody else's run back."""
    current_turn = Job.objects.filter(state__in=Job.UNFINISHED).aggregate(turn=Min("turn"))["turn"] or 0
    for turn, job in enumerate(jobs, current_turn):
        job.turn = turn


def set_job_types(owners: Sequence[Any]) -> None:
    """Give the jobs of these rows the `JOB_TYPE` of their model."""
    Job.objects.filter(pk__in=[owner.job_id for owner in owners]).update(type=owners[0].JOB_TYPE)
