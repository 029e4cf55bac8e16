"""The request and response schemas that the steps of a challenge share."""

from collections.abc import Iterable
from typing import Self

from campaign.api.schemas import Input, Output, Remark
from campaign.models.changes import Change as RecordedChange

MAX_BATCH_SIZE = 1000


class Change(Output):
    """The effect of an action on one utterance, review or result."""

    subject: str
    """The subject is `initial`, `derived`, `review` or `result`."""
    name: str
    """The id as files write it, such as `3` or `LEXI/3.1`."""
    outcome: str
    """The outcome is `new`, `changed`, `unchanged`, `refused` or `absent` (left out of a file, so left as it is)."""
    text: str
    old_text: str
    detail: str
    """The detail holds labels, a comment or an error note."""
    old_detail: str
    was: str
    """`was` and `becomes` each hold a state or a verdict."""
    becomes: str
    remarks: list[Remark]
    """If the change was refused, the first remark says why."""
    file: str
    line: int | None

    @classmethod
    def of(cls, change: RecordedChange) -> Self:
        return cls.model_validate(vars(change) | {"name": change.id, "remarks": Remark.all_of(change.remarks)})


class Changes(Output):
    """There is one change for each item of the request, in order. Refusing one does not hold back the others."""

    changes: list[Change]

    @classmethod
    def of(cls, changes: Iterable[RecordedChange]) -> Self:
        return cls(changes=list(map(Change.of, changes)))


class Seal(Input):
    seal: str
    """The `seal` that was listed with the drafts. If a teammate has changed them since, the answer is 409."""
