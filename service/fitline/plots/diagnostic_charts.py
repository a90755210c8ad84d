"""Build the diagnostic plots: residuals against x or the fit, normal Q–Q, and residuals against leverage."""

import numpy as np
from scipy import special

from fitline.formatting import format_list, format_number, format_range
from fitline.numerics.decimals import FloatArray
from fitline.numerics.rational import sqrt_to_float
from fitline.numerics.sampling import sample_indices
from fitline.plots.chart import Annotation, Chart, ChartAxis, Mark, Series, SeriesStyle
from fitline.plots.plot_data import PlotData
from fitline.regression.diagnostics.outliers import OutlierFlags
from fitline.regression.influence import Influence

_STANDARDIZED_AXIS = ChartAxis("Standardized residual")
_PERFECT_FIT_TEXT = "The fit passes through every point, so no residual can be standardized."
_ANNOTATED_ROW_COUNT = 3
_MAX_NAMED_ROWS, _MAX_HIGHLIGHTS = 5, 500
_COOKS_CONTOURS = (0.5, 1)
_CONTOUR_STEPS = 60
# A large Q–Q plot keeps this many ranks at each end, and three times as many between them.
_TAIL_RANK_COUNT = 200


def build_residual_chart(data: PlotData, influence: Influence, flags: OutlierFlags) -> Chart:
    """Residuals are weighted and on the transformed scale, where the model assumes constant variance."""
    regression, x = data.regression, data.frame.x if data.is_simple else influence.predicted
    sd = sqrt_to_float(regression.fit.mse)
    has_weights = data.frame.weights is not None or regression.model.weighting is not None
    # Where s overflows, so do the weighted residuals.
    is_weighted = has_weights and sd != np.inf
    y = influence.scaled_residual * sd if is_weighted and sd > 0 else influence.residual
    name, unit = ("Weighted residual", None) if is_weighted else ("Residual", data.response_unit)
    x_range = np.array([x.min(), x.max()])
    marks: list[Mark] = [Series(x_range, np.zeros(2), "fit", f"Least-squares {data.shape_name}")]
    if 0 < sd < np.inf:
        levels = np.array([2 * sd, 2 * sd, np.nan, -2 * sd, -2 * sd])
        legend = f"±2 Se, where Se = {format_number(sd)}"
        marks.append(Series(x_range[[0, 1, 1, 0, 1]], levels, "threshold", legend))
    marks += build_flag_marks(data, flags, x, y)
    extreme_index = int(np.abs(y).argmax())
    return Chart(
        title=f"Residuals of {data.variables_text}",
        subtitle_items=data.subtitle_items,
        description=(
            f"Residual plot of {data.variables_text}: {', '.join(data.subtitle_items)}. The residuals range "
            f"{format_range(y.min(), y.max())}; row {data.frame.rows[extreme_index]} lies farthest from 0."
        ),
        x_axis=data.x_axis,
        y_axis=ChartAxis(f"{name} of {data.response_name}", unit),
        x=x,
        y=y,
        marks=marks,
    )


def build_flag_marks(data: PlotData, flags: OutlierFlags, x: FloatArray, y: FloatArray) -> list[Mark]:
    """Circle the rows that `diagnostics` flags, and list them in the legend."""
    indices = flags.indices
    if not len(indices):
        return []
    rows = format_list(data.frame.rows[indices].tolist(), _MAX_NAMED_ROWS)
    indices = indices[sample_indices(len(indices), _MAX_HIGHLIGHTS)]
    legend = f"Unusual row{'s' * (len(indices) > 1)}: {rows}"
    return [Series(x[indices], y[indices], "highlight", legend, expands_axes=False)]


def build_qq_chart(data: PlotData, influence: Influence) -> Chart:
    sorted_residuals = np.sort(influence.standardized[np.isfinite(influence.standardized)])
    n, ranks = len(sorted_residuals), _select_ranks(len(sorted_residuals))
    x, y = special.ndtri(_compute_plotting_positions(ranks, n)), sorted_residuals[ranks]
    marks: list[Mark] = []
    range_text = _PERFECT_FIT_TEXT
    if n:
        marks.append(Series(x[[0, -1]], x[[0, -1]], "fit", "Normal reference line"))
        range_text = (
            f"They range {format_range(y[0], y[-1], 3)}, and normal quantiles range "
            f"{format_range(x[0], x[-1], 3)}."
        )
    sampling_items = [f"{len(ranks):,} quantiles drawn"] if len(ranks) < n else []
    return Chart(
        title=f"Normal Q–Q plot for {data.variables_text}",
        subtitle_items=data.subtitle_items + sampling_items if n else [_PERFECT_FIT_TEXT],
        description=f"Normal Q–Q plot of the standardized residuals of {data.variables_text}. {range_text}",
        x_axis=ChartAxis("Normal quantile"),
        y_axis=_STANDARDIZED_AXIS,
        x=x,
        y=y,
        marks=marks,
    )


def _compute_plotting_positions(ranks: np.typing.NDArray[np.intp], n: int) -> FloatArray:
    """As R's `ppoints`, for ranks counted from 0."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return (ranks + 1 - offset) / (n + 1 - 2 * offset)


def _select_ranks(n: int) -> np.typing.NDArray[np.intp]:
    """Select both tails, and ranks evenly spaced in normal quantile. The curve between them is monotone."""
    if n <= 5 * _TAIL_RANK_COUNT:
        return np.arange(n)
    tail_quantile = special.ndtri(_TAIL_RANK_COUNT / n)
    middle = special.ndtr(np.linspace(tail_quantile, -tail_quantile, 3 * _TAIL_RANK_COUNT)) * n
    tail = np.arange(_TAIL_RANK_COUNT)
    return np.unique(np.concatenate([tail, middle.astype(np.intp), n - 1 - tail]))


def build_influence_chart(data: PlotData, influence: Influence, flags: OutlierFlags) -> Chart:
    x, y, rows = influence.leverage, influence.standardized, data.frame.rows
    distances = np.nan_to_num(influence.cooks_distance)
    top_indices = np.argpartition(-distances, min(_ANNOTATED_ROW_COUNT, len(x)) - 1)[:_ANNOTATED_ROW_COUNT]
    annotated_indices = sorted((i for i in top_indices if distances[i] > 0), key=lambda i: -distances[i])
    marks: list[Mark] = [Series(np.array([0, x.max()]), np.zeros(2), "reference")]
    marks += [Annotation(x[i], y[i], f"row {rows[i]}") for i in annotated_indices]
    marks += build_flag_marks(data, flags, x, y)
    marks += _build_cooks_contours(data, x, np.abs(y[np.isfinite(y)]).max(initial=0))
    distances_text = ", ".join(
        f"row {rows[i]} ({format_number(distances[i], 3, _COOKS_CONTOURS)})" for i in annotated_indices
    )
    subtitle_items = [
        f"Largest Cook's distances: {distances_text}" if annotated_indices else _PERFECT_FIT_TEXT
    ]
    if annotated_indices and (unit_leverage_count := np.count_nonzero(np.isnan(y))):
        subtitle_items.append(
            f"not drawn: {unit_leverage_count:,} with leverage 1, which the fit must pass through"
        )
    return Chart(
        title=f"Influence on the {data.shape_name} of {data.variables_text}",
        subtitle_items=subtitle_items,
        description=(
            f"Standardized residuals against leverage, for {data.variables_text}. {'; '.join(subtitle_items)}"
        ),
        x_axis=ChartAxis("Leverage"),
        y_axis=_STANDARDIZED_AXIS,
        x=x,
        y=y,
        marks=marks,
    )


def _build_cooks_contours(data: PlotData, leverage: FloatArray, max_residual: float) -> list[Mark]:
    """Solve D = r²·h / (p·(1 − h)) for r. A contour entirely outside the range of the data is omitted."""
    if not data.regression.fit.rank:
        return []
    h = np.linspace(0, min(1.03 * leverage.max(), 1), _CONTOUR_STEPS)[1:]
    contours: list[Mark] = []
    for distance in _COOKS_CONTOURS:
        r = np.sqrt(distance * data.regression.fit.rank * (1 - h) / h)
        if r[-1] < max_residual:
            x, y = np.concatenate([h, [np.nan], h]), np.concatenate([r, [np.nan], -r])
            style: SeriesStyle = "secondary" if distance == _COOKS_CONTOURS[-1] else "threshold"
            contours.append(Series(x, y, style, f"Cook's distance {distance}", expands_axes=False))
    return contours
