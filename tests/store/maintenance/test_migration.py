import pkgutil
import subprocess
from contextlib import closing
from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect

import fitline.store
from fitline.errors import FitlineError
from fitline.settings import load_settings
from fitline.store.database import Database
from fitline.store.maintenance import migration
from fitline.store.metadata import metadata
from tests.support import servers


def test_migrated_schema_matches_declared_tables(database):
    for module in pkgutil.walk_packages(fitline.store.__path__, "fitline.store."):
        import_module(module.name)
    with database.begin_read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_concurrent_migrations_all_succeed(empty_environment):
    command, variables = [*servers.FITLINE_COMMAND, "migrate"], servers.build_environment(empty_environment)
    processes = [subprocess.Popen(command, cwd=servers.ROOT, env=variables) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_failed_migration_leaves_no_tables(empty_environment, monkeypatch):
    upgrade = migration.command.upgrade

    def upgrade_then_fail(*arguments):
        upgrade(*arguments)
        raise InterruptedError

    monkeypatch.setattr(migration.command, "upgrade", upgrade_then_fail)
    with closing(Database(load_settings(empty_environment))) as database:
        with pytest.raises(InterruptedError):
            migration.migrate_database(database)
        assert inspect(database.engine).get_table_names() == []


@pytest.mark.parametrize("backend", ["sqlite"])
def test_sqlite_connection_has_durability_and_secure_delete_pragmas(database):
    expected = {"journal_mode": "wal", "synchronous": 2, "secure_delete": 1, "page_size": 16384}
    with database.begin_write() as connection:
        assert {name: connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in expected} == expected


def test_migrate_rejects_newer_schema(database):
    with database.begin_write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(FitlineError, match="9999, from a newer release"):
        migration.migrate_database(database)
