"""The schema that a database's applied migrations describe, which may differ from this release's models."""

from collections.abc import Iterable, Iterator

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField, Model

from campaign.services.backups.container import BackupError

Migrations = set[tuple[str, str]]
Tables = dict[str, type[Model]]


def applied_migrations() -> Migrations:
    applied = set(MigrationRecorder(connection).applied_migrations())
    if name := first_unknown_migration(applied):
        raise BackupError(f"The database belongs to a newer Joute or to another program: it has the migration {name}.")
    return applied


def first_unknown_migration(migrations: Migrations) -> str | None:
    unknown = migrations - MigrationLoader(None).graph.nodes.keys()
    return ".".join(min(unknown)) if unknown else None


def tables_at(migrations: Migrations) -> Tables:
    """Return the historical models by table. They have no methods or signals, so nothing refuses or logs a write."""
    if not migrations:
        return {}
    models = MigrationLoader(None).project_state(sorted(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def upload_names(tables: Tables) -> Iterator[str]:
    for model in tables.values():
        for field in model._meta.local_fields:
            if isinstance(field, FileField):
                yield from filter(None, model._base_manager.values_list(field.name, flat=True).iterator())


def migrate(targets: Iterable[tuple[str, str]] | None = None) -> None:
    """Migrate forwards inside the caller's transaction, by default to this release's schema."""
    executor = MigrationExecutor(connection, _check_deferred_constraints)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    ends = sorted(graph.leaf_nodes() if targets is None else targets)
    # Build the plan here, since the executor's own goes backwards to a target that is already applied.
    steps = dict.fromkeys(step for end in ends for step in graph.forwards_plan(end) if step not in applied)
    if steps:
        executor.migrate(ends, [(graph.nodes[step], False) for step in steps])


def drop(tables: Tables) -> None:
    with connection.schema_editor() as editor:
        for name in (*tables, MigrationRecorder.Migration._meta.db_table):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _check_deferred_constraints(action: str, *details: object) -> None:
    """Run the deferred checks after each migration. PostgreSQL cannot alter a table while they await a commit."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()
