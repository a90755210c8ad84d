"""Estimate an analysis's CPU time before it runs, to decide whether it needs a concurrency slot."""

from typing import Any

import numpy as np

from fitline.analyses.analysis import Analysis
from fitline.analyses.inputs.data_options import DataOptions
from fitline.numerics.budget import estimate_rational_seconds
from fitline.tables.table import Table

# The size of an exact cross-product of values that have similar magnitudes.
_BASE_BITS = 256
# With more cells, finding their magnitudes is itself costly, and the rows dominate the estimate.
_MAX_SCANNED_CELLS = 100_000
# A line through fewer rows is cheap at any magnitudes.
_MIN_SCANNED_ROWS = 100
# Beyond this range of binary exponents, rows need exact arithmetic, at a measured cost per row and bit.
_ORDINARY_EXPONENT_RANGE, _ROW_BIT_SECONDS = 128, 5e-8


def estimate_seconds(
    analysis: Analysis[Any], options: DataOptions, row_count: int, table: Table | None = None
) -> float:
    """With `table`, the estimate also covers the long rationals that widely spread magnitudes cause."""
    cost, degree = analysis.cost, options.degree or 1
    term_count = degree + len(options.control_names)
    seconds = cost.fixed_seconds + row_count * term_count * cost.row_seconds
    if term_count == 1 and row_count < _MIN_SCANNED_ROWS and not cost.item_operations:
        return seconds
    exponent_range = _measure_exponent_range(table)
    seconds += row_count * max(0, exponent_range - _ORDINARY_EXPONENT_RANGE) * _ROW_BIT_SECONDS
    item_count = sum(len(value) for value in vars(options).values() if isinstance(value, tuple))
    operations = (term_count + 1) ** 2 * (term_count + item_count * cost.item_operations)
    bits = (_BASE_BITS + 2 * exponent_range) * degree * term_count
    return seconds + operations * estimate_rational_seconds(bits)


def _measure_exponent_range(table: Table | None) -> int:
    """Return the spread of the binary exponents of the table's numbers, counting that of 1."""
    if table is None or not 0 < len(table.rows) * len(table.columns) <= _MAX_SCANNED_CELLS:
        return 0
    exponents = np.frexp(np.concatenate([column.numbers for column in table.columns]))[1]
    return int(exponents.max(initial=0) - exponents.min(initial=0))
