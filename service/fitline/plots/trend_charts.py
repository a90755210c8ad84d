"""Build the rolling plot, of each trailing window's slope, and the scatter plot of a Theil–Sen line."""

import numpy as np
from msgspec.structs import replace

from fitline.formatting import format_percentage, format_range
from fitline.numerics.decimals import FloatArray
from fitline.plots.chart import Band, Chart, ChartAxis, Mark, Series
from fitline.plots.scatter import build_points_chart

# More than the pixels across the widest plot area at its zoom.
_BIN_COUNT = 1_000
# Up to this count, each window also gets a point.
_MAX_POINTS = 100


def build_rolling_chart(
    x: FloatArray,
    slope: FloatArray,
    margin: FloatArray,
    x_axis: ChartAxis,
    y_name: str,
    x_unit: str,
    window_text: str,
    confidence: float,
) -> Chart:
    """`x` is ascending, and slope ± `margin` is the interval."""
    is_fitted = np.isfinite(slope)
    title = f"Rolling slope of {y_name} against {x_axis.name}"
    subtitle_items = [window_text, f"{len(x):,} window{'s' * (len(x) != 1)}"]
    if unfitted_count := len(x) - np.count_nonzero(is_fitted):
        subtitle_items.append(f"{unfitted_count:,} without a slope")
    range_text = "No window has a slope."
    if is_fitted.any():
        range_text = f"The slope ranges {format_range(slope[is_fitted].min(), slope[is_fitted].max())}."
    # A line cannot show a window whose neighbors have no slope.
    padded = np.pad(is_fitted, 1)
    has_neighbor = padded[:-2] | padded[2:]
    has_point = is_fitted & (~has_neighbor | (len(x) <= _MAX_POINTS))
    with np.errstate(over="ignore", invalid="ignore"):
        low, high = slope - margin, slope + margin
    line_x, line_y, band_x = x, slope, x
    if len(x) > 2 * _BIN_COUNT:
        # Each bin keeps its extremes, so that no spike is lost.
        fractions = np.linspace(0, 1, _BIN_COUNT, endpoint=False)
        starts = np.unique(x.searchsorted(np.clip(x[0] * (1 - fractions) + x[-1] * fractions, x[0], x[-1])))
        band_x, low, high = x[starts], np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)
        extremes = np.fmin.reduceat(slope, starts), np.fmax.reduceat(slope, starts)
        line_x, line_y = np.repeat(band_x, 2), np.column_stack(extremes).ravel()
    x_range = np.concatenate([x[:1], x[-1:]])
    marks: list[Mark] = [
        Series(x_range, np.zeros(len(x_range)), "reference", expands_axes=False),
        Series(line_x, line_y, "trace", "Slope of the window that ends here"),
    ]
    if np.isfinite(low).any():
        legend = f"{format_percentage(confidence)} interval for each window"
        marks.append(Band(band_x, low, high, "confidence", legend))
    return Chart(
        title=title,
        subtitle_items=subtitle_items,
        description=f"{title}: {', '.join(subtitle_items)}. {range_text}",
        x_axis=x_axis,
        y_axis=ChartAxis(f"Change in {y_name} per {x_unit}"),
        x=x[has_point],
        y=slope[has_point],
        marks=marks,
    )


def build_theil_sen_chart(
    x: FloatArray,
    y: FloatArray,
    x_axis: ChartAxis,
    y_axis: ChartAxis,
    subtitle_items: list[str],
    marks: list[Series],
) -> Chart:
    """The first of `marks` is the fit."""
    return replace(
        build_points_chart(x, y, x_axis, y_axis),
        subtitle_items=subtitle_items,
        description=(
            f"Scatter plot of {y_axis.label} against {x_axis.label}, with the {marks[0].legend}: "
            f"{', '.join(subtitle_items)}."
        ),
        marks=marks,
    )
