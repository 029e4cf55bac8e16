"""The types of job. The queue, its workers and its page know a job only through its type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from campaign.models import Job
from scoring.notes import Note


class Work(NamedTuple):
    task: Callable[[], Any]
    """This runs in a subprocess, with no database, so it must be picklable. It may raise UnusableInputError."""
    store: Callable[[Any], None]
    """This is given the task's answer, in the transaction that ends the job."""


class RetryLaterError(Exception):
    """This worker cannot go on for the moment. The job is not to blame, and goes back to the queue."""

    def __init__(self, *reasons: Note) -> None:
        super().__init__(*map(str, reasons))
        self.reasons = reasons


@dataclass(frozen=True)
class JobType:
    name: str
    """This is stored in `Job.type`, so it never changes."""
    prepare: Callable[[Job], Work]
    """This reads the rows and the files that the job needs. It may raise RetryLaterError."""
    template: str
    """This names a `job` on the queue's page."""
    shown_relations: Sequence[str] = ()
    """The queue's page fetches these with the jobs, for the template."""
    worth_retrying: Callable[[QuerySet[Job]], QuerySet[Job]] = lambda broken_down: broken_down
    retry: Callable[[Job], None] | None = None
    """This replaces putting a job back in the queue as it is. It may raise ValidationError."""
    on_failure: Callable[[QuerySet[Job]], None] = lambda failed: None


JOB_TYPES: dict[str, JobType] = {}


def register(*job_types: JobType) -> None:
    JOB_TYPES.update({each.name: each for each in job_types})
