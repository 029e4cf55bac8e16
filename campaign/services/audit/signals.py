"""The signal handlers that log changes, so that no caller can forget to. Bulk writes send no signals."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet, signals

from campaign.models import Campaign
from campaign.models.audit import Difference
from campaign.services.audit import differences, log
from campaign.services.audit.log import Action
from campaign.services.audit.watched_models import WATCHES


def connect() -> None:
    for model, watch in WATCHES.items():
        signals.pre_save.connect(_compare, model)
        signals.post_save.connect(_log_save, model)
        if not watch.only_changes and model is not Campaign:  # a campaign's log is deleted with it
            signals.pre_delete.connect(_log_deletion, model)


def _compare(sender: type[Model], instance: Any, update_fields: Collection[str] | None, **details: Any) -> None:
    """Compare the instance with its row in the database, since it may have been read long ago."""
    fields = WATCHES[sender].fields
    if update_fields is not None:
        saved = {sender._meta.get_field(name).name for name in update_fields}
        fields = [name for name in fields if name in saved]
    instance._differences = []
    if fields and instance.pk is not None:
        with transaction.atomic(savepoint=False):
            old = sender._default_manager.select_for_update(no_key=True).filter(pk=instance.pk).first()
        instance._differences = differences.of_rows(old, instance, fields)


def _log_save(sender: type[Model], instance: Any, created: bool, raw: bool, **details: Any) -> None:
    watch = WATCHES[sender]
    if raw or (created and watch.only_changes):
        return
    if created:
        _log(instance, Action.ADDED, differences.of_rows(None, instance, watch.fields))
    elif any(each.old != each.new for each in instance._differences):
        _log(instance, Action.CHANGED, instance._differences)


def _log_deletion(sender: type[Model], instance: Model, origin: Model | QuerySet[Model], **details: Any) -> None:
    """Log the deletion that was asked for, but not those that cascade from it."""
    if (origin.model if isinstance(origin, QuerySet) else type(origin)) is sender:
        _log(instance, Action.REMOVED, differences.of_rows(instance, None, WATCHES[sender].fields))


def _log(row: Model, action: str, found: list[Difference]) -> None:
    watch = WATCHES[type(row)]
    log.record(watch.campaign(row), watch.subject, action, watch.name(row), found)
