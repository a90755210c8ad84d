"""An exercise pins the dataset that it is built on. A pinned dataset cannot be changed or deleted."""

from msgspec.structs import replace
from sqlalchemy import Connection

from fitline.errors import FitlineError
from fitline.store.datasets.records import DatasetRecord, lock_record, update_record


def update_pin_count(connection: Connection, workspace_id: int, dataset_id: str, delta: int) -> DatasetRecord:
    record = lock_record(connection, workspace_id, dataset_id)
    record = replace(record, pin_count=record.pin_count + delta)
    update_record(connection, record)
    return record


def validate_not_pinned(record: DatasetRecord) -> None:
    if record.pin_count:
        detail = (
            "An exercise is built on this dataset, so it cannot be changed or deleted. "
            "Delete the exercise first; `GET /exercises` lists them."
        )
        raise FitlineError("conflict", detail)
