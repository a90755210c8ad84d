"""Translates the errors of a database that is down, locked or full into the error `unavailable`."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc
lazy import psycopg

from fitline.errors import UnavailableError
from fitline.store.sqlite_files import DiskFullError

_logger = logging.getLogger("fitline")


@contextmanager
def translate_outages(log_level: int = logging.WARNING) -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError, DiskFullError) as error:
        cause: BaseException | None = error
        if isinstance(error, exc.DBAPIError):
            cause = error.orig
            if not (error.connection_invalidated or _is_outage(cause)):
                raise
        _logger.log(log_level, "database unavailable: %s", str(cause).partition("\n")[0])
        detail = (
            "The database is down, busy or full. Retry after `Retry-After` seconds; a write that has an "
            "`Idempotency-Key` is always safe to retry."
        )
        raise UnavailableError(detail) from cause


def _is_outage(driver_error: BaseException | None) -> bool:
    """Distinguish an outage from an invalid query."""
    if isinstance(driver_error, sqlite3.Error):
        primary_code = getattr(driver_error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        return isinstance(driver_error, sqlite3.OperationalError) and primary_code != sqlite3.SQLITE_ERROR
    # During a failover, a standby rejects writes.
    return isinstance(driver_error, psycopg.OperationalError | psycopg.errors.ReadOnlySqlTransaction)
