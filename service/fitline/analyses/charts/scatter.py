"""`kind=scatter`: the curve of one x, a curve for each level, or observed against fitted values."""

import numpy as np

from fitline.analyses import predictions
from fitline.analyses.charts.level_curves import find_level_variables, predict_level_curves
from fitline.analyses.charts.options import PlotOptions, build_axis
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.residuals.analysis import back_transform_residuals
from fitline.errors import FitlineError
from fitline.numerics.decimals import FloatArray
from fitline.plots import scatter
from fitline.plots.chart import Band, Chart, Series
from fitline.plots.formula_charts import build_level_chart, build_observed_chart
from fitline.plots.plot_data import PlotData

_LINE_STEPS, _CURVE_STEPS = 25, 100


def build_scatter_chart(inputs: AnalysisInput, data: PlotData, options: PlotOptions) -> Chart:
    if options.x_on_y and not (data.is_simple and inputs.model.name == "linear"):
        raise FitlineError("invalid_input", "`x_on_y` requires a straight line in one x. Omit it.", "x_on_y")
    validate_residual_count(inputs, options)
    if data.is_simple:
        return _build_curve_chart(inputs, data, options)
    if options.at_weight:
        detail = "`at_weight`: only a model of one x has a band for a new point. Omit it."
        raise FitlineError("invalid_input", detail, "at_weight")
    if variables := find_level_variables(inputs):
        numeric, factor = variables
        x, curves = numeric.values, predict_level_curves(inputs, numeric, factor, options)
        axis, marks = build_axis(inputs.variables[numeric.name]), _build_residual_marks(inputs, x, options)
        return build_level_chart(data, axis, x, factor, curves, options.confidence, marks)
    if options.bands:
        detail = "`bands`: a plot of observed against fitted values has no bands. Omit it."
        raise FitlineError("invalid_input", detail, "bands")
    with np.errstate(over="ignore", under="ignore"):
        observed = inputs.transformed_frame.y**inputs.model.response.power
    return build_observed_chart(data, inputs.influence.predicted, observed, options.show_residuals)


def validate_residual_count(inputs: AnalysisInput, options: PlotOptions) -> None:
    if options.show_residuals and len(inputs.frame) > scatter.MAX_RESIDUAL_LINES:
        detail = (
            f"`show_residuals` draws at most {scatter.MAX_RESIDUAL_LINES:,} lines. "
            "For more points, use `kind=residuals`."
        )
        raise FitlineError("invalid_input", detail, "show_residuals")


def create_x_grid(inputs: AnalysisInput) -> FloatArray:
    assert inputs.fitted.range_x
    model = inputs.model
    step_count = _LINE_STEPS if model.name == "linear" else _CURVE_STEPS
    grid = scatter.create_grid(*inputs.fitted.range_x, step_count, _LINE_STEPS * model.logs_x)
    # The weights 1/x and 1/x² are undefined at 0.
    return grid[grid != 0] if model.weighting else grid


def _build_curve_chart(inputs: AnalysisInput, data: PlotData, options: PlotOptions) -> Chart:
    curve = _predict_curve(inputs, options)
    extra_marks: list[Series | Band] = []
    if options.bands is not False:
        extra_marks += scatter.build_band_marks(data, curve, options.confidence, options.at_weight)
    if options.x_on_y:
        extra_marks += scatter.build_x_on_y_marks(data)
    extra_marks += _build_residual_marks(inputs, inputs.frame.x, options)
    return scatter.build_scatter_chart(data, curve, extra_marks, inputs.x.origin_text)


def _build_residual_marks(inputs: AnalysisInput, x: FloatArray, options: PlotOptions) -> list[Series]:
    if not options.show_residuals:
        return []
    return scatter.build_residual_marks(x, inputs.frame.y, back_transform_residuals(inputs)[0])


def _predict_curve(inputs: AnalysisInput, options: PlotOptions) -> scatter.Curve:
    """Use the `predictions` analysis, so that the plot matches its numbers."""
    prediction_options = predictions.PredictionOptions(
        at=tuple(create_x_grid(inputs).tolist()),
        confidence=options.confidence,
        weighting=options.weighting,
        at_weight=options.at_weight,
    )
    rows = predictions.run_predictions(inputs, prediction_options).predictions
    undefined = (None, None)
    return scatter.Curve(
        np.array(prediction_options.at, float),
        np.array([row.predicted for row in rows], float),
        np.array([row.confidence_interval or undefined for row in rows], float).T,
        np.array([row.prediction_interval or undefined for row in rows], float).T,
    )
