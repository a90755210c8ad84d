"""Creating, updating and deleting whole datasets, inside the caller's transaction."""

from msgspec import UNSET
from msgspec.structs import replace
from sqlalchemy import Connection

from fitline.limits import Limits
from fitline.numerics.budget import Budget
from fitline.store.datasets.chunks import ChunkRepository
from fitline.store.datasets.dataset_schema import (
    DatasetChanges,
    apply_changes,
    apply_table_conventions,
    derive_origins,
    remove_origins,
)
from fitline.store.datasets.purging import discard_dataset
from fitline.store.datasets.records import DatasetRecord, DatasetSchema, insert_record
from fitline.store.datasets.revisions import save_next_revision, validate_dataset_size
from fitline.store.datasets.row_reads import read_columns
from fitline.store.datasets.statistics import EMPTY_STATISTICS, StoredStatistics, list_role_columns
from fitline.store.idempotency import delete_stored_responses
from fitline.store.ids import generate_id
from fitline.store.metadata import get_utc_now
from fitline.tables.inference.missing import parse_marks
from fitline.tables.inference.stored_formats import record_conventions, record_fractions
from fitline.tables.table import Conventions, Table


def build_record(
    workspace_id: int, name: str | None, schema: DatasetSchema, table: Table, limits: Limits
) -> DatasetRecord:
    """Build the record of a new dataset. The rows of `table` are numbered from 1, and match `schema`."""
    row_count, timestamp = len(table.rows), get_utc_now()
    validate_dataset_size(row_count, len(table.columns), limits)
    statistics = None
    if list_role_columns(schema.roles):
        statistics = StoredStatistics.from_table(table, schema.roles, Budget(limits.max_work_seconds))
    return DatasetRecord(
        id=generate_id(),
        workspace_id=workspace_id,
        name=name,
        revision=1,
        row_count=row_count,
        next_row=row_count + 1,
        pin_count=0,
        created_at=timestamp,
        updated_at=timestamp,
        schema=schema,
        statistics=statistics,
    )


def insert_dataset(connection: Connection, record: DatasetRecord, table: Table) -> None:
    insert_record(connection, record)
    ChunkRepository(connection, record).insert_table(table)


def update_dataset(
    connection: Connection, record: DatasetRecord, changes: DatasetChanges, limits: Limits
) -> DatasetRecord:
    """Apply `changes` to the locked `record`, and save the next revision."""
    reparsed = _apply_conventions(connection, record, changes.conventions)
    name = record.name if changes.name is UNSET else changes.name
    updated = replace(reparsed, name=name, schema=apply_changes(reparsed.schema, changes))
    updated = _derive_missing_origins(connection, updated)
    if reparsed is not record or updated.schema.roles != record.schema.roles:
        updated = replace(updated, statistics=_rebuild_statistics(connection, updated, limits))
    return save_next_revision(connection, updated)


def delete_dataset(connection: Connection, record: DatasetRecord) -> None:
    discard_dataset(connection, record.id)
    delete_stored_responses(connection, record.id)


def _apply_conventions(
    connection: Connection, record: DatasetRecord, conventions: Conventions
) -> DatasetRecord:
    """Reparse the stored cells with `conventions`. Return `record` itself if they change nothing."""
    schema, repository = record.schema, ChunkRepository(connection, record)
    column_schemas = [record_conventions(column, conventions) for column in schema.column_schemas]
    if column_schemas == schema.column_schemas and not any(conventions.missing):
        return record
    resolves_ambiguity = any(
        old.required_option != new.required_option
        for old, new in zip(schema.column_schemas, column_schemas, strict=True)
    )
    if resolves_ambiguity or any(conventions.missing):
        for chunk in repository.list_chunks():
            table = apply_table_conventions(repository.read_table([chunk]), conventions)
            repository.delete_chunks([chunk])
            repository.insert_table(table)
            column_schemas = [
                record_fractions(replace(column, schema=column_schema))
                for column, column_schema in zip(table.columns, column_schemas, strict=True)
            ]
    missing_dates = parse_marks(conventions.missing, "date")
    schema = remove_origins(schema, [name for name, date in schema.origins.items() if date in missing_dates])
    return replace(record, schema=replace(schema, column_schemas=column_schemas))


def _derive_missing_origins(connection: Connection, record: DatasetRecord) -> DatasetRecord:
    schema = record.schema
    names = [
        column.name
        for column in schema.column_schemas
        if column.type == "date" and not column.required_option and column.name not in schema.origins
    ]
    if not names:
        return record
    return replace(record, schema=derive_origins(schema, read_columns(connection, record, names)))


def _rebuild_statistics(
    connection: Connection, record: DatasetRecord, limits: Limits
) -> StoredStatistics | None:
    """Compute the statistics of the record's roles, and update each chunk's ranges in the same pass."""
    roles, repository = record.schema.roles, ChunkRepository(connection, record)
    names, statistics, budget = list_role_columns(roles), EMPTY_STATISTICS, Budget(limits.max_work_seconds)
    for chunk in repository.list_chunks():
        table = repository.read_table([chunk], names)
        repository.update_ranges(table)
        if names:
            statistics += StoredStatistics.from_table(table, roles, budget)
    return statistics if names else None
