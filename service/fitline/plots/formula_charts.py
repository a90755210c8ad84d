"""Build the scatter plots of a model with several predictors."""

import numpy as np

from fitline.formatting import format_list, format_number, format_percentage
from fitline.formula.model_frame import FrameColumn
from fitline.formula.variables import format_level
from fitline.numerics.decimals import FloatArray
from fitline.plots.chart import MAX_STYLED_LEVELS, OTHER_LEVEL, Band, Chart, ChartAxis, Mark, Series
from fitline.plots.diagnostic_charts import build_flag_marks
from fitline.plots.plot_data import PlotData
from fitline.plots.scatter import Curve, build_residual_marks
from fitline.regression.diagnostics.outliers import OutlierFlags


def build_observed_chart(
    data: PlotData, fitted: FloatArray, observed: FloatArray, shows_residuals: bool
) -> Chart:
    """Both arrays are on the scale of the fit."""
    ends = np.array([fitted.min(), fitted.max()])
    residual_marks = build_residual_marks(fitted, observed, fitted) if shows_residuals else []
    title = f"Observed against fitted {data.response_name}"
    return Chart(
        title=title,
        subtitle_items=data.subtitle_items,
        description=f"{title}: {', '.join(data.subtitle_items)}.",
        x_axis=data.x_axis,
        y_axis=ChartAxis(f"Observed {data.response_name}", data.response_unit),
        x=fitted,
        y=observed,
        marks=[Series(ends, ends, "fit", "Observed = fitted"), *residual_marks],
    )


def select_styled_levels(level_codes: FloatArray) -> list[int]:
    """Return the codes of the levels that get a color: the most frequent, in the order of the levels."""
    counts = np.bincount(level_codes.astype(np.intp))
    return sorted(np.argsort(-counts, kind="stable")[:MAX_STYLED_LEVELS].tolist())


def build_level_chart(
    data: PlotData,
    x_axis: ChartAxis,
    x: FloatArray,
    factor: FrameColumn,
    curves: list[Curve],
    confidence: float,
    extra_marks: list[Series],
) -> Chart:
    """`curves` has an item for each level code. A curve's confidence band is drawn where it is defined."""
    styled_codes, labels = select_styled_levels(factor.raw), list(map(format_level, factor.levels or ()))
    styles = np.full(len(curves), OTHER_LEVEL, np.int8)
    styles[styled_codes] = range(len(styled_codes))
    lines: list[Mark] = []
    bands: list[Mark] = []
    for style, code in enumerate(styled_codes):
        curve = curves[code]
        lines.append(Series(curve.x, curve.y, "fit", labels[code], level=style))
        if not np.isnan(curve.confidence_interval).all():
            legend = None if bands else f"{format_percentage(confidence)} band for the {data.center_name}"
            low, high = curve.confidence_interval
            bands.append(Band(curve.x, low, high, "confidence", legend, style))
    if others := [curve for curve, style in zip(curves, styles, strict=True) if style == OTHER_LEVEL]:
        other_x = np.concatenate([np.append(curve.x, np.nan) for curve in others])
        other_y = np.concatenate([np.append(curve.y, np.nan) for curve in others])
        legend = f"{len(others):,} other level{'s' * (len(others) > 1)}"
        lines.append(Series(other_x, other_y, "fit", legend, level=OTHER_LEVEL))
    title = f"{data.y_axis.name} against {x_axis.name}, by {factor.name}"
    levels_text = format_list(labels, MAX_STYLED_LEVELS)
    return Chart(
        title=title,
        subtitle_items=data.subtitle_items,
        description=f"{title}, with the fit for each of {levels_text}: {', '.join(data.subtitle_items)}.",
        x_axis=x_axis,
        y_axis=data.y_axis,
        x=x,
        y=data.frame.y,
        point_levels=styles[factor.raw.astype(np.intp)],
        marks=[*lines, *bands, *extra_marks],
    )


def build_added_variable_chart(
    data: PlotData, name: str, x: FloatArray, y: FloatArray, slope: float, flags: OutlierFlags
) -> Chart:
    """`x` and `y` are the residuals of the column `name` and of the response on the other columns."""
    ends, title = np.array([x.min(), x.max()]), f"Added-variable plot for {name}"
    subtitle_items = [f"slope = {format_number(slope).replace('-', '−')}", *data.subtitle_items]
    with np.errstate(all="ignore"):
        line = Series(ends, slope * ends, "fit", "Least-squares line, whose slope is the coefficient")
    return Chart(
        title=title,
        subtitle_items=subtitle_items,
        description=(
            f"{title}: {data.response_name} against it, both adjusted for the other terms. "
            f"{', '.join(subtitle_items)}."
        ),
        x_axis=ChartAxis(f"{name} | others"),
        y_axis=ChartAxis(f"{data.response_name} | others"),
        x=x,
        y=y,
        marks=[line, *build_flag_marks(data, flags, x, y)],
    )
