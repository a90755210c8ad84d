"""A data file in the exercise form.

The form carries the file's numeric columns between requests. Only the two that the instructor selects are
stored, so the rest of a file, such as a gradebook's names, never reaches the database.
"""

import random
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct
from werkzeug.datastructures import FileStorage

from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.inputs.table_input import TableInput
from fitline.api.schemas.base import load_options
from fitline.api.schemas.data import ReaderOptions, ReaderSchema
from fitline.errors import FitlineError
from fitline.formatting import format_names
from fitline.limits import Limits
from fitline.numerics.budget import Budget
from fitline.services.exercise_plans import MAX_POOL_ROWS, build_row_pool
from fitline.services.options import ExerciseOptions
from fitline.tables.cells import parse_numbers
from fitline.tables.readers.dispatch import read_file
from fitline.tables.table import Column, ColumnSchema, Roles, Table
from fitline.teaching.exercises.plan import RowPool

MAX_UPLOAD_COLUMNS = 50

_MAX_NAME_LENGTH = 80


class UploadedColumn(Struct, frozen=True):
    name: str
    unit: str | None
    values: Annotated[list[float | None], Meta(max_length=MAX_POOL_ROWS)]


class UploadedData(Struct, frozen=True):
    filename: str
    columns: Annotated[list[UploadedColumn], Meta(min_length=2, max_length=MAX_UPLOAD_COLUMNS)]

    def __post_init__(self) -> None:
        if len({len(column.values) for column in self.columns}) != 1:
            raise ValueError("The columns differ in length.")

    @staticmethod
    def from_form(form: dict[str, str]) -> UploadedData | None:
        try:
            return msgspec.json.decode(form["upload"], type=UploadedData) if form.get("upload") else None
        except msgspec.DecodeError:
            raise FitlineError("invalid_input", "The data was damaged. Upload it again.", "file") from None

    @property
    def column_choices(self) -> list[tuple[int, str]]:
        return [(index, column.name) for index, column in enumerate(self.columns)]

    def to_form_fields(self) -> dict[str, str]:
        """The fields that a new upload sets. The instructor must confirm `share_rows` for each file."""
        blank_fields = dict.fromkeys(("x_name", "x_unit", "y_name", "y_unit", "share_rows"), "")
        return blank_fields | {"upload": msgspec.json.encode(self).decode(), "x": "0", "y": "1"}

    def build_pool(self, form: dict[str, str], options: ExerciseOptions, limits: Limits) -> RowPool:
        x, y = self._select_column(form, "x"), self._select_column(form, "y")
        if form["x"] == form["y"] or x.schema.name == y.schema.name:
            raise FitlineError(
                "invalid_input", "x and y must be different columns, with different names.", "y"
            )
        source = DataSource.from_table(Table((x, y), np.arange(1, len(x.numbers) + 1)), Roles())
        data_options = DataOptions(
            x=x.schema.name, y=y.schema.name, missing=_load_reader_options(form).missing
        )
        context = AnalysisContext(limits, Budget(limits.max_work_seconds))
        return build_row_pool(options, TableInput(source, data_options, context))

    def _select_column(self, form: dict[str, str], axis: str) -> Column:
        column = {str(index): column for index, column in enumerate(self.columns)}.get(form.get(axis, ""))
        if column is None:
            raise FitlineError("invalid_input", "Select a column.", axis)
        name, unit = form.get(f"{axis}_name") or column.name, form.get(f"{axis}_unit") or column.unit
        return Column(ColumnSchema(name, "number", unit), np.array(column.values, dtype=np.float64))


def read_uploaded_file(
    file: FileStorage, form: dict[str, str], limits: Limits
) -> tuple[UploadedData, list[str]]:
    """Return the numeric columns of at most MAX_POOL_ROWS rows, and notes on how the file was read."""
    options = _load_reader_options(form)
    if not (content := file.stream.read()).strip():
        raise _build_file_error("The file is empty.")
    try:
        table = read_file(content, options.to_file_options(()), limits)
    except FitlineError as error:
        raise _build_file_error(error.detail) from None
    row_count, notes = len(table.rows), [note.message for note in table.notes]
    indices = sorted(random.sample(range(row_count), min(row_count, MAX_POOL_ROWS)))
    columns, text_names = [], []
    for column in table.columns:
        schema = column.schema
        if schema.type != "number" or schema.is_empty:
            text_names.append(schema.name)
            continue
        try:
            numbers = parse_numbers(column, table.rows, options.conventions)[indices]
        except FitlineError as error:
            notes.append(f"`{schema.name}` cannot be used. {error.detail}")
            continue
        values = [None if np.isnan(number) else number for number in numbers.tolist()]
        columns.append(UploadedColumn(schema.name[:_MAX_NAME_LENGTH], schema.unit, values))
    if text_names:
        notes.append(f"Left out, because they do not hold numbers: {format_names(text_names)}.")
    if not 2 <= len(columns) <= MAX_UPLOAD_COLUMNS:
        detail = (
            f"The file must have from 2 to {MAX_UPLOAD_COLUMNS} columns of numbers; it has {len(columns)}."
        )
        raise _build_file_error(" ".join([detail, *notes]))
    if row_count > MAX_POOL_ROWS:
        notes.append(f"The exercise uses a random sample of {MAX_POOL_ROWS:,} of the {row_count:,} rows.")
    return UploadedData((file.filename or "")[:_MAX_NAME_LENGTH], columns), notes


def _load_reader_options(form: dict[str, str]) -> ReaderOptions:
    params = {name: form.get(name) for name in ("decimal_mark", "sheet")}
    markers = form.get("missing", "").split()
    return load_options(
        ReaderSchema, {name: value for name, value in (params | {"missing": markers}).items() if value}
    )


def _build_file_error(detail: str) -> FitlineError:
    return FitlineError("invalid_input", detail, "file")
