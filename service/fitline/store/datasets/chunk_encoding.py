"""The binary format of a chunk. Later releases must read it: add encodings, but never change one.

- `numbers`: little-endian IEEE 754 doubles, one per row, NaN where the cell is not a number.
- `texts`: an Arrow IPC stream of one string column, null where the cell is not text.
- `runs`: little-endian int64 pairs, the first and last row number of each run of consecutive rows.
- `maxima`: one such double per column: its largest number, −∞ if it has none, +∞ if a cell is only text.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fitline.tables.cells import find_invalid_cells
from fitline.tables.table import Column

NUMBER_BYTES = 8
_FLOAT64, _INT64 = np.dtype("<f8"), np.dtype("<i8")
UNKNOWN_MAXIMUM = np.array(np.inf, _FLOAT64).tobytes()
_TEXT_SCHEMA = pa.schema([("text", pa.string())])


def encode_numbers(numbers: NDArray[np.float64]) -> bytes | None:
    return None if np.isnan(numbers).all() else numbers.astype(_FLOAT64, copy=False).tobytes()


def decode_numbers(encoded: bytes) -> NDArray[np.float64]:
    return np.frombuffer(encoded, _FLOAT64)


def encode_maxima(columns: Iterable[Column]) -> bytes:
    maxima = [
        np.fmax.reduce(column.numbers, initial=-np.inf) if find_invalid_cells(column) is None else np.inf
        for column in columns
    ]
    return np.array(maxima, _FLOAT64).tobytes()


def encode_texts(texts: pa.StringArray | None) -> bytes | None:
    if texts is None or texts.null_count == len(texts):
        return None
    # A slice shares the buffers of the whole array, which may contain the bytes of deleted rows.
    copy = texts.take(np.arange(len(texts)))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, _TEXT_SCHEMA) as writer:
        writer.write_batch(pa.record_batch([copy], schema=_TEXT_SCHEMA))
    return bytes(sink.getvalue())


def decode_texts(encoded: bytes) -> pa.StringArray:
    return pa.ipc.open_stream(encoded).read_next_batch().column(0)


def encode_rows(rows: NDArray[np.int64]) -> bytes:
    if rows[-1] - rows[0] == len(rows) - 1:
        return rows[[0, -1]].astype(_INT64).tobytes()
    gaps = np.diff(rows) > 1
    runs = np.column_stack([rows[np.append(True, gaps)], rows[np.append(gaps, True)]])
    return runs.astype(_INT64).tobytes()


def decode_rows(encoded: bytes) -> NDArray[np.int64]:
    """Decode the `runs` of one chunk, or the concatenated `runs` of several."""
    starts, ends = np.frombuffer(encoded, _INT64).reshape(-1, 2).T
    lengths = ends - starts + 1
    if len(starts) and ends[-1] - starts[0] + 1 == lengths.sum():
        return np.arange(starts[0], ends[-1] + 1)
    rows = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    rows += np.arange(len(rows))
    return rows
