"""Migrates a database to this release's schema."""

import fcntl
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from fitline.errors import FitlineError
from fitline.store.database import Database
from fitline.store.engines import SQLITE
from fitline.store.filesystem import open_directory
from fitline.store.lti.encryption import KeyCipher

_MIGRATIONS_DIRECTORY = Path(__file__).parents[2] / "migrations"
# An arbitrary key that other applications are unlikely to use: "fitline" in ASCII.
_ADVISORY_LOCK_KEY = int.from_bytes(b"fitline")
_STATEMENT_TIMEOUT_SECONDS = 600


def build_alembic_config(connection: Connection | None = None, cipher: KeyCipher | None = None) -> Config:
    config = Config(attributes={"connection": connection, "cipher": cipher})
    config.set_main_option("script_location", str(_MIGRATIONS_DIRECTORY).replace("%", "%%"))
    return config


def list_schema_revisions() -> list[str]:
    """List the revisions that this release knows, newest first."""
    scripts = ScriptDirectory.from_config(build_alembic_config())
    return [script.revision for script in scripts.walk_revisions()]


def read_schema_revision(connection: Connection, subject: str) -> str | None:
    """Return None if there is no Fitline schema. Reject a newer one, with an error that names `subject`."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in (revisions := list_schema_revisions()):
        detail = (
            f"{subject} has schema {revision}, from a newer release of Fitline; this release supports up to "
            f"{revisions[0]}. Upgrade Fitline, or restore a backup made by this release."
        )
        raise FitlineError("conflict", detail)
    return revision


def migrate_database(database: Database) -> None:
    """Apply the pending migrations in one transaction, one process at a time."""
    head_revision = list_schema_revisions()[0]
    if database.dialect is SQLITE:
        _create_sqlite_file(database)
    with database.begin_write() as connection:
        if database.dialect is not SQLITE:
            _validate_encoding(connection)
            _acquire_migration_lock(connection)
        if read_schema_revision(connection, "The database") == head_revision:
            return
        command.upgrade(build_alembic_config(connection, database.cipher), "head")
    database.truncate_wal()  # a migration may have replaced plaintext


def _acquire_migration_lock(connection: Connection) -> None:
    """Wait as long as another process's migration may take, but afterwards only 10 s for a table lock."""
    connection.exec_driver_sql(f"SET LOCAL statement_timeout = '{_STATEMENT_TIMEOUT_SECONDS}s'")
    connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_KEY})")
    connection.exec_driver_sql("SET LOCAL lock_timeout = '10s'")


def _validate_encoding(connection: Connection) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        detail = (
            f"The database `{connection.engine.url.database}` has encoding {encoding}, and Fitline requires "
            "UTF8. Create one with `createdb --encoding=UTF8 --locale=C --template=template0 NAME`. "
            "`fitline backup` and `fitline restore` move existing data into it."
        )
        raise FitlineError("conflict", detail)


def _create_sqlite_file(database: Database) -> None:
    """Create the file with mode 0600, and enable WAL mode, which is persistent."""
    path = database.sqlite_path
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open_directory(path.parent) as descriptor:
        # If two processes enable WAL concurrently, SQLite fails one, ignoring the busy timeout.
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if not path.exists():
            path.touch(0o600)
        database.fetch_first(text("PRAGMA journal_mode = WAL"))
