"""Conform new rows to the columns, types and cell formats of a stored dataset."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from fitline.errors import FitlineError
from fitline.tables.cell_formatting import to_labels
from fitline.tables.cells import build_ambiguous_column_error, build_invalid_cell_error, find_invalid_cells
from fitline.tables.export import validate_exportable
from fitline.tables.inference.missing import mask_column
from fitline.tables.inference.stored_formats import (
    fill_shared_formats,
    merge_schemas,
    needs_reread,
    validate_notation,
)
from fitline.tables.names import find_columns
from fitline.tables.table import Column, ColumnSchema, Table


def conform_to_schema(table: Table, schemas: Sequence[ColumnSchema], is_replacement: bool = False) -> Table:
    """Return `table` with the columns of `schemas`, in that order, read by their stored formats.

    With `is_replacement` no stored value remains, so those formats only resolve ambiguous cells.
    An empty column takes the type of its first values, and the caller must store the returned schema.
    """
    validate_exportable(table)
    columns_by_name: dict[str, Column] = {}
    matches = find_columns(schemas, [column.schema.name for column in table.columns], "columns")
    for column, match in zip(table.columns, matches, strict=True):
        name = match.name
        if name in columns_by_name:
            other_name = columns_by_name[name].schema.name
            detail = f"Both `{other_name}` and `{column.schema.name}` match the column `{name}`."
            raise FitlineError("invalid_input", f"{detail} Send it once.", "columns")
        columns_by_name[name] = column
    columns = tuple(
        _conform_column(
            columns_by_name[stored.name], stored, shared, table.rows, is_replacement or stored.is_empty
        )
        if stored.name in columns_by_name
        else Column(stored, np.full(len(table.rows), np.nan))
        for stored, shared in zip(schemas, fill_shared_formats(schemas), strict=True)
    )
    return Table(columns, table.rows, table.notes)


def _conform_column(
    column: Column,
    stored: ColumnSchema,
    shared: ColumnSchema,
    rows: NDArray[np.int64],
    has_no_stored_values: bool,
) -> Column:
    """`shared` is `stored` with the other columns' conventions."""
    inferred, marks = column.schema, stored.cell_format.missing
    column_type = inferred.type if stored.is_empty else stored.type
    is_retyped = not stored.is_empty and (inferred.type != column_type or inferred.is_empty)
    if column.read_as and (is_retyped or needs_reread(inferred, shared)):
        column = column.read_as(replace(shared, type=column_type, is_empty=has_no_stored_values))
    column = mask_column(column, marks)
    new = column.schema
    if stored.is_empty:
        return Column(_replace_schema(stored, new), column.numbers, column.texts)
    has_other_type = is_retyped and "text" not in (inferred.type, column_type) and not new.required_option
    if has_other_type and (invalid_cells := find_invalid_cells(column)) is not None:
        raise build_invalid_cell_error(Column(stored, column.numbers, invalid_cells), rows)
    if new.required_option not in (None, "missing" if column_type == "text" else stored.required_option):
        raise build_ambiguous_column_error(column)
    if (new.type == "date") != (column_type == "date") and not np.isnan(column.numbers).all():
        labels = Column(stored, np.full(len(rows), np.nan), to_labels(column))
        if column_type == "text":
            return labels
        raise build_invalid_cell_error(labels, rows)
    if new.type != column_type or new.is_empty:
        return Column(stored, column.numbers, column.texts)
    if has_no_stored_values:
        return Column(_replace_schema(stored, new), column.numbers, column.texts)
    validate_notation(column, stored, rows)
    return Column(merge_schemas(stored, new), column.numbers, column.texts)


def _replace_schema(stored: ColumnSchema, new: ColumnSchema) -> ColumnSchema:
    """Return `new`, with the stored name, and the stored unit and conventions where it has none."""
    stored_format, new_format = stored.cell_format, new.cell_format
    cell_format = replace(
        new_format,
        decimal_mark=new_format.decimal_mark
        or (None if stored_format.decimal_mark == "unknown" else stored_format.decimal_mark),
        date_order=new_format.date_order or stored_format.date_order,
        time_format=new_format.time_format or stored_format.time_format,
        missing=tuple(dict.fromkeys(stored_format.missing + new_format.missing)),
    )
    return replace(new, name=stored.name, unit=new.unit or stored.unit, cell_format=cell_format)
