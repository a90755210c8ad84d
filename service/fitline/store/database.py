"""Connection pools and transactions."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection as Connection  # re-exported: the layers above may not import SQLAlchemy
from sqlalchemy import CursorResult, Engine, Executable, Row, exc

from fitline.errors import UnavailableError
from fitline.settings import Settings
from fitline.store import engines, sqlite_files
from fitline.store.datasets import purging
from fitline.store.engines import DIALECTS, SQLITE, build_database_url, format_statement, open_engine
from fitline.store.export_limiter import ExportLimiter
from fitline.store.lti.encryption import KeyCipher
from fitline.store.outages import translate_outages
from fitline.store.retry import RetryingTask


class Database:
    """Connects on first use, and again after a fork. An outage is raised as the error `unavailable`."""

    def __init__(self, settings: Settings) -> None:
        self.url = build_database_url(settings)
        self.dialect = DIALECTS[self.url.get_backend_name()]
        self.cipher = KeyCipher(settings)
        # By process id and `is_best_effort`.
        self._engines: dict[tuple[int, bool], Engine] = {}
        self._write_slots = threading.Semaphore(self.dialect.max_writers)
        self._export_limiter = ExportLimiter()
        self._erasure_task = RetryingTask(self._try_erase)

    @property
    def engine(self) -> Engine:
        return self._get_engine(is_best_effort=False)

    @property
    def sqlite_path(self) -> Path:
        return Path(str(self.url.database))

    def close(self) -> None:
        self._erasure_task.cancel()
        for is_best_effort in (False, True):
            if engine := self._engines.pop((os.getpid(), is_best_effort), None):
                engine.dispose()

    def fetch_first(
        self, query: Executable, parameters: Mapping[str, Any] | None = None
    ) -> Row[*tuple[Any, ...]] | None:
        """Return the first row of one query, without the round trips of an explicit transaction."""
        with translate_outages():
            connection, result = _connect_and_execute(self.engine, query, parameters)
            with connection:
                return result.first()

    @contextmanager
    def begin_read(self) -> Iterator[Connection]:
        """Begin a transaction in which all queries see one snapshot. Writers do not block it."""
        statement = format_statement(self.dialect.begin_read, engines.LOCK_TIMEOUT_SECONDS)
        with translate_outages(), _connect_and_execute(self.engine, statement)[0] as connection:
            yield connection
            connection.commit()

    @contextmanager
    def begin_stream(self, workspace_id: int) -> Iterator[Connection]:
        """Like `begin_read`, for a snapshot that stays open while a client downloads an export."""
        with (
            translate_outages(),
            self._export_limiter.acquire_slot(workspace_id, engines.LOCK_TIMEOUT_SECONDS),
        ):
            try:
                with self.begin_read() as connection:
                    yield connection
            finally:
                self.truncate_wal()  # the snapshot may have blocked the erasure of a process that has exited

    @contextmanager
    def begin_write(self) -> Iterator[Connection]:
        """Begin a transaction that commits unless the block raises. It cannot be nested.

        Lock the rows that it will change, with `with_for_update()`.
        """
        try:
            with translate_outages(), self._begin_write(is_best_effort=False) as connection:
                yield connection
        except UnavailableError:
            self.truncate_wal()  # the pages of a failed write would otherwise keep the disk full
            raise

    def try_write(self, write: Callable[[Connection], None]) -> None:
        """Run `write` in a best-effort transaction, which is dropped if the database is busy or down."""
        with (
            suppress(UnavailableError),
            translate_outages(logging.DEBUG),
            self._begin_write(is_best_effort=True) as connection,
        ):
            write(connection)

    def truncate_wal(self) -> None:
        """Erase deleted values from SQLite's files: now, or when the transactions that block it end."""
        if self.dialect is SQLITE and not self._try_erase():
            self._erasure_task.schedule()

    def schedule_erasure(self) -> None:
        """Like `truncate_wal`, in the background. It completes the erasure of a process that was killed."""
        if self.dialect is SQLITE and self.sqlite_path.exists():
            self._erasure_task.schedule()

    def wait_for_erasure(self, timeout: float) -> None:
        self._erasure_task.wait(timeout)

    def _try_erase(self) -> bool:
        """Alternate between truncating the WAL and purging a batch. Return whether nothing is left."""
        with suppress(UnavailableError), translate_outages(logging.DEBUG):
            while True:
                with self._get_engine(is_best_effort=True).connect() as connection:
                    if not sqlite_files.truncate_wal(connection):
                        return False
                    if (dataset_id := purging.find_pending_purge(connection)) is None:
                        return True
                with self._begin_write(is_best_effort=False) as connection:
                    purging.purge_batch(connection, dataset_id, sqlite_files.get_free_bytes(self.sqlite_path))
        return False

    @contextmanager
    def _begin_write(self, is_best_effort: bool) -> Iterator[Connection]:
        engine, timeout = self._get_engine(is_best_effort), engines.get_lock_timeout(is_best_effort)
        statement = self.dialect.begin_best_effort_write if is_best_effort else self.dialect.begin_write
        if not self._write_slots.acquire(timeout=timeout):
            raise exc.TimeoutError("too many writes are in progress")
        try:
            with _connect_and_execute(engine, format_statement(statement, timeout))[0] as connection:
                with (
                    sqlite_files.require_checkpoint_space(connection, self.sqlite_path)
                    if self.dialect is SQLITE
                    else nullcontext()
                ):
                    yield connection
                connection.commit()
        finally:
            self._write_slots.release()

    def _get_engine(self, is_best_effort: bool) -> Engine:
        key = os.getpid(), is_best_effort
        return self._engines.get(key) or self._engines.setdefault(key, open_engine(self.url, is_best_effort))


def _connect_and_execute(
    engine: Engine,
    statement: Executable | str,
    parameters: Mapping[str, Any] | None = None,
    can_retry: bool = True,
) -> tuple[Connection, CursorResult[*tuple[Any, ...]]]:
    """Check out a connection and execute its first statement, retrying once if the connection is stale."""
    connection = engine.connect()
    try:
        if isinstance(statement, str):
            return connection, connection.exec_driver_sql(statement)
        options = {"implicit_transaction": True}
        return connection, connection.execute(statement, parameters, execution_options=options)
    except BaseException as error:
        connection.close()
        if can_retry and isinstance(error, exc.DBAPIError) and error.connection_invalidated:
            return _connect_and_execute(engine, statement, parameters, can_retry=False)
        raise
