"""Decode a Parquet file to an Arrow stream with three column types: numbers, timestamps and text."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fitline.tables.native_numbers import EXACT_INTEGER_BOUND
from fitline.tables.readers.decoder.pandas_index import convert_periods, restore_pandas_index
from fitline.tables.readers.decoder.protocol import DecodeRequest, build_resource_error
from fitline.tables.size_limits import validate_table_size

_BATCH_ROWS = 1 << 17


def decode_parquet(body: bytes, request: DecodeRequest) -> tuple[None, memoryview]:
    # In nanoseconds, the default, an INT96 timestamp outside 1677 to 2262 wraps.
    file = pq.ParquetFile(pa.BufferReader(body), pre_buffer=False, coerce_int96_timestamp_unit="us")
    validate_table_size(file.metadata.num_rows, len(file.schema_arrow), request.limits)
    table = file.read(use_threads=False)
    validate_table_size(table.num_rows, table.num_columns, request.limits)
    if pandas_metadata := (table.schema.metadata or {}).get(b"pandas"):
        table = restore_pandas_index(convert_periods(table), json.loads(pandas_metadata))
    table = pa.Table.from_arrays(list(map(convert_column, table.columns)), table.column_names)
    text_bytes = sum(cells.nbytes for cells in table.columns if cells.type == pa.string())
    if text_bytes > request.limits.max_text_bytes:
        raise build_resource_error(request)
    # Measured first, because a buffer that grows would take up to three times the memory.
    _write_stream(table, counter := pa.MockOutputStream())
    buffer = pa.allocate_buffer(counter.size())
    _write_stream(table, pa.FixedSizeBufferWriter(buffer))
    return None, memoryview(buffer)


def _write_stream(table: pa.Table, output: pa.NativeFile) -> None:
    with pa.ipc.new_stream(output, table.schema, options=pa.ipc.IpcWriteOptions(use_threads=False)) as stream:
        stream.write_table(table, _BATCH_ROWS)


def convert_column(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Convert any Arrow column to doubles, timestamps in microseconds, or strings."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    cell_type = cells.type
    if pa.types.is_integer(cell_type) or (pa.types.is_decimal(cell_type) and cell_type.scale == 0):
        if _has_large_integers(cells):
            return cells.cast(pa.string())  # type inference keeps their digits, as it does for CSV
        return cells.cast(pa.float64())
    if cell_type == pa.float64():
        return cells
    if pa.types.is_floating(cell_type) or pa.types.is_decimal(cell_type):
        return cells.cast(pa.string()).cast(pa.float64())  # through its digits: a float32's 0.1 means 0.1
    if pa.types.is_timestamp(cell_type) or pa.types.is_date(cell_type):
        return _convert_timestamps(cells)
    if pa.types.is_duration(cell_type):
        ticks_per_day = np.timedelta64(1, "D") / np.timedelta64(1, cell_type.unit)
        return pc.divide(cells.cast(pa.int64()).cast(pa.float64(), safe=False), ticks_per_day)
    return _convert_to_text(cells)


def _has_large_integers(cells: pa.ChunkedArray) -> bool:
    return any(abs(bound or 0) >= EXACT_INTEGER_BOUND for bound in pc.min_max(cells).as_py().values())


def _convert_timestamps(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Convert to microseconds. Values that would overflow are clamped, and so remain invalid dates."""
    if not pa.types.is_timestamp(cells.type):
        cells = cells.cast(pa.timestamp("ms"))
    if cells.type.unit in ("s", "ms"):
        max_ticks = np.timedelta64(2**62, "us") // np.timedelta64(1, cells.type.unit)
        ticks = pc.min_element_wise(cells.cast(pa.int64()), max_ticks, skip_nulls=False)
        cells = pc.max_element_wise(ticks, -max_ticks, skip_nulls=False).cast(cells.type)
    return cells.cast(pa.timestamp("us"), safe=False)


def _convert_to_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        texts = cells.cast(pa.string())
        texts.validate(full=True)
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:  # lists, structs and bytes
        return pa.chunked_array(
            [[None if cell is None else str(cell) for cell in cells.to_pylist()]], pa.string()
        )
    return texts
