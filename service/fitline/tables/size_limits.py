"""Limits on the size of a table, validated before it is built."""

from msgspec import Struct
lazy import numpy as np  # the decoder imports this module

from fitline.errors import FitlineError
from fitline.limits import MIB, Limits

# Layout detection reads this many lines, so titles and the header must lie within them.
HEAD_ROWS = 120


class DecodedLimits(Struct, frozen=True):
    """Limits for formats whose byte count does not bound their size: workbooks, Parquet and JSON records."""

    max_rows: int
    max_columns: int
    max_cells: int
    max_text_bytes: int
    max_xml_bytes: int
    max_memory_bytes: int
    max_cpu_seconds: float


def get_decoded_limits(limits: Limits) -> DecodedLimits:
    """Without a key, decoding must leave most of the request's time and memory to the analysis."""
    body_bytes = limits.max_body_bytes
    is_keyless = body_bytes <= limits.max_keyless_body_bytes
    text_bytes = max(body_bytes, min((4 if is_keyless else 8) * body_bytes, 512 * MIB))
    return DecodedLimits(
        max_rows=min(limits.max_rows, body_bytes // 8) if is_keyless else limits.max_rows,
        max_columns=limits.max_columns,
        max_cells=min(limits.max_cells, body_bytes // 2 if is_keyless else body_bytes),
        max_text_bytes=text_bytes,
        max_xml_bytes=24 * body_bytes,  # a worksheet's XML is 5 to 20 times the size of its workbook
        max_memory_bytes=max(192 * MIB, 64 * MIB + 3 * text_bytes),
        max_cpu_seconds=limits.max_work_seconds * max(0.5 if is_keyless else 1, body_bytes / (32 * MIB)),
    )


def validate_table_size(row_count: int, column_count: int, limits: Limits | DecodedLimits) -> None:
    cell_limit = get_max_cells(limits) if isinstance(limits, Limits) else limits.max_cells
    if row_count > limits.max_rows:
        raise build_too_large_error(f"The data has {row_count:,} rows, and the limit is {limits.max_rows:,}.")
    if column_count > limits.max_columns:
        raise build_too_large_error(
            f"The data has {column_count:,} columns, and the limit is {limits.max_columns:,}."
        )
    if row_count * column_count > cell_limit:
        raise build_too_large_error(
            f"The data has {row_count * column_count:,} cells, and the limit is {cell_limit:,}."
        )


def validate_json_density(text: bytes) -> None:
    """Each decoded array or object takes 60 to 200 bytes. Pairs such as `[1,1],` are the densest data."""
    if len(text) > 2 * MIB and 5.9 * _count_open_brackets(text) > len(text):
        detail = "The JSON is mostly empty or nested arrays and objects. Send numbers, strings or null."
        raise FitlineError("too_large", detail)


def _count_open_brackets(text: bytes) -> int:
    """`[` and `{` differ only in bit 0x20. `bytes.count` would add a tenth to the time of decoding."""
    data = np.frombuffer(text, np.uint8)
    blocks = (data[start : start + MIB] for start in range(0, len(data), MIB))
    return sum(int(np.count_nonzero(block | 0x20 == ord("{"))) for block in blocks)


def get_max_cells(limits: Limits) -> int:
    """A CSV cell takes at least one byte, so padding short rows may not exceed one cell per byte."""
    return min(limits.max_cells, limits.max_body_bytes)


def get_max_irregular_lines(limits: Limits) -> int:
    """Ragged lines, comments and totals are parsed in Python, about 100 times slower than other rows."""
    return min(limits.max_body_bytes // 64 + HEAD_ROWS, 1_000_000)


def validate_irregular_line_count(count: int, limits: Limits) -> None:
    if count > get_max_irregular_lines(limits):
        raise build_too_large_error(
            f"Over {get_max_irregular_lines(limits):,} lines are totals, comments or of an unusual width."
        )


def build_too_large_error(reason: str) -> FitlineError:
    return FitlineError(
        "too_large", f"{reason} Send only the columns and rows that you need, or send it in parts."
    )
