"""Build the scatter plot: the points, the fitted curve, its interval bands and the mean point."""

import numpy as np
from msgspec import Struct

from fitline.formatting import (
    count_comparison_digits,
    format_input,
    format_number,
    format_percentage,
    format_range,
)
from fitline.numerics.decimals import FloatArray
from fitline.numerics.rational import is_defined, to_float, to_rational
from fitline.plots.chart import Band, Chart, ChartAxis, Series
from fitline.plots.plot_data import PlotData
from fitline.regression.prediction import back_transform_y, compute_exp, predict_x
from fitline.regression.simple_regression import SimpleRegression

# More residual lines than this would be indistinguishable.
MAX_RESIDUAL_LINES = 2_000


class Curve(Struct, frozen=True):
    """Predictions over the range of x. An interval has the rows (lower, upper), with NaN where undefined."""

    x: FloatArray
    y: FloatArray
    confidence_interval: FloatArray
    prediction_interval: FloatArray


def create_grid(low: float, high: float, step_count: int, log_step_count: int = 0) -> FloatArray:
    """Span a range. A curve in ln x needs log-spaced points too, since it bends most at small x."""
    fractions = np.linspace(0, 1, step_count)
    with np.errstate(over="ignore", under="ignore"):
        grid = low * (1 - fractions) + high * fractions
        if log_step_count:
            grid = np.append(grid, np.geomspace(low, high, log_step_count))
    return np.unique(np.clip(grid, low, high))


def build_scatter_chart(
    data: PlotData, curve: Curve, extra_marks: list[Series | Band], origin_text: str | None
) -> Chart:
    assert isinstance(data.regression, SimpleRegression)
    mean = _build_mean_marker(data.regression)
    subtitle_items = data.subtitle_items + ([f"x in days since {origin_text}"] if origin_text else [])
    marks_text = "".join(f" Also shown: {mark.legend}." for mark in extra_marks)
    finite_y = curve.y[np.isfinite(curve.y)]  # predictions can overflow
    curve_text = (
        f", and the {data.shape_name} {format_range(finite_y[0], finite_y[-1])}" if len(finite_y) else ""
    )
    mean_x = format_number(mean.x[0], count_comparison_digits(mean.x[0], curve.x[-1]))
    mean_y = format_number(mean.y[0], count_comparison_digits(mean.y[0], data.frame.y.max()))
    return Chart(
        title=data.variables_text,
        subtitle_items=subtitle_items,
        description=(
            f"Scatter plot of {data.y_axis.label} against {data.x_axis.label}, with the least-squares "
            f"{data.shape_name}: {', '.join(subtitle_items)}. "
            f"x runs {format_range(curve.x[0], curve.x[-1])}{curve_text}. "
            f"{mean.legend}: ({mean_x}, {mean_y}).{marks_text}"
        ),
        x_axis=data.x_axis,
        y_axis=data.y_axis,
        x=data.frame.x,
        y=data.frame.y,
        marks=[Series(curve.x, curve.y, "fit", f"Least-squares {data.shape_name}"), mean, *extra_marks],
    )


def build_points_chart(x: FloatArray, y: FloatArray, x_axis: ChartAxis, y_axis: ChartAxis) -> Chart:
    """Plot the points alone, for an exercise in which the line, R² and the means are the answers."""
    return Chart(
        title=f"{y_axis.name} against {x_axis.name}",
        subtitle_items=[f"n = {len(x):,}"],
        description=f"Scatter plot of {y_axis.label} against {x_axis.label}, with {len(x):,} points.",
        x_axis=x_axis,
        y_axis=y_axis,
        x=x,
        y=y,
        marks=[],
    )


def build_band_marks(data: PlotData, curve: Curve, confidence: float, at_weight: float | None) -> list[Band]:
    level = format_percentage(confidence)
    weight = f" of weight {format_input(at_weight)}" if at_weight else ""
    (mean_low, mean_high), (low, high) = curve.confidence_interval, curve.prediction_interval
    candidates = [
        Band(curve.x, mean_low, mean_high, "confidence", f"{level} band for the {data.center_name}"),
        Band(curve.x, low, high, "prediction", f"{level} band for a new point{weight}"),
    ]
    return [band for band in candidates if not np.isnan(band.low).all()]


def build_x_on_y_marks(data: PlotData) -> list[Series]:
    regression, y = data.regression, data.frame.y
    assert isinstance(regression, SimpleRegression)
    if not is_defined(regression.x_on_y_slope):
        return []
    y_values = np.array([y.min(), y.max()])
    x = [to_float(predict_x(regression, to_rational(value))) for value in y_values]
    return [Series(np.array(x), y_values, "secondary", "Line of x on y", expands_axes=False)]


def build_residual_marks(x: FloatArray, y: FloatArray, predicted: FloatArray) -> list[Series]:
    y_values = np.column_stack([y, predicted, np.full(len(y), np.nan)])
    return [Series(np.repeat(x, 3), y_values.ravel(), "residual", "Residuals")]


def _build_mean_marker(regression: SimpleRegression) -> Series:
    """For a log-transformed variable, the curve passes through the geometric mean."""
    model = regression.model
    x = compute_exp(regression.mean_x) if model.logs_x else regression.mean_x
    y = back_transform_y(model, regression.mean_y)
    log_variables = " and ".join(["x"] * model.logs_x + ["y"] * model.logs_y)
    legend = f"Mean point (geometric in {log_variables})" if log_variables else "Mean point"
    return Series(np.array([to_float(x)]), np.array([to_float(y)]), "mean", legend)
