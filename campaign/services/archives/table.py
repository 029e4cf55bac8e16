"""One file of records, and the model whose rows it holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from django.db import models
from django.db.models import Q

from campaign.models import Campaign, Challenge
from campaign.services.archives.columns import AnyField, Codec, Column


def fields(*same: str, **renamed: str | tuple[str, Codec]) -> dict[str, str | tuple[str, Codec]]:
    """Map names in the archive, which never change, to the model's fields, each perhaps with a codec."""
    return {name: name for name in same} | renamed


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    model: type[Any]
    owner: str | Callable[[Campaign], Q]
    """This is the lookup path from a row to its campaign, or a function that returns the filter."""
    fields: Mapping[str, str | tuple[str, Codec]]
    left_out: Mapping[str, str] = field(default_factory=dict)
    """These fields of the model are not exported, each for the reason given."""
    added: Sequence[str] = ()
    """Version 1 lacks these fields. A record without one gets the model's default."""
    late: Sequence[str] = ()
    """These fields point to a later table, so they are filled in after all the tables are inserted."""
    complete: Callable[[Sequence[Any]], None] | None = None
    """This function fills in the fields that are left out, once the imported rows' other fields are read."""
    private_rows: Q = field(default_factory=Q)
    """These rows are a team's own, so an organiser's export leaves them out."""
    without_drafts: Mapping[str, Any] = field(default_factory=dict)
    """In an organiser's export, these expressions replace the fields that hold a team's draft."""
    order: Sequence[str] = ("pk",)

    @property
    def path(self) -> str:
        return f"records/{self.name}.jsonl"

    @cached_property
    def names(self) -> list[str]:
        return ["id", *self.fields]

    @cached_property
    def columns(self) -> list[Column]:
        sources = {name: (each, None) if isinstance(each, str) else each for name, each in self.fields.items()}
        return [
            Column(name, cast(AnyField, self.model._meta.get_field(source)), codec)
            for name, (source, codec) in sources.items()
        ]

    @cached_property
    def links_to_campaign(self) -> list[AnyField]:
        """Return the foreign keys to the campaign or its challenge, which share a key. An archive omits them."""
        return [each for each in self.model._meta.concrete_fields if each.related_model in (Campaign, Challenge)]

    def rows_of(self, campaign: Campaign) -> models.QuerySet[Any]:
        is_owned = Q((self.owner, campaign.pk)) if isinstance(self.owner, str) else self.owner(campaign)
        return cast(models.QuerySet[Any], self.model._default_manager.filter(is_owned).order_by(*self.order))
