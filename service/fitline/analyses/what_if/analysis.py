"""The `what-if` analysis: the fit before and after a list of steps. It modifies no stored data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from msgspec import Struct

from fitline.analyses.analysis import EXAMPLE_DATA, Analysis, CostModel, PendingSave
from fitline.analyses.fit import Fit, FitOptions, describe_fit
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.inputs.points import PointInput
from fitline.analyses.inputs.table_input import require_table
from fitline.analyses.predictions import PredictionOptions
from fitline.analyses.reporting.budget_errors import build_too_costly_error
from fitline.analyses.what_if.effects import describe_effect
from fitline.analyses.what_if.predictions import PredictionChange, compare_predictions
from fitline.analyses.what_if.scenario_table import build_pending_save
from fitline.analyses.what_if.state import ScenarioState, convert_scenario_errors
from fitline.analyses.what_if.step_options import StepOptions
from fitline.errors import FitlineError
from fitline.numerics.budget import BudgetExceededError, estimate_rational_seconds
from fitline.numerics.rational import UNDEFINED, Rounder, count_bits, to_rational
from fitline.regression.what_if.scenario import STANDARDIZE_BITS
from fitline.tables.dataset import Dataset

_TYPICAL_BITS = 200
# The measured cost of transforming and summing one row again, for a model with logarithms or `weighting`.
_REFIT_ROW_SECONDS = 1.5e-7


@dataclass(frozen=True, kw_only=True)
class WhatIfOptions(FitOptions):
    accepts_formula = True

    steps: tuple[StepOptions, ...]
    save_as: str | None = None
    at: tuple[PointInput, ...] | None = None
    confidence: float | None = None
    at_weight: float | None = None

    @property
    def has_partial_steps(self) -> bool:
        return any(step.where for step in self.steps)

    @property
    def filter_column_names(self) -> tuple[str, ...]:
        step_names = (name for step in self.steps if step.where for name in step.where.column_names)
        return tuple(dict.fromkeys([*super().filter_column_names, *step_names]))

    @property
    def uses_all_columns(self) -> bool:
        return bool(self.save_as)

    def to_prediction_options(self) -> PredictionOptions:
        shared = {field.name: getattr(self, field.name) for field in fields(DataOptions)}
        confidence = self.confidence or PredictionOptions.confidence
        return PredictionOptions(**shared, at=self.at or (), confidence=confidence, at_weight=self.at_weight)


class StepOutcome(Struct, frozen=True):
    """`slope` and `r` are null if `formula` is not a line or curve in one x."""

    op: str
    slope: float | None
    intercept: float | None
    r: float | None
    r_squared: float | None
    effect: str


class WhatIf(Struct, frozen=True):
    before: Fit
    after: Fit
    steps: list[StepOutcome]
    predictions: PredictionChange | None
    dataset: Dataset | None


def run_what_if(inputs: AnalysisInput, options: WhatIfOptions) -> WhatIf | PendingSave:
    _spend_budget(inputs, options)
    fitted: FittedModel | None = inputs.fitted
    state, outcomes = ScenarioState.from_inputs(inputs, options.has_partial_steps), []
    for index, step_options in enumerate(options.steps):
        with _attribute_errors_to_step(index, step_options.op), convert_scenario_errors():
            step, variables = step_options.build_step(state, inputs, options.conventions), state.variables
            state = state.apply_step(step)
            previous, fitted = fitted, _fit_state(inputs, state, is_final=index == len(options.steps) - 1)
        if fitted is None:
            effect = "The points that this step leaves cannot be fitted."
        elif previous is None:
            effect = "After this step the points can be fitted again."
        else:
            effect = describe_effect(step, variables, previous, fitted)
        outcomes.append(_describe_outcome(step_options.op, fitted, effect))
    assert fitted is not None
    before, after = describe_fit(inputs.fitted, options.alpha), describe_fit(fitted, options.alpha)
    predictions = (
        compare_predictions(inputs, state, fitted, options.to_prediction_options()) if options.at else None
    )
    result = WhatIf(before, after, outcomes, predictions, None)
    return (
        build_pending_save(require_table(inputs), state, options.save_as, result)
        if options.save_as
        else result
    )


@contextmanager
def _attribute_errors_to_step(index: int, op: str) -> Iterator[None]:
    try:
        yield
    except (FitlineError, BudgetExceededError) as error:
        cause = build_too_costly_error(error) if isinstance(error, BudgetExceededError) else error
        raise FitlineError(
            cause.code, f"Step {index + 1}, `{op}`: {cause.detail}", f"steps.{index}"
        ) from None


def _fit_state(inputs: AnalysisInput, state: ScenarioState, is_final: bool) -> FittedModel | None:
    """An intermediate state may have no fit, as when one of two points is removed before another is added."""
    try:
        with convert_scenario_errors():
            return state.fit_model(inputs, with_ranges=is_final)
    except FitlineError:
        if is_final:
            raise
        return None


def _describe_outcome(op: str, fitted: FittedModel | None, effect: str) -> StepOutcome:
    if fitted is None:
        return StepOutcome(op, None, None, None, None, effect)
    if fitted.is_simple:
        numbers = fitted.regression.slope, fitted.regression.intercept, fitted.regression.r
    else:
        numbers = UNDEFINED, fitted.fit.coefficients[0] if fitted.model.intercept else UNDEFINED, UNDEFINED
    slope, intercept, r, r_squared = map(Rounder().round, (*numbers, fitted.fit.r_squared))
    return StepOutcome(op, slope, intercept, r, r_squared, effect)


def _spend_budget(inputs: AnalysisInput, options: WhatIfOptions) -> None:
    max_steps, degree = inputs.context.limits.max_steps, inputs.model.degree
    if len(options.steps) > max_steps:
        detail = (
            f"`steps` has {len(options.steps):,} items, and `FITLINE_MAX_STEPS` is {max_steps}. Send fewer."
        )
        raise FitlineError("too_large", detail, "steps")
    seconds, bits, point_step_count = 0.0, _TYPICAL_BITS, 0
    for step in options.steps:
        bits += count_bits(to_rational(step.factor)) if step.factor else 0
        bits += 3 * STANDARDIZE_BITS * (step.op == "standardize")
        point_step_count += step.op.endswith("_point")
        operations = (degree + 2) ** 2 * (8 + 2 * point_step_count)
        seconds += operations * estimate_rational_seconds(bits * degree)
    if inputs.model.has_transforms:
        seconds += len(options.steps) * len(inputs.frame) * _REFIT_ROW_SECONDS
    inputs.context.budget.spend(seconds, "Use fewer steps, or factors closer to 1.")


def _list_required_rows(options: WhatIfOptions) -> tuple[int, ...] | None:
    if options.save_as or options.has_partial_steps:
        return None
    return tuple(step.row for step in options.steps if step.row)


ANALYSIS = Analysis(
    name="what-if",
    summary="The fit before and after a list of changes",
    options=WhatIfOptions,
    result=WhatIf,
    run=run_what_if,
    example=EXAMPLE_DATA | {"steps": [{"op": "rescale_x", "factor": 60}, {"op": "shift_y", "amount": 5}]},
    stored_methods=("POST",),
    list_required_rows=_list_required_rows,
    needs_all_rows=lambda _, model, __: not model.is_simple or model.degree > 1 or model.has_transforms,
    cost=CostModel(row_seconds=5e-7, item_operations=100),
)
