"""Theil–Sen lines of many series. Short ones are fitted together from all pairs, with error bounds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fitline.formula.model_frame import ModelFrame
from fitline.numerics.budget import Budget, Computation
from fitline.numerics.decimals import FloatArray
from fitline.numerics.double_double import DoubleDouble, from_rational, to_double_double
from fitline.numerics.rational import Rational, Rounder, to_float, to_rational
from fitline.numerics.scaling import convert_to_small_integers
from fitline.numerics.segment_sums import Segments
from fitline.regression.theil_sen.estimator import fit_theil_sen
from fitline.regression.trends.lines import FIRST_POINT, SLOPE, LineQuery, Lines

# Up to this length, listing every pair is faster than selection.
_MAX_SHORT_LENGTH = 400
_BLOCK_PAIRS = 1 << 15
# Covers the roundings of a slope, or of a residual, from double-doubles.
_ROUNDING_ERROR = 2.0**-50
# A crossing is a ratio of two values, and must be within 1e-11.
_TOLERANCE = 4e-12
# Between these magnitudes, no slope or product overflows or underflows.
_MIN_MAGNITUDE, _MAX_MAGNITUDE = 2.0**-200, 2.0**200
# Measured costs.
_PAIR_SECONDS, _ROW_SECONDS = 3e-8, 8e-7


def fit_theil_sen_segments(frame: ModelFrame, segments: Segments, query: LineQuery, budget: Budget) -> Lines:
    """R² and the standard error are NaN."""
    lines: Lines = np.full((FIRST_POINT + len(query.points), len(segments)), np.nan)
    lengths, x = segments.lengths, frame.raw_x
    is_pending = np.maximum.reduceat(x, segments.starts) > np.minimum.reduceat(x, segments.starts)
    is_short = is_pending & (lengths <= _MAX_SHORT_LENGTH)
    pair_count = int(lengths[is_short] @ lengths[is_short]) // 2
    budget.spend(pair_count * _PAIR_SECONDS + len(frame) * _ROW_SECONDS, Computation.THEIL_SEN)
    for length in np.unique(lengths[is_short]).tolist():
        (indices,) = (is_short & (lengths == length)).nonzero()
        for block in np.array_split(
            indices, min(len(indices), len(indices) * length**2 // (2 * _BLOCK_PAIRS) + 1)
        ):
            rows = (segments.starts[block, None] + np.arange(length)).ravel()
            with np.errstate(all="ignore"):
                slopes, heights, is_accurate = _fit_equal_lengths(frame.take(rows), length, query)
            lines[SLOPE, block], lines[FIRST_POINT:, block], is_pending[block] = slopes, heights, ~is_accurate
    for index in np.flatnonzero(is_pending).tolist():
        line = fit_theil_sen(frame.take(slice(segments.starts[index], segments.stops[index])), budget)
        values = [line.slope, *(line.intercept + line.slope * x0 - y0 for x0, y0 in query.points)]
        rounded = [np.inf if value is None else value for value in map(Rounder().round, values)]
        lines[SLOPE, index], lines[FIRST_POINT:, index] = rounded[0], rounded[1:]
    return lines + 0.0


def _fit_equal_lengths(
    frame: ModelFrame, length: int, query: LineQuery
) -> tuple[FloatArray, list[FloatArray], NDArray[np.bool_]]:
    """Return the slopes, the heights above each of the query's points, and whether all are accurate."""
    x, y = (_reshape_by_series(to_double_double(values), length) for values in (frame.raw_x, frame.y))
    slopes, slope_errors = _compute_median_slopes(x, y)
    is_accurate = slope_errors <= _TOLERANCE * np.abs(slopes)
    for magnitudes in (np.abs(x[0]), np.abs(y[0])):
        is_accurate &= (
            (magnitudes < _MAX_MAGNITUDE) & ((magnitudes > _MIN_MAGNITUDE) | (magnitudes == 0))
        ).all(axis=1)
    heights = []
    for x0, y0 in query.points:
        raw_x0 = (x0 - frame.x_map.offset) / frame.x_map.scale
        run = _subtract_to_double(x, from_rational(raw_x0))
        rise = _subtract_to_double(y, from_rational(y0))
        residuals = rise - slopes[:, None] * run
        errors = _ROUNDING_ERROR * np.abs(rise) + slope_errors[:, None] * np.abs(run)
        # A median is monotonic, so it lies between those of the bounds. An outlier's error does not matter.
        low, high = np.median(residuals - errors, axis=1), np.median(residuals + errors, axis=1)
        is_zero = np.maximum(high, -low) < _compute_min_height(frame, raw_x0, y0)
        heights.append(np.where(is_zero, 0.0, np.median(residuals, axis=1)))
        is_accurate &= is_zero | (high - low <= 2 * _TOLERANCE * np.abs(heights[-1]))
    return slopes / to_float(frame.x_map.scale), heights, is_accurate


def _compute_min_height(frame: ModelFrame, x0: Rational, y0: Rational) -> float:
    """Return a lower bound on a nonzero height, from its largest possible denominator."""
    x, y = convert_to_small_integers(frame.raw_x), convert_to_small_integers(frame.y)
    if x is None or y is None:
        return 0.0
    x_offset, y_offset = (x0 - to_rational(frame.raw_x[0])) / x.unit, (y0 - to_rational(frame.y[0])) / y.unit
    # The slope is the mean of two ratios of integers, and the height the mean of two residuals.
    return to_float(y.unit / (4 * x.maximum**2 * x_offset.denominator * y_offset.denominator))


def _compute_median_slopes(x: DoubleDouble, y: DoubleDouble) -> tuple[FloatArray, FloatArray]:
    run, rise = _subtract_pairs(x[0]), _subtract_pairs(y[0])
    for differences, low in ((run, x[1]), (rise, y[1])):
        if low.any():
            np.add(differences, _subtract_pairs(low), out=differences)
    # Pairs with equal x sort last.
    slopes = np.where(run == 0, np.inf, rise / run)
    slopes.sort(axis=1)
    counts = np.count_nonzero(run, axis=1)
    lower, upper = (slopes[np.arange(len(slopes)), index] for index in ((counts - 1) // 2, counts // 2))
    return (lower + upper) / 2, _ROUNDING_ERROR * (np.abs(lower) + np.abs(upper))


def _subtract_pairs(values: FloatArray) -> FloatArray:
    """Return the difference of each pair in each row, by rotating the row up to half a turn."""
    length = values.shape[1]
    rotations = sliding_window_view(np.tile(values, 2), length, axis=1)[:, 1 : length // 2 + 1]
    return (rotations - values[:, None]).reshape(len(values), -1)[:, : length * (length - 1) // 2]


def _reshape_by_series(values: DoubleDouble, length: int) -> DoubleDouble:
    return values[0].reshape(-1, length), values[1].reshape(-1, length)


def _subtract_to_double(a: DoubleDouble, b: DoubleDouble) -> FloatArray:
    return (a[0] - b[0]) + (a[1] - b[1])
