"""The `crossing` analysis: the x at which the fitted trend reaches a value of y."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct

from fitline.analyses.analysis import EXAMPLE_DATA, Analysis, CostModel
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.fitted_model import FittedModel
from fitline.analyses.reporting.notes import build_common_notes
from fitline.analyses.reporting.terms import Interval
from fitline.analyses.theil_sen import MethodOptions, fit_by_method, list_rows_for_method
from fitline.analyses.trends.dates import DATE_OUT_OF_RANGE, convert_to_timestamps
from fitline.formula.design import transform_value
from fitline.notes import Note
from fitline.numerics.budget import Budget, estimate_rational_seconds
from fitline.numerics.distributions import compute_t_critical_value
from fitline.numerics.rational import (
    ZERO,
    Rational,
    Rounder,
    count_bits,
    divide_or_nan,
    is_defined,
    to_float,
    to_rational,
)
from fitline.regression.inverse_prediction import compute_fieller_interval
from fitline.regression.prediction import compute_exp
from fitline.tables.inference.dates import format_timestamp

type Status = Literal["ahead", "within_data", "behind", "never"]

# Measured costs of one value in `at`: fixed, and in operations on a rational as long as the fit's numbers.
_CROSSING_SECONDS, _CROSSING_OPERATIONS = 6e-5, 6


@dataclass(frozen=True, kw_only=True)
class CrossingOptions(MethodOptions):
    at: tuple[float, ...]
    confidence: float = 0.95


class Crossing(Struct, frozen=True):
    """`interval` is Fieller's, for the mean response. The dates are null unless x holds dates."""

    at: float
    x: float | None
    interval: Interval | None
    date: str | None
    date_interval: tuple[str | None, str | None] | None
    status: Status | None


class Crossings(Struct, frozen=True):
    crossings: list[Crossing]
    notes: list[Note]


def run_crossing(inputs: AnalysisInput, options: CrossingOptions) -> Crossings:
    return describe_crossings(fit_by_method(inputs, options.method), options, inputs.context.budget)


def describe_crossings(fitted: FittedModel, options: CrossingOptions, budget: Budget) -> Crossings:
    """This needs no rows: only the fit and the range of x."""
    regression, rounder = fitted.regression, Rounder()
    numbers = regression.fit.sse, regression.intercept, regression.slope, regression.sxx
    bits = sum(count_bits(number) for number in numbers if is_defined(number))
    seconds = _CROSSING_SECONDS + _CROSSING_OPERATIONS * estimate_rational_seconds(bits)
    budget.spend(len(options.at) * seconds, "Send fewer values in `at`.")
    critical_value = compute_t_critical_value(to_rational(options.confidence), regression.fit.error_df)
    crossings = [_compute_crossing(fitted, at, critical_value, rounder) for at in options.at]
    return Crossings(crossings, build_common_notes(fitted, rounder) + _build_notes(fitted, crossings))


def _compute_crossing(fitted: FittedModel, at: float, critical_value: Rational, rounder: Rounder) -> Crossing:
    line, model = fitted.regression, fitted.regression.model
    y = transform_value(model.response.transform, to_rational(at))
    if not (line.slope and is_defined(y)):
        return Crossing(at, None, None, None, None, "never")
    solution = divide_or_nan(y - line.intercept, line.slope)
    # The mean response has no variance of its own, unlike a new observation.
    center, margin = compute_fieller_interval(line.fit, y, (ZERO, ZERO, ZERO), critical_value)
    x, low, high = (
        rounder.round(compute_exp(value) if model.logs_x else value)
        for value in (solution, center - margin, center + margin)
    )
    interval = (low, high) if is_defined(margin) else None
    date = date_interval = None
    if fitted.x.origin is not None:
        timestamps = convert_to_timestamps(np.array([x, *(interval or (None, None))], float), fitted.x.origin)
        date, start, end = [
            None if np.isnan(value) else format_timestamp(value) for value in timestamps.tolist()
        ]
        date_interval = interval and (start, end)
    return Crossing(at, x, interval, date, date_interval, _classify_solution(fitted, solution))


def _classify_solution(fitted: FittedModel, solution: Rational) -> Status | None:
    """Compare on the scale of the fit, in doubles, since the bounds of the range are rounded."""
    if not fitted.range_x:
        return None
    low, high = (
        to_float(transform_value(fitted.regression.model.x.transform, to_rational(x))) for x in fitted.range_x
    )
    x = to_float(solution)
    return "ahead" if x > high else "behind" if x < low else "within_data"


def _build_notes(fitted: FittedModel, crossings: list[Crossing]) -> list[Note]:
    line, x, y, notes = fitted.regression, fitted.x.name, fitted.y.name, []
    solved = [crossing for crossing in crossings if crossing.status != "never"]
    if len(solved) < len(crossings):
        reason = f"The {line.model.name} model keeps `{y}` above 0" if line.slope else "The slope is 0"
        notes.append(Note("no_crossing", f"{reason}, so no single value of `{x}` solves the equation."))
    if is_defined(line.fit.mse) and any(crossing.interval is None for crossing in solved):
        message = (
            f"The slope is not significantly different from 0 at this confidence, so `{y}` may never reach "
            "the value, and `interval` is unbounded. Add data over a longer range."
        )
        notes.append(Note("unbounded_interval", message))
    if fitted.x.origin is not None and any(
        None in (item.date, *(item.date_interval or ())) for item in solved
    ):
        notes.append(DATE_OUT_OF_RANGE)
    return notes


ANALYSIS = Analysis(
    name="crossing",
    summary="The x or date at which the trend reaches a value of y",
    options=CrossingOptions,
    result=Crossings,
    run=run_crossing,
    example=EXAMPLE_DATA | {"at": [100]},
    stored_methods=("GET", "POST"),
    list_required_rows=list_rows_for_method,
    cost=CostModel(item_operations=10),
)
