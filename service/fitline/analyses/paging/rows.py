"""Every row of a result, held by column, and its encodings as objects, streamed JSON and tables for CSV."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fitline.notes import Note
from fitline.tables.cell_formatting import to_json_values
from fitline.tables.spooling import SpooledColumns
from fitline.tables.table import Column, ColumnSchema, Table

type Block = Sequence[NDArray[Any]]
# One item for each field of a row, in order: numbers, or a column of labels or dates.
type Fields = Sequence[NDArray[Any] | Column]


class AllRows(Struct, frozen=True):
    """The first of `columns` ascends, and is the cursor of the pages."""

    row_type: type[Struct]
    columns: SpooledColumns
    # What is the same on each page of the result. It has `rows`, as its first field, `next` and `notes`.
    summary: Any
    list_fields: Callable[[Block], Fields] = list
    # By the index of a column, the note for a page on which it has a NaN.
    null_notes: Mapping[int, Note] = {}


def build_rows[Row](row_type: type[Row], fields: Fields) -> list[Row]:
    return list(map(row_type, *map(to_nullable_list, fields), strict=True))


def stream_json(result: Struct, row_blocks: Iterable[Sequence[Struct]]) -> Iterator[bytes]:
    """Yield `result` as JSON, with the blocks inserted into its first field, which is an empty list."""
    prefix, _, suffix = msgspec.json.encode(result).partition(b"[")
    yield prefix + b"["
    for index, rows in enumerate(row_blocks):
        yield (b"," if index else b"") + msgspec.json.encode(rows)[1:-1]
    yield suffix


def build_table(row_type: type[Struct], fields: Fields) -> Table:
    """Infinite values become missing cells."""
    columns = tuple(
        Column(ColumnSchema(name, field.schema.type), field.numbers, field.texts)
        if isinstance(field, Column)
        else Column(ColumnSchema(name, "number"), np.where(np.isinf(field), np.nan, field))
        for name, field in zip(row_type.__struct_fields__, fields, strict=True)
    )
    return Table(columns, np.arange(len(columns[0].numbers)))


def to_nullable_list(values: NDArray[Any] | Column) -> list[Any]:
    """Return `values` as a list, with None for NaN and infinity."""
    if isinstance(values, Column):
        return to_json_values(values)
    if np.isfinite(values).all():
        return values.tolist()  # type: ignore[no-any-return]
    return [value if math.isfinite(value) else None for value in values.tolist()]
