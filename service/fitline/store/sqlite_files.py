"""Disk space for SQLite's database file and write-ahead log (WAL)."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection

# Disk space that a growing database leaves free, so that a deletion can still write to the WAL.
RESERVED_BYTES = 2 << 20


def truncate_wal(connection: Connection) -> bool:
    """Checkpoint the WAL and truncate it. Return False if another transaction prevents that."""
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy


@contextmanager
def require_checkpoint_space(connection: Connection, path: Path) -> Iterator[None]:
    """Reject a transaction that adds more pages to the database file than the free disk space allows.

    Its commit could succeed, but no checkpoint could, so the WAL would fill the disk permanently.
    """
    initial_page_count = _read_pragma(connection, "page_count")
    yield
    page_count = _read_pragma(connection, "page_count")
    if page_count > initial_page_count:
        growth = page_count * _read_pragma(connection, "page_size") - path.stat().st_size
        if get_free_bytes(path) < growth + RESERVED_BYTES:
            raise DiskFullError(f"the write needs {growth + RESERVED_BYTES:,} more bytes of free disk")


class DiskFullError(Exception):
    """A write was rolled back because it would have left too little free disk."""


def _read_pragma(connection: Connection, name: str) -> int:
    # Through the driver, since this runs in every write and SQLAlchemy's overhead exceeds its cost.
    return int(connection.connection.execute(f"PRAGMA {name}").fetchone()[0])


def get_free_bytes(path: Path) -> int:
    return shutil.disk_usage(path).free
