"""Sentences that interpret the fit, using the columns' names and units."""

from collections.abc import Iterable

from msgspec import Struct

from fitline.formatting import DEFAULT_DIGITS, count_correlation_digits, is_shown_exactly
from fitline.numerics.rational import Rational, is_defined, sign, to_rational
from fitline.teaching.problem import ProblemData, ProblemVariable
from fitline.teaching.solutions.display_numbers import format_prose_number
from fitline.teaching.solutions.phrases import (
    STRENGTH_THRESHOLDS,
    attach_change_unit,
    describe_range,
    is_outside_range,
)
from fitline.teaching.solutions.solution_input import SolutionInput


class Interpretation(Struct, frozen=True):
    """A sentence is null if the summary statistics do not determine its value."""

    slope: str | None
    intercept: str | None
    r: str | None
    r_squared: str | None
    causation: str


def build_interpretation(inputs: SolutionInput) -> Interpretation:
    problem = inputs.problem
    return Interpretation(
        _interpret_slope(problem),
        _interpret_intercept(problem),
        _interpret_r(problem),
        _interpret_r_squared(inputs),
        f"Association is not causation. Even a close fit would not show that a change in {problem.x.name} "
        f"causes a change in {problem.y.name}. The influence could run the other way, or something else "
        "could drive both. It takes a randomized experiment, or other evidence, to show a cause.",
    )


def format_measurement(variable: ProblemVariable, value: Rational) -> str:
    return _get_qualifier(value) + variable.attach_unit(format_prose_number(value))


def _get_qualifier(value: Rational) -> str:
    return "" if is_shown_exactly(value) else "about "


def _format_estimate(
    value: Rational, digits: int = DEFAULT_DIGITS, distinct_from: Iterable[Rational] = ()
) -> str:
    return _get_qualifier(value) + format_prose_number(value, digits, distinct_from)


def _interpret_slope(problem: ProblemData) -> str | None:
    slope, x, y = problem.regression.slope, problem.x, problem.y
    if not is_defined(slope):
        return None
    if not slope:
        return (
            f"The slope is 0, so the line is flat: it predicts the same {y.name} for every value of {x.name}."
        )
    change = _get_qualifier(slope) + attach_change_unit(y, format_prose_number(abs(slope)))
    return (
        f"The slope is {_format_estimate(slope)}: for each increase of 1 in {x.label}, the predicted "
        f"{y.name} goes {'up' if slope > 0 else 'down'} by {change}."
    )


def _interpret_intercept(problem: ProblemData) -> str | None:
    intercept, x, y = problem.regression.intercept, problem.x, problem.y
    if not is_defined(intercept):
        return None
    text = (
        f"The intercept is {_format_estimate(intercept)}: when {x.name} is 0, the predicted "
        f"{y.name} is {format_measurement(y, intercept)}."
    )
    if problem.range_x is None:
        return f"{text} That means something only if the data reaches 0, or comes near it."
    if is_outside_range(to_rational(0), problem.range_x):
        return (
            f"{text} But 0 lies outside the data, where {x.name} runs {describe_range(x, problem.range_x)}. "
            "So the intercept sets the height of the line, and may mean nothing by itself."
        )
    if problem.range_y and intercept < 0 <= problem.range_y[0]:
        return f"{text} No {y.name} in the data is negative, so the line may not be trustworthy near 0."
    return f"{text} The data reaches 0, so it is fair to read it that way."


def _interpret_r(problem: ProblemData) -> str | None:
    regression, x, y = problem.regression, problem.x.name, problem.y.name
    if regression.syy == 0:
        return f"r is undefined: {y} is constant, so the formula would divide by 0."
    if not is_defined(r := regression.r):
        return None
    if not r:
        return f"r is 0: there is no linear association between {x} and {y}. There may still be a curved one."
    if regression.n == 2:
        return f"r is {format_prose_number(r)}, but any two points lie on a line, so here it says nothing."
    trend = "higher" if r > 0 else "lower"
    if abs(r) == 1:
        direction = "rises" if r > 0 else "falls"
        return f"r is {format_prose_number(r)}: every point lies exactly on the line, which {direction}."
    strength = next(
        adjective for adjective, threshold in STRENGTH_THRESHOLDS.items() if abs(r) >= to_rational(threshold)
    )
    thresholds = [sign(r) * to_rational(threshold) for threshold in STRENGTH_THRESHOLDS.values()]
    return (
        f"r is {_format_estimate(r, count_correlation_digits(r), thresholds)}: in this data there is "
        f"a {strength} {'positive' if r > 0 else 'negative'} linear association. Higher values of {x} tend "
        f"to go with {trend} values of {y}."
    )


def _interpret_r_squared(inputs: SolutionInput) -> str | None:
    regression, x, y = inputs.problem.regression, inputs.problem.x.name, inputs.problem.y.name
    if regression.syy == 0:
        return f"R² is undefined: {y} is constant, so there is no variation to account for."
    if not is_defined(r_squared := regression.fit.r_squared):
        return None
    digits = count_correlation_digits(r_squared)
    opening = f"R² is {_format_estimate(r_squared, digits)}"
    if regression.n == 2:
        return f"{opening}, as it is for any two points, so do not read anything into it."
    if not r_squared:
        return (
            f"{opening}: the line accounts for none of the variation in {y}, and the fit is not significant."
        )
    if inputs.is_not_significant:
        return (
            f"{opening}, but the fit is not significant, so do not read R² as the proportion of the "
            f"variation in {y} that {x} accounts for. With {regression.n:,} points, chance alone could give "
            "an R² this large."
        )
    if r_squared == 1:
        return f"{opening}: the line accounts for all of the variation in {y}."
    return (
        f"{opening}: the line on {x} accounts for {_format_estimate(100 * r_squared, digits)}% of the "
        f"variation in {y}. The rest is scatter about the line."
    )
