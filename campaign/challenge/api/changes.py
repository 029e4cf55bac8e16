"""What the steps of a challenge take and answer alike."""

from collections.abc import Iterable
from typing import Self

from campaign.api.schemas import Input, Output, Remark
from campaign.models.changes import Change as RecordedChange

MOST_AT_ONCE = 1000


class Change(Output):
    """What an action does to one thing."""

    subject: str
    """`initial`, `derived`, `review` or `result`."""
    name: str
    """As files write it, such as `3` or `LEXI/3.1`."""
    outcome: str
    """`new`, `changed`, `unchanged`, `refused`, or `absent` for what a file leaves out and stays as it is."""
    text: str
    old_text: str
    detail: str
    """Labels, a comment or an error note."""
    old_detail: str
    was: str
    """This and the next are a state or a verdict."""
    becomes: str
    remarks: list[Remark]
    """The first says why it was refused, if it was."""
    file: str
    line: int | None

    @classmethod
    def of(cls, change: RecordedChange) -> Self:
        return cls.model_validate(vars(change) | {"name": change.id, "remarks": Remark.all_of(change.remarks)})


class Changes(Output):
    """One for each thing that was named, in order. A refusal of one does not hold back the others."""

    changes: list[Change]

    @classmethod
    def of(cls, made: Iterable[RecordedChange]) -> Self:
        return cls(changes=list(map(Change.of, made)))


class Seal(Input):
    seal: str
    """As the drafts were listed with. If a teammate has changed them since, the answer is 409."""
