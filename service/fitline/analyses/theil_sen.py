"""The `method` option: replace a least-squares line with the Theil–Sen line."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.errors import FitlineError
from fitline.notes import Note
from fitline.numerics.rational import UNDEFINED, Rational
from fitline.regression.theil_sen.estimator import TheilSenLine, fit_theil_sen

type Method = Literal["least_squares", "theil_sen"]

THEIL_SEN_NOTE = Note(
    "theil_sen",
    "This is the Theil–Sen line, so the statistics and intervals that assume least squares are null.",
)
_UNBOUNDED_SLOPE = Note(
    "unbounded_interval", "There are too few points to bound the slope at this confidence. Add points."
)


@dataclass(frozen=True, kw_only=True)
class MethodOptions(DataOptions):
    method: Method = "least_squares"


def list_rows_for_method(options: MethodOptions) -> tuple[int, ...] | None:
    """For `Analysis.list_required_rows`. Cross-products determine only the least-squares line."""
    return None if options.method == "theil_sen" else ()


def fit_by_method(inputs: AnalysisInput, method: Method) -> FittedModel:
    return fit_theil_sen_model(inputs)[0] if method == "theil_sen" else inputs.fitted


def fit_theil_sen_model(
    inputs: AnalysisInput, confidence: Rational | None = None
) -> tuple[FittedModel, TheilSenLine]:
    """What assumes least squares is UNDEFINED, as in a partial summary, so each dependent result is null."""
    validate_theil_sen_model(inputs)
    frame, fitted = inputs.transformed_frame, inputs.fitted
    line = fit_theil_sen(frame, inputs.context.budget, confidence)
    undefined_pair = UNDEFINED, UNDEFINED
    fit = replace(
        fitted.regression.fit,
        coefficients=(line.intercept, line.slope),
        variances=undefined_pair,
        sse=UNDEFINED,
        r_squared=UNDEFINED,
    )
    regression = replace(fitted.regression, fit=fit, x_on_y_slope=UNDEFINED, x_on_y_intercept=UNDEFINED)
    notes = (*fitted.notes, THEIL_SEN_NOTE)
    if confidence is not None and line.slope_interval is None:
        notes += (_UNBOUNDED_SLOPE,)
    return replace(fitted, estimate=regression, notes=notes), line


def validate_theil_sen_model(inputs: AnalysisInput) -> None:
    """The schema cannot see what a formula means, or a dataset's defaults."""
    model = inputs.model
    if not (model.is_simple and model.degree == 1 and model.intercept):
        detail = f"`method=theil_sen` fits a line in one x with an intercept; got `{model.formula}`."
        raise FitlineError("invalid_input", detail, "method")
    if name := inputs.roles.weights:
        detail = f"`method=theil_sen` cannot use the weights in `{name}`. Set `weights` to an empty string."
        raise FitlineError("invalid_input", detail, "weights")
