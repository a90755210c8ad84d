"""Large deletions that need little free disk.

SQLite's `secure_delete` writes each freed page to the write-ahead log (WAL), so a transaction needs as much
free disk as it deletes. A large deletion therefore only makes its rows unreachable, and `truncate_wal`
then purges them in batches, with a checkpoint between batches. PostgreSQL deletes them immediately.
"""

from collections.abc import Sequence
from itertools import accumulate

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    Table,
    bindparam,
    exists,
    func,
    literal_column,
    select,
)

from fitline.store.datasets.tables import (
    TOMBSTONE_REVISION,
    cached_formulas,
    cached_results,
    cells,
    chunks,
    datasets,
    pending_purges,
)
from fitline.store.engines import build_insert

_MAX_BATCH_BYTES = 16 << 20
_MAX_BATCH_ROWS = 1_000
# An estimate of a row's share of the B-tree pages that its deletion rewrites.
_ROW_OVERHEAD_BYTES = 16 << 10
_ROW_ID = literal_column("rowid", Integer)


def discard_dataset(connection: Connection, dataset_id: str) -> None:
    if connection.dialect.name == "sqlite":
        tombstone = datasets.update().values(revision=TOMBSTONE_REVISION, name=None, outline="", sums=None)
        connection.execute(tombstone.filter_by(id=dataset_id))
        _enqueue_purge(connection, dataset_id)
    else:
        connection.execute(datasets.delete().filter_by(id=dataset_id))


def discard_chunks(connection: Connection, dataset_id: str, first_rows: Sequence[int]) -> None:
    """Delete the chunks that start at `first_rows`.

    Their cells may remain until they are purged. To reuse their row numbers, call `delete_all_chunks`.
    """
    is_sqlite = connection.dialect.name == "sqlite"
    for table in (chunks,) if is_sqlite else (chunks, cells):
        statement = table.delete().filter_by(dataset_id=dataset_id, first_row=bindparam("first"))
        connection.execute(statement, [{"first": first_row} for first_row in first_rows])
    if is_sqlite:
        _enqueue_purge(connection, dataset_id)


def delete_all_chunks(connection: Connection, dataset_id: str) -> None:
    for table in (cells, chunks):
        connection.execute(table.delete().filter_by(dataset_id=dataset_id))


def find_pending_purge(connection: Connection) -> str | None:
    dataset_id: str | None = connection.scalar(select(pending_purges.c.dataset_id).limit(1))
    return dataset_id


def purge_batch(connection: Connection, dataset_id: str, free_bytes: int) -> None:
    """Delete some unreachable rows of the dataset. If none remain, remove it from the queue."""
    max_bytes = min(_MAX_BATCH_BYTES, free_bytes // 4)
    if connection.scalar(select(datasets.c.revision).filter_by(id=dataset_id)) == TOMBSTONE_REVISION:
        tables = (cached_formulas, cached_results, cells, chunks)
        if not any(_delete_batch(connection, table, dataset_id, max_bytes) for table in tables):
            connection.execute(datasets.delete().filter_by(id=dataset_id))
        return
    has_chunk = exists().where(chunks.c.dataset_id == dataset_id, chunks.c.first_row == cells.c.first_row)
    if not _delete_batch(connection, cells, dataset_id, max_bytes, ~has_chunk):
        connection.execute(pending_purges.delete().filter_by(dataset_id=dataset_id))


def _enqueue_purge(connection: Connection, dataset_id: str) -> None:
    connection.execute(
        build_insert(connection, pending_purges).values(dataset_id=dataset_id).on_conflict_do_nothing()
    )


def _delete_batch(
    connection: Connection, table: Table, dataset_id: str, max_bytes: int, *conditions: ColumnElement[bool]
) -> bool:
    """Return whether any row was deleted."""
    blob_sizes = [
        func.coalesce(func.length(column), 0) for column in table.c if isinstance(column.type, LargeBinary)
    ]
    query = select(_ROW_ID, *blob_sizes).where(table.c.dataset_id == dataset_id, *conditions)
    rows = connection.execute(query.limit(_MAX_BATCH_ROWS)).all()
    totals = accumulate(sum(row[1:]) + _ROW_OVERHEAD_BYTES for row in rows)
    row_count = max(1, sum(total <= max_bytes for total in totals))
    connection.execute(table.delete().where(_ROW_ID.in_([row[0] for row in rows[:row_count]])))
    return bool(rows)
