"""Queries of the result cache, which all workers and replicas share."""

from collections.abc import Mapping

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from fitline.store.datasets.records import SELECT_DATASET, DatasetRecord, decode_record, fetch_dataset_row
from fitline.store.datasets.tables import cached_results, datasets
from fitline.store.engines import DIALECTS
from fitline.store.metadata import get_utc_now


class CachedResult(Struct, frozen=True):
    media_type: str
    body: bytes


_columns = cached_results.c
_HAS_KEY = _columns.key == bindparam("key")
_SELECT_BODY = select(_columns.body).where(_columns.dataset_id == bindparam("dataset"), _HAS_KEY)
_SELECT_RECORD_AND_RESULT = SELECT_DATASET.add_columns(_columns.media_type, _columns.body).outerjoin_from(
    datasets, cached_results, (_columns.dataset_id == datasets.c.id) & _HAS_KEY
)
_VALUE_COLUMNS = [_columns.key, _columns.stored_at, _columns.media_type, _columns.body]
# The shared lock prevents a writer from invalidating the cache between the check and the insert.
SELECT_IF_UNCHANGED = (
    select(datasets.c.id)
    .where(datasets.c.id == bindparam("dataset"), datasets.c.revision == bindparam("revision"))
    # Revision numbers repeat after a restore.
    .where(datasets.c.updated_at == bindparam("updated_at"))
    .with_for_update(read=True)
)
_SELECT_VALUES_IF_UNCHANGED = SELECT_IF_UNCHANGED.add_columns(
    *(bindparam(f"new_{column.name}", type_=column.type) for column in _VALUE_COLUMNS)
)
_INSERT_BY_DIALECT = {
    name: dialect.insert(cached_results)
    .from_select([_columns.dataset_id, *_VALUE_COLUMNS], _SELECT_VALUES_IF_UNCHANGED)
    .on_conflict_do_nothing()
    for name, dialect in DIALECTS.items()
}
_DELETE_DATASET_RESULTS = cached_results.delete().where(_columns.dataset_id == bindparam("dataset"))
_SELECT_EVICTION_THRESHOLD = (
    select(_columns.stored_at).order_by(_columns.stored_at.desc()).offset(bindparam("max_count")).limit(1)
)
_DELETE_OLDEST_RESULTS = cached_results.delete().where(
    _columns.stored_at <= _SELECT_EVICTION_THRESHOLD.correlate(None).scalar_subquery()
)


def get_record_and_result(
    connection: Connection, workspace_id: int, dataset_id: str, key: str
) -> tuple[DatasetRecord, CachedResult | None]:
    """Fetch the dataset's record and its cached result for `key` in one query."""
    row = fetch_dataset_row(connection, _SELECT_RECORD_AND_RESULT, workspace_id, dataset_id, key=key)
    return decode_record(row), None if row[-1] is None else CachedResult(row[-2], row[-1])


def find_result(connection: Connection, record: DatasetRecord, key: str) -> bytes | None:
    body: bytes | None = connection.scalar(_SELECT_BODY, {"dataset": record.id, "key": key})
    return body


def get_revision_parameters(record: DatasetRecord) -> dict[str, object]:
    """Return the parameters of `SELECT_IF_UNCHANGED`."""
    return {"dataset": record.id, "revision": record.revision, "updated_at": record.updated_at}


def insert_results(
    connection: Connection, record: DatasetRecord, results: Mapping[str, CachedResult]
) -> None:
    """Cache `results`, which must not be empty, unless the dataset has changed since `record` was read."""
    common_values = get_revision_parameters(record) | {"new_stored_at": get_utc_now()}
    # In key order, so that concurrent inserts cannot deadlock.
    values = [
        common_values | {"new_key": key, "new_media_type": result.media_type, "new_body": result.body}
        for key, result in sorted(results.items())
    ]
    connection.execute(_INSERT_BY_DIALECT[connection.dialect.name], values)


def evict_results(connection: Connection, max_count: int) -> None:
    """Delete the oldest results of all datasets, so that at most `max_count` remain."""
    connection.execute(_DELETE_OLDEST_RESULTS, {"max_count": max_count})


def invalidate_results(connection: Connection, record: DatasetRecord) -> None:
    connection.execute(_DELETE_DATASET_RESULTS, {"dataset": record.id})
