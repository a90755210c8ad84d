"""Steps that the writes to a dataset share: the size limits and the next revision."""

from msgspec.structs import replace
from sqlalchemy import Connection

from fitline.errors import FitlineError
from fitline.limits import Limits
from fitline.store.datasets.formula_cache import invalidate_formulas, update_formulas
from fitline.store.datasets.records import DatasetRecord, update_record
from fitline.store.datasets.result_cache import invalidate_results
from fitline.store.metadata import get_utc_now
from fitline.tables.table import Table


def save_next_revision(
    connection: Connection, record: DatasetRecord, appended: Table | None = None
) -> DatasetRecord:
    """Save `record` as the next revision, and invalidate the dataset's caches.

    If the only change is the new rows `appended`, the cached statistics of formulas are updated instead.
    """
    record = replace(record, revision=record.revision + 1, updated_at=get_utc_now())
    update_record(connection, record)
    invalidate_results(connection, record)
    if appended is None:
        invalidate_formulas(connection, record)
    else:
        update_formulas(connection, record, appended)
    return record


def validate_dataset_size(row_count: int, column_count: int, limits: Limits) -> None:
    for count, limit, unit in (
        (row_count, limits.max_rows, "rows"),
        (row_count * column_count, limits.max_cells, "cells"),
    ):
        if count > limit:
            detail = (
                f"The dataset would hold {count:,} {unit}, and the limit is {limit:,}. "
                "Create another dataset, or trim this one with `DELETE /datasets/{id}/rows?before=ROW`."
            )
            raise FitlineError("too_large", detail)
