"""Queries of the cache of formulas' statistics. An append updates it, and any other write clears it.

An entry holds levels and extreme values, so none may outlive an edit or a deletion.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select, tuple_

from fitline.numerics.budget import Budget
from fitline.store.datasets.formula_statistics import add_rows
from fitline.store.datasets.records import DatasetRecord
from fitline.store.datasets.result_cache import SELECT_IF_UNCHANGED, get_revision_parameters
from fitline.store.datasets.tables import cached_formulas
from fitline.store.engines import build_insert
from fitline.store.metadata import get_utc_now
from fitline.tables.table import Table

MAX_DATASET_ENTRIES, MAX_DATASET_BYTES = 8, 4 << 20
MAX_TOTAL_ENTRIES, MAX_TOTAL_BYTES = 2_000, 256 << 20
# The estimated time that one append spends on all entries. Those that do not fit are dropped.
MAX_APPEND_SECONDS = 0.5
# An entry that no fit has used for this many appends is dropped, so that it stops slowing them.
MAX_UNUSED_APPENDS = 1_000
# A fit records its use of an entry only after this many appends, so that most refits write nothing.
_USE_RECORDING_INTERVAL = 50

_columns = cached_formulas.c
_IN_DATASET = _columns.dataset_id == bindparam("dataset")
_IS_ENTRY = _IN_DATASET & (_columns.key == bindparam("entry"))
_SELECT_ENTRY = select(_columns.body).where(_IS_ENTRY, _columns.revision == bindparam("current"))
_SELECT_DATASET_ENTRIES = (
    select(*_columns["key", "revision", "used_revision", "body"])
    .where(_IN_DATASET)
    .order_by(_columns.used_at.desc())
)
_SELECT_SIZES = select(*_columns["dataset_id", "key", "byte_count"]).order_by(_columns.used_at.desc())
_SELECT_TOTALS = select(func.count(), func.sum(_columns.byte_count))
_UPDATE_ENTRY, _DELETE_ENTRY = (
    cached_formulas.update().where(_IS_ENTRY),
    cached_formulas.delete().where(_IS_ENTRY),
)
_UPDATE_ENTRY_IF_DUE = _UPDATE_ENTRY.where(_columns.used_revision <= bindparam("threshold"))
_DELETE_DATASET_ENTRIES = cached_formulas.delete().where(_IN_DATASET)


def find_formula(connection: Connection, record: DatasetRecord, key: str) -> bytes | None:
    body: bytes | None = connection.scalar(
        _SELECT_ENTRY, {"dataset": record.id, "entry": key, "current": record.revision}
    )
    return body


def insert_formula(connection: Connection, record: DatasetRecord, key: str, body: bytes) -> None:
    """Store an entry unless the dataset has changed since `record`, and evict the least recently used."""
    if len(body) > MAX_DATASET_BYTES or not connection.scalar(
        SELECT_IF_UNCHANGED, get_revision_parameters(record)
    ):
        return
    values = _build_body_values(record, body) | _build_use_values(record)
    insert = build_insert(connection, cached_formulas).values(dataset_id=record.id, key=key, **values)
    connection.execute(insert.on_conflict_do_update(index_elements=["dataset_id", "key"], set_=values))
    sizes = connection.execute(_SELECT_SIZES.where(_IN_DATASET), {"dataset": record.id}).all()
    _evict_excess(connection, sizes, MAX_DATASET_ENTRIES, MAX_DATASET_BYTES)
    entry_count, byte_count = connection.execute(_SELECT_TOTALS).one()
    if entry_count > MAX_TOTAL_ENTRIES or byte_count > MAX_TOTAL_BYTES:
        _evict_excess(connection, connection.execute(_SELECT_SIZES).all(), MAX_TOTAL_ENTRIES, MAX_TOTAL_BYTES)


def record_formula_use(connection: Connection, record: DatasetRecord, key: str) -> None:
    entry = {"dataset": record.id, "entry": key, "threshold": record.revision - _USE_RECORDING_INTERVAL}
    connection.execute(_UPDATE_ENTRY_IF_DUE, entry | _build_use_values(record))


def update_formulas(connection: Connection, record: DatasetRecord, appended: Table) -> None:
    """`record` is the revision that adds the rows of `appended`. Recently used entries come first."""
    budget, free_bytes = Budget(MAX_APPEND_SECONDS), MAX_DATASET_BYTES
    for key, revision, used_revision, old_body in connection.execute(
        _SELECT_DATASET_ENTRIES, {"dataset": record.id}
    ).all():
        is_current = revision == record.revision - 1 and record.revision - used_revision <= MAX_UNUSED_APPENDS
        body = add_rows(old_body, key, appended, budget) if is_current else None
        entry = {"dataset": record.id, "entry": key}
        if body and len(body) <= free_bytes:
            free_bytes -= len(body)
            connection.execute(_UPDATE_ENTRY, entry | _build_body_values(record, body))
        else:
            connection.execute(_DELETE_ENTRY, entry)


def invalidate_formulas(connection: Connection, record: DatasetRecord) -> None:
    connection.execute(_DELETE_DATASET_ENTRIES, {"dataset": record.id})


def _build_body_values(record: DatasetRecord, body: bytes) -> dict[str, Any]:
    return {"revision": record.revision, "byte_count": len(body), "body": body}


def _build_use_values(record: DatasetRecord) -> dict[str, Any]:
    return {"used_revision": record.revision, "used_at": get_utc_now()}


def _evict_excess(
    connection: Connection, sizes: Sequence[Row[str, str, int]], max_count: int, max_bytes: int
) -> None:
    """`sizes` lists the most recently used entries first."""
    fitting_count = sum(total <= max_bytes for total in accumulate(row.byte_count for row in sizes))
    if excess := [row[:2] for row in sizes[min(fitting_count, max_count) :]]:
        # An entry that an append has locked is skipped, since waiting for it could deadlock that append.
        primary_key = tuple_(_columns.dataset_id, _columns.key)
        unlocked = (
            select(*primary_key.clauses).where(primary_key.in_(excess)).with_for_update(skip_locked=True)
        )
        connection.execute(cached_formulas.delete().where(primary_key.in_(unlocked.correlate(None))))
