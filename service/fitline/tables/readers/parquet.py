"""Read a Parquet file as a table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitline.limits import Limits
from fitline.tables.inference.column_types import create_column
from fitline.tables.inference.dates import match_out_of_range
from fitline.tables.names import make_names_unique
from fitline.tables.readers.decoder_pool import decode_file
from fitline.tables.readers.mixed_columns import build_mixed_table
from fitline.tables.string_arrays import NULL_STRING
from fitline.tables.table import Column, ColumnType, Conventions, Table


def is_parquet(body: bytes) -> bool:
    """A text file may start with `PAR1` too, but has no NUL bytes."""
    return body.startswith(b"PAR1") and (body.endswith(b"PAR1") or b"\0" in body[:1000])


def read_parquet(body: bytes, conventions: Conventions, limits: Limits) -> Table:
    _, stream = decode_file(body, "Parquet file", limits)
    return build_parquet_table(pa.ipc.open_stream(pa.py_buffer(stream)).read_all(), conventions)


def normalize_column_names(names: list[str]) -> list[str]:
    return make_names_unique([name.strip() for name in names])


def build_parquet_table(table: pa.Table, conventions: Conventions) -> Table:
    """Each column of `table` is a result of the decoder's `convert_column`."""
    names = normalize_column_names(table.column_names)
    columns = {
        name: cells if cells.type == pa.string() else _build_column(name, cells)
        for name, cells in zip(names, table.columns, strict=True)
    }
    return build_mixed_table(columns, len(table), conventions, "Parquet")


def _build_column(name: str, cells: pa.ChunkedArray) -> Column:
    """Build a column from doubles or timestamps. Infinities and years outside 1 to 9999 are invalid cells."""
    column_type: ColumnType = "number" if cells.type == pa.float64() else "date"
    if column_type == "date":
        cells = cells.cast(pa.int64()).cast(pa.float64(), safe=False)
    numbers = cells.to_numpy()
    is_invalid = np.isinf(numbers) if column_type == "number" else match_out_of_range(numbers)
    if not is_invalid.any():
        return create_column(name, column_type, numbers)
    texts = pc.if_else(is_invalid, cells.cast(pa.string()), NULL_STRING).combine_chunks()
    return create_column(name, column_type, np.where(is_invalid, np.nan, numbers), texts)
