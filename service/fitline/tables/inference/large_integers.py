"""Integers that a double cannot hold, such as 19-digit ids. A column keeps their digits as text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from fitline.tables.native_numbers import EXACT_INTEGER_BOUND
from fitline.tables.string_arrays import NULL_STRING, trim_cells
from fitline.tables.table import Column


def keep_large_integers(column: Column, cells: pa.ChunkedArray) -> Column:
    """Add the digits of each large integer to `texts`. Its nearest double stays in `numbers`, for fits."""
    numbers = column.numbers
    if not len(numbers) or not max(np.fmax.reduce(numbers), -np.fmin.reduce(numbers)) >= EXACT_INTEGER_BOUND:
        return column
    texts = trim_cells(cells.combine_chunks())
    is_large = pc.and_(pc.match_substring_regex(texts, r"^[-+]?[0-9]+$"), abs(numbers) >= EXACT_INTEGER_BOUND)
    if not is_large.true_count:
        return column
    digits = pc.if_else(is_large, texts, NULL_STRING)
    return replace(column, texts=digits if column.texts is None else pc.coalesce(column.texts, digits))
