"""The `calibration` analysis: inverse prediction of x from a linear standard curve."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fitline.analyses.analysis import Analysis, CostModel
from fitline.analyses.diagnostics.checks import DEFAULT_ALPHA
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.inputs.new_point import get_variance_coefficients, is_weight_missing
from fitline.analyses.reporting.equation import format_equation
from fitline.analyses.reporting.notes import NO_WEIGHT, build_common_notes
from fitline.analyses.reporting.terms import Interval, round_interval
from fitline.formatting import format_input, format_list, format_p_value
from fitline.formula.model_frame import ModelFrame
from fitline.notes import Note
from fitline.numerics import double_double
from fitline.numerics.budget import estimate_rational_seconds
from fitline.numerics.distributions import compute_t_critical_value
from fitline.numerics.rational import (
    UNDEFINED,
    AffineMap,
    Rational,
    Rounder,
    count_bits,
    divide_or_nan,
    is_defined,
    to_float,
    to_rational,
)
from fitline.regression.anova import compare_degrees
from fitline.regression.inverse_prediction import compute_fieller_interval
from fitline.regression.simple_regression import SimpleRegression

MAX_STANDARDS = 10_000

_MAX_LISTED_READINGS = 3
_EXTRAPOLATION_HINTS = (
    ("below the lowest", "report it as below the range, concentrate the sample, or add lower standards"),
    ("above the highest", "dilute the sample, or add higher standards"),
)
# Measured costs, in operations on a rational with as many bits as the fit's numbers together.
_ESTIMATE_OPERATIONS, _STANDARD_OPERATIONS = 6, 1


@dataclass(frozen=True, kw_only=True)
class CalibrationOptions(DataOptions):
    at: tuple[float, ...] = ()
    replicates: int = 1
    confidence: float = 0.95
    at_weight: float | None = None


class Estimate(Struct, frozen=True):
    """`interval` is Fieller's."""

    at: float
    x: float | None
    interval: Interval | None
    extrapolation: bool | None


class Standard(Struct, frozen=True):
    """`read_back` is the x that the line gives for this y, and `recovery` is that divided by the true x."""

    row: int
    x: float
    y: float
    read_back: float | None
    recovery: float | None


class Calibration(Struct, frozen=True):
    equation: str | None
    estimates: list[Estimate]
    standards: list[Standard]
    notes: list[Note]


def run_calibration(inputs: AnalysisInput, options: CalibrationOptions) -> Calibration:
    frame, fitted, rounder = inputs.frame, inputs.fitted, Rounder()
    line, listed_rows = fitted.regression, frame.take(slice(MAX_STANDARDS))
    operation_count = len(options.at) * _ESTIMATE_OPERATIONS + len(listed_rows) * _STANDARD_OPERATIONS
    bits = (
        count_bits(line.fit.sse) + count_bits(line.intercept) + count_bits(line.fit.unscaled_covariance[1][1])
    )
    inputs.context.budget.spend(
        operation_count * estimate_rational_seconds(bits), "Use fewer values in `at`, or fewer rows."
    )
    critical_value = compute_t_critical_value(to_rational(options.confidence), line.fit.error_df)
    estimates = [_compute_estimate(inputs, at, critical_value, options, rounder) for at in options.at]
    standards = _back_calculate_standards(line, listed_rows, rounder)
    notes = (
        build_common_notes(fitted, rounder)
        + _build_curvature_notes(inputs)
        + _build_estimate_notes(inputs, estimates, options)
    )
    if len(frame) > len(listed_rows):
        message = f"`standards` lists the first {MAX_STANDARDS:,} of {len(frame):,} rows. All are fitted."
        notes.append(Note("list_shortened", message))
    return Calibration(format_equation(line), estimates, standards, notes)


def _invert_line(line: SimpleRegression, y: float) -> Rational:
    return divide_or_nan(to_rational(y) - line.intercept, line.slope)


def _compute_estimate(
    inputs: AnalysisInput, at: float, critical_value: Rational, options: CalibrationOptions, rounder: Rounder
) -> Estimate:
    fitted = inputs.fitted
    x = _invert_line(fitted.regression, at)
    if not (is_defined(x) and fitted.range_x):
        return Estimate(at, None, None, None)
    constant, linear, quadratic = (
        coefficient / options.replicates
        for coefficient in get_variance_coefficients(inputs, options.at_weight)
    )
    reading_variance = constant, UNDEFINED if linear and x <= 0 else linear, quadratic
    interval = compute_fieller_interval(
        fitted.regression.fit, to_rational(at), reading_variance, critical_value
    )
    is_in_range = fitted.range_x[0] <= to_float(x) <= fitted.range_x[1]
    return Estimate(at, rounder.round(x), round_interval(*interval, rounder), not is_in_range)


def _back_calculate_standards(line: SimpleRegression, frame: ModelFrame, rounder: Rounder) -> list[Standard]:
    """Compute in double-double, and recompute in rationals any row whose rounding is uncertain."""
    read_back = recovery = np.full(len(frame), np.nan)
    if line.slope:
        with np.errstate(all="ignore"):
            estimate = double_double.apply_affine(
                frame.y, AffineMap(1 / line.slope, -line.intercept / line.slope)
            )
            ratio = double_double.divide(estimate, double_double.apply_affine(frame.raw_x, frame.x_map))
            read_back, recovery = map(double_double.round_if_certain, (estimate, ratio))
    columns = frame.rows, frame.x, frame.y, read_back, recovery
    standards = list(map(Standard, *(column.tolist() for column in columns), strict=True))
    for index in np.flatnonzero(np.isnan(read_back) | np.isnan(recovery)).tolist():
        true_x, x = frame.get_rational_point(index)[0], _invert_line(line, standards[index].y)
        standards[index] = replace(
            standards[index], read_back=rounder.round(x), recovery=rounder.round(divide_or_nan(x, true_x))
        )
    return standards


def _build_curvature_notes(inputs: AnalysisInput) -> list[Note]:
    """Test the line against a quadratic, then a cubic, which detects an S-shaped curve."""
    line, budget = inputs.fitted.regression, inputs.context.budget
    if not line.fit.sse or line.is_within_rounding:
        return []
    cross_products = inputs.transformed_frame.compute_cross_products(3, budget)
    for degree, alpha in ((2, DEFAULT_ALPHA), (3, DEFAULT_ALPHA / 2)):
        p_value = compare_degrees(cross_products, line, degree, budget).p_value
        if p_value is not None and p_value < alpha:
            message = (
                f"The standards are not linear ({format_p_value(p_value, alpha)}), so estimates of "
                f"`{inputs.x.name}` have a bias that the intervals do not include. Check each standard's "
                "`recovery`, and restrict the fit to the linear range with `exclude_rows`."
            )
            return [Note("curvature", message)]
    return []


def _build_extrapolation_notes(fitted: FittedModel, estimates: list[Estimate]) -> list[Note]:
    """The advice depends on the side of the range that x is on, whatever the slope's sign."""
    assert fitted.range_x
    extrapolated = [estimate.at for estimate in estimates if estimate.extrapolation]
    is_below = {at: to_float(_invert_line(fitted.regression, at)) < fitted.range_x[0] for at in extrapolated}
    sentences = [
        f"For {format_list(readings, _MAX_LISTED_READINGS)}, `{fitted.x.name}` lies {side} standard, "
        f"{fitted.x.format_value(bound)}, where the line may not hold: {hint}."
        for below, bound, (side, hint) in zip(
            (True, False), fitted.range_x, _EXTRAPOLATION_HINTS, strict=True
        )
        if (readings := [format_input(at) for at in extrapolated if is_below[at] == below])
    ]
    return [Note("extrapolation", " ".join(sentences))] if sentences else []


def _build_estimate_notes(
    inputs: AnalysisInput, estimates: list[Estimate], options: CalibrationOptions
) -> list[Note]:
    fitted = inputs.fitted
    x, line = fitted.x.name, fitted.regression
    if not line.slope:
        message = f"The slope is 0, so `{x}` cannot be estimated from `{fitted.y.name}`."
        return [Note("unbounded_interval", message)]
    notes = _build_extrapolation_notes(fitted, estimates)
    if estimates and is_weight_missing(inputs, options.at_weight):
        return [*notes, NO_WEIGHT]
    without_interval = [
        estimate.at for estimate in estimates if estimate.interval is None and line.fit.error_df
    ]
    uses_inverse_x = options.weighting == "inverse_x" and not options.at_weight
    without_weight = [at for at in without_interval if uses_inverse_x and _invert_line(line, at) <= 0]
    if without_weight:
        message = (
            f"`inverse_x` gives no weight, and so no interval, where `{x}` is 0 or less. Set `at_weight`."
        )
        notes.append(Note("no_weight", message))
    if len(without_interval) > len(without_weight):
        message = (
            f"The slope is too uncertain for a reading to bound `{x}` at this confidence, so the interval is "
            "null. Add standards, or widen their range."
        )
        notes.append(Note("unbounded_interval", message))
    return notes


ANALYSIS = Analysis(
    name="calibration",
    summary="Estimate x from readings of y, by inverting a standard curve",
    options=CalibrationOptions,
    result=Calibration,
    run=run_calibration,
    example={
        "x": [0, 2, 4, 6, 8, 10],
        "y": [0.01, 0.21, 0.39, 0.62, 0.8, 1.01],
        "at": [0.5],
        "replicates": 3,
    },
    cost=CostModel(row_seconds=2e-6, item_operations=10),
)
