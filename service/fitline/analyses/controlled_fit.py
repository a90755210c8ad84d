"""The `controlled-fit` analysis: the slope of x adjusted for control variables, and the unadjusted slope."""

from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from fitline.analyses.analysis import Analysis
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.fitted_model import FittedModel, fit_simple_model
from fitline.analyses.inputs.table_input import TableInput, require_table
from fitline.analyses.reporting.notes import build_common_notes
from fitline.analyses.reporting.terms import Term, build_coefficient_table
from fitline.errors import FitlineError
from fitline.formatting import format_names, format_number
from fitline.formula.design import sum_cross_products
from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.notes import Note
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.rational import (
    UNDEFINED,
    Rational,
    Rounder,
    compute_sqrt,
    divide_or_nan,
    sign,
    to_rational,
)
from fitline.regression.anova import truncate_to_degree
from fitline.regression.inference import compute_model_p_value
from fitline.regression.least_squares import CollinearTermsError, LinearModelFit, fit_linear_model
from fitline.regression.model_criteria import compute_variance_inflations

# The conventional threshold: above it, the controls explain over 90% of the variance of x.
_HIGH_VARIANCE_INFLATION = 10
_NO_SINGLE_SLOPE = Note("no_single_slope", "A polynomial has no single slope to compare. See `terms`.")


@dataclass(frozen=True, kw_only=True)
class ControlOptions(DataOptions):
    controls: tuple[str, ...]
    confidence: float = 0.95

    @property
    def control_names(self) -> tuple[str, ...]:
        return self.controls


class ControlledFit(Struct, frozen=True):
    """Both slopes come from the same rows. `p_value` is that of the overall F test."""

    slope: float | None
    uncontrolled_slope: float | None
    partial_r: float | None
    variance_inflation: float | None
    terms: list[Term]
    r_squared: float | None
    adjusted_r_squared: float | None
    residual_sd: float | None
    p_value: float | None
    n: int
    dropped_rows: int
    notes: list[Note]


def run_controlled_fit(analysis_input: AnalysisInput, options: ControlOptions) -> ControlledFit:
    inputs = require_table(analysis_input)
    model, budget, rounder = inputs.model, inputs.context.budget, Rounder()
    frame = _build_frame(inputs)
    cross_products = replace(
        sum_cross_products(frame.apply_transforms(model), model, budget), names=_list_names(model)
    )
    uncontrolled_model = replace(model, terms=model.terms[: model.degree])
    uncontrolled = fit_simple_model(
        truncate_to_degree(cross_products, model.degree), uncontrolled_model, budget
    )
    fit = _fit_with_controls(inputs, cross_products)
    slope, unscaled_variance = fit.coefficients[1], fit.unscaled_covariance[1][1]
    if model.degree > 1:
        slope = unscaled_variance = UNDEFINED
    # The reduction in SSE from adding x to the controls.
    extra_ss = slope**2 / unscaled_variance
    inflation = unscaled_variance / uncontrolled.fit.unscaled_covariance[1][1]
    names, confidence = cross_products.names[:-1], to_rational(options.confidence)
    inflations = compute_variance_inflations(cross_products, fit, model.intercept)
    result = ControlledFit(
        slope=rounder.round(slope),
        uncontrolled_slope=rounder.round(uncontrolled.slope),
        partial_r=rounder.round(sign(slope) * compute_sqrt(divide_or_nan(extra_ss, extra_ss + fit.sse))),
        variance_inflation=rounder.round(inflation),
        terms=build_coefficient_table(fit, names, inflations, model.intercept, confidence, rounder),
        r_squared=rounder.round(fit.r_squared),
        adjusted_r_squared=rounder.round(fit.adjusted_r_squared),
        residual_sd=rounder.round_sqrt(fit.mse),
        p_value=compute_model_p_value(fit),
        n=cross_products.n,
        dropped_rows=frame.dropped_rows,
        notes=[],
    )
    data_notes = inputs.build_notes(frame.dropped_rows)
    fitted = FittedModel(replace(uncontrolled, fit=fit), inputs.x, inputs.y, notes=data_notes)
    result.notes.extend(build_common_notes(fitted, rounder))
    result.notes.extend(_build_slope_notes(inputs, uncontrolled.slope, slope, inflation))
    return result


def _list_names(model: ModelSpec) -> tuple[str, ...]:
    """Name each column of the cross-products."""
    variables = [*(variable for (variable,) in model.terms), model.response]
    return "intercept", *(
        f"{'ln ' * bool(v.transform)}{v.column}{f'^{v.power}' * (v.power > 1)}" for v in variables
    )


def _build_frame(inputs: TableInput) -> ModelFrame:
    """Add a hint to the error for a categorical control."""
    try:
        return inputs.frame
    except FitlineError as error:
        if not any(
            control.type == "text" and control.name in error.errors for control in inputs.columns.controls
        ):
            raise
        hint = "To control for a categorical column, use `formula` in `significance`, or `groups`."
        detail = f"{error.detail} {hint}"
        raise FitlineError(error.code, detail, "controls") from None


def _fit_with_controls(inputs: TableInput, cross_products: CrossProducts) -> LinearModelFit:
    model = inputs.model
    if cross_products.n < model.coefficient_count:
        detail = f"Found {cross_products.n} usable rows for {model.coefficient_count} coefficients."
        raise FitlineError("too_few_points", f"{detail} Add rows, or use fewer controls.", "controls")
    try:
        return fit_linear_model(cross_products, model.through_origin, inputs.context.budget)
    except CollinearTermsError as error:
        names = cross_products.names
        dependencies = [names[index] for index in error.dependencies if index]
        reason = f"is a linear combination of {format_names(dependencies)}" if dependencies else "is constant"
        detail = f"`{names[error.index]}` {reason}, so its coefficient is not estimable."
        raise FitlineError("collinear", f"{detail} Remove it from `controls`.", "controls") from None


def _build_slope_notes(
    inputs: TableInput, uncontrolled_slope: Rational, slope: Rational, inflation: Rational
) -> list[Note]:
    x, controls = inputs.x.name, format_names([control.name for control in inputs.columns.controls])
    notes = [_NO_SINGLE_SLOPE] if inputs.model.degree > 1 else []
    if slope * uncontrolled_slope < 0:
        message = (
            f"Controlling for {controls} reverses the slope of `{inputs.y.name}` on `{x}`, from "
            f"{format_number(uncontrolled_slope)} to {format_number(slope)}. The uncontrolled slope is "
            f"confounded by {controls}."
        )
        notes.append(Note("slope_reversed", message))
    if inflation > _HIGH_VARIANCE_INFLATION:
        message = (
            f"`{x}` is nearly collinear with {controls}, which multiplies its slope's standard error by "
            f"{format_number(compute_sqrt(inflation), 2)}. Check its confidence interval."
        )
        notes.append(Note("nearly_collinear", message))
    return notes


ANALYSIS = Analysis(
    name="controlled-fit",
    summary="The slope, adjusted for control variables",
    options=ControlOptions,
    result=ControlledFit,
    run=run_controlled_fit,
    example={
        "columns": {
            "x": [12, 20, 22, 35, 38, 51],
            "y": [3, 4, 6, 6, 9, 10],
            "heat": [15, 18, 23, 24, 30, 33],
        },
        "controls": ["heat"],
    },
)
