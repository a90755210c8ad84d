"""Missing-value marks: those that the caller lists, and those that need the caller's decision."""

import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace
from numpy.typing import NDArray

from fitline.errors import FitlineError
from fitline.tables.inference.date_formats import ISO_DATE
from fitline.tables.inference.dates import parse_timestamp
from fitline.tables.string_arrays import NULL_STRING, build_string_array, drop_if_all_null, trim_cells
from fitline.tables.table import AS_WRITTEN, Column, ColumnType, Conventions

# What programs write for null. In a text column each could also be a label, such as Namibia's `NA`.
NULL_MARKS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "\\N")
_NULL_MARK_SET = build_string_array(NULL_MARKS)

_NUMERIC_MARK = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")


def match_null_marks(texts: pa.StringArray) -> pa.BooleanArray:
    return pc.is_in(texts, _NULL_MARK_SET)


def find_null_marks(texts: pa.StringArray) -> set[str]:
    """Return the NULL_MARKS that occur in `texts`."""
    is_mark = match_null_marks(texts)
    return set(texts.filter(is_mark).unique().to_pylist()) if is_mark.true_count else set()


def resolves_null_marks(marks: Collection[str]) -> bool:
    """Whether `marks` decide what NULL_MARKS mean in a text column."""
    return any(mark == AS_WRITTEN or mark in NULL_MARKS for mark in marks)


def mask_marks(cells: pa.ChunkedArray, marks: Collection[str]) -> pa.ChunkedArray:
    """Replace each cell that equals one of `marks` with null."""
    if not any(marks):
        return cells
    return pa.chunked_array((_mask_texts(chunk, marks) for chunk in cells.chunks), pa.string())


def mask_column(column: Column, marks: Collection[str]) -> Column:
    """Make each cell that equals one of `marks` missing. Numbers match by value, so -999 matches -999.0."""
    if not any(marks):
        return column
    numbers: NDArray[np.float64] = column.numbers
    texts = None if column.texts is None else _mask_texts(column.texts, marks)
    for value in parse_marks(marks, column.schema.type):
        if (is_mark := numbers == value).any():
            numbers = np.where(is_mark, np.nan, numbers)
            texts = None if texts is None else pc.if_else(is_mark, NULL_STRING, texts)
    return replace(column, numbers=numbers, texts=drop_if_all_null(texts))


def parse_marks(marks: Collection[str], column_type: ColumnType) -> list[float]:
    """Return the values that `marks` denote in a column of type `column_type`."""
    if column_type != "date":
        return [float(mark.replace(",", ".")) for mark in marks if _NUMERIC_MARK.fullmatch(mark)]
    timestamps = []
    for mark in filter(ISO_DATE.match, marks):
        with suppress(FitlineError):  # `0000-00-00` is a valid mark but an invalid date
            timestamps.append(parse_timestamp(mark, Conventions(), "missing"))
    return timestamps


def _mask_texts(texts: pa.StringArray, marks: Collection[str]) -> pa.StringArray:
    return pc.if_else(
        pc.is_in(trim_cells(texts), build_string_array(list(filter(None, marks)))), NULL_STRING, texts
    )
