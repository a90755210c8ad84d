"""Concatenate tables, and select their rows."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fitline.tables.string_arrays import drop_if_all_null
from fitline.tables.table import Column, Table

# A mask, indexes or a slice.
type Selection = NDArray[np.bool_] | NDArray[np.int64] | slice


def concatenate_tables(tables: Iterable[Table]) -> Table:
    """Concatenate one or more tables with the same columns. The result has the last table's schemas."""
    parts = list(tables)
    if len(parts) == 1:
        return parts[0]
    columns = tuple(map(_concatenate_columns, zip(*(part.columns for part in parts), strict=True)))
    notes = tuple(dict.fromkeys(note for part in parts for note in part.notes))
    return Table(columns, np.concatenate([part.rows for part in parts]), notes)


def _concatenate_columns(parts: Sequence[Column]) -> Column:
    texts = None
    if any(part.texts is not None for part in parts):
        texts = pa.concat_arrays(
            [pa.nulls(len(part.numbers), pa.string()) if part.texts is None else part.texts for part in parts]
        )
    return Column(parts[-1].schema, np.concatenate([part.numbers for part in parts]), texts)


def get_column(table: Table, name: str) -> Column:
    return next(column for column in table.columns if column.schema.name == name)


def take_columns(table: Table, names: Collection[str]) -> Table:
    """Select columns by their exact names. They keep the table's order."""
    selected = set(names)
    return Table(tuple(column for column in table.columns if column.schema.name in selected), table.rows)


def take_cells(column: Column, selection: Selection) -> Column:
    texts = column.texts
    if texts is not None:
        if isinstance(selection, slice):
            texts = texts[selection]
        else:
            texts = texts.filter(selection) if selection.dtype == bool else texts.take(selection)
    return Column(column.schema, column.numbers[selection], drop_if_all_null(texts))


def take_rows(table: Table, selection: Selection) -> Table:
    """The selected rows keep their row numbers."""
    columns = [take_cells(column, selection) for column in table.columns]
    return Table(tuple(columns), table.rows[selection], table.notes)
