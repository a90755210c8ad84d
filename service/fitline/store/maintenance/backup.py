"""Backup and restore. For both databases, a backup is a SQLite file with Fitline's schema."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    MetaData,
    NullPool,
    Select,
    Table,
    create_engine,
    event,
    exc,
    exists,
    func,
    select,
)

from fitline.errors import FitlineError, NotFoundError
from fitline.store.database import Database
from fitline.store.datasets.tables import TOMBSTONE_REVISION
from fitline.store.engines import SQLITE
from fitline.store.filesystem import sync_directory
from fitline.store.lti.encryption import KeyCipher
from fitline.store.maintenance.migration import (
    build_alembic_config,
    list_schema_revisions,
    read_schema_revision,
)
from fitline.store.maintenance.revocations import preserve_revocations

# Small, because one row can hold a whole column of a chunk.
_COPY_BATCH_ROWS = 64


def write_backup(database: Database, path: Path) -> None:
    """Copy one snapshot, without blocking writers. `path` is created atomically, with mode 0600."""
    if database.dialect is SQLITE and not database.sqlite_path.exists():
        raise NotFoundError(f"There is no database at {database.url.database}. Set FITLINE_DATA_DIR.")
    with tempfile.TemporaryDirectory(prefix=".fitline-", dir=path.parent) as directory:
        temporary_path = Path(directory, "backup")
        temporary_path.touch(0o600)
        with database.begin_read() as source, _open_backup(temporary_path, path) as backup:
            revision = _require_schema_revision(source, "The database")
            command.upgrade(build_alembic_config(backup), revision)
            _copy_tables(source, backup, list(_reflect_tables(backup)))
        temporary_path.rename(path)
    sync_directory(path.parent)
    if revision == list_schema_revisions()[0]:
        database.truncate_wal()  # the snapshot may have blocked another process's erasure


def restore_backup(database: Database, path: Path, replace: bool) -> None:
    """Restore into a migrated database, in one transaction. The file at `path` is not modified."""
    with _open_migrated_backup(path, database.cipher) as backup, database.begin_write() as target:
        names = list(_reflect_tables(backup))
        tables = list(_reflect_tables(target, names).values())
        if database.dialect is not SQLITE:
            target.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
        if not replace and any(target.execute(table.select().limit(1)).first() for table in tables):
            raise FitlineError(
                "conflict", "The database is not empty. Pass `--replace` to delete its contents."
            )
        with preserve_revocations(target):
            for table in reversed(tables):
                target.execute(table.delete())
            _copy_tables(backup, target, names)
            if database.dialect is not SQLITE:
                _advance_sequences(target, tables)
    database.truncate_wal()


@contextmanager
def _open_backup(path: Path, display_path: Path, mode: str = "rw") -> Iterator[Connection]:
    url = URL.create("sqlite", database=path.absolute().as_uri(), query={"mode": mode, "uri": "true"})
    engine = create_engine(url, poolclass=NullPool, hide_parameters=True)

    @event.listens_for(engine, "handle_error")
    def translate_error(context: Any) -> None:
        if isinstance(context.sqlalchemy_exception, exc.DBAPIError):
            raise FitlineError(
                "invalid_input", f"The backup {display_path} cannot be used: {context.original_exception}."
            )

    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN")
        yield connection


@contextmanager
def _open_migrated_backup(path: Path, cipher: KeyCipher) -> Iterator[Connection]:
    with _open_backup(path, path, "ro") as backup:
        if backup.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
            raise FitlineError("invalid_input", f"The backup {path} is corrupt.")
        if _require_schema_revision(backup, f"The backup {path}") == list_schema_revisions()[0]:
            yield backup
            return
    with (
        tempfile.TemporaryDirectory() as directory,
        _open_backup(Path(shutil.copyfile(path, f"{directory}/copy")), path) as copy,
    ):
        command.upgrade(build_alembic_config(copy, cipher), "head")
        yield copy


def _require_schema_revision(connection: Connection, subject: str) -> str:
    if (revision := read_schema_revision(connection, subject)) is None:
        raise FitlineError("invalid_input", f"{subject} has no Fitline tables.")
    return revision


def _reflect_tables(connection: Connection, names: list[str] | None = None) -> dict[str, Table]:
    """Return the tables `names`, or all tables, in foreign-key dependency order."""
    reflected = MetaData()

    @event.listens_for(reflected, "column_reflect")
    def preserve_sql_nulls(inspector: Any, table: Table, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    reflected.reflect(connection, only=names)
    return {table.name: table for table in reflected.sorted_tables if table.name != "alembic_version"}


def _copy_tables(source: Connection, target: Connection, names: list[str]) -> None:
    source_tables, target_tables = _reflect_tables(source, names), _reflect_tables(target, names)
    for name in names:
        query = _select_reachable_rows(source_tables, name)
        with source.execute(query.execution_options(yield_per=_COPY_BATCH_ROWS)) as result:
            for rows in result.mappings().partitions():
                target.execute(target_tables[name].insert(), [dict(row) for row in rows])


def _select_reachable_rows(tables: dict[str, Table], name: str) -> Select[*tuple[Any, ...]]:
    """Exclude rows that are deleted but not yet purged."""
    table, datasets, chunks = tables[name], tables["datasets"], tables["chunks"]
    query, is_live = table.select(), datasets.c.revision != TOMBSTONE_REVISION
    if name == "datasets":
        return query.where(is_live)
    if name == "cells":
        query = query.where(
            exists().where(chunks.c.dataset_id == table.c.dataset_id, chunks.c.first_row == table.c.first_row)
        )
    if "dataset_id" in table.c:
        query = query.where(table.c.dataset_id.in_(select(datasets.c.id).where(is_live)))
    return query


def _advance_sequences(connection: Connection, tables: list[Table]) -> None:
    for table in tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))
