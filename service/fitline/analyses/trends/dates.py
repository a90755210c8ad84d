"""Convert a crossing from days to a date."""

import numpy as np

from fitline.notes import Note
from fitline.numerics.decimals import FloatArray
from fitline.tables.inference.dates import MICROSECONDS_PER_DAY

DATE_OUT_OF_RANGE = Note(
    "date_out_of_range", "A crossing lies outside the years 1 to 9999, so its date is null."
)

_START, _END = np.array(["0001-01-01", "10000-01-01"], "datetime64[us]").astype(np.float64)


def convert_to_timestamps(days: FloatArray, origin: float) -> FloatArray:
    """Return microseconds since 1970, or NaN for a year that ISO 8601 does not write in four digits."""
    with np.errstate(over="ignore"):
        timestamps = origin + np.rint(days * MICROSECONDS_PER_DAY)
    return np.where((timestamps >= _START) & (timestamps < _END), timestamps, np.nan)
