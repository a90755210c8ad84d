"""The mistakes that can be identified from an answer: the value that each produces, and its feedback."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fitline.numerics.distributions import compute_normal_critical_value
from fitline.numerics.rational import ONE, compute_sqrt, divide_or_nan, to_rational
from fitline.regression.simple_regression import SimpleRegression
from fitline.regression.summary.definitions import get_swapped_name
from fitline.teaching.inference_quantities import compute_critical_value
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantities import (
    QUANTITIES,
    SPREAD_DIVISORS,
    compute_expected_value,
)
from fitline.teaching.values import IntervalValue, Value, get_components, is_value_defined

type MistakeName = Literal[
    "swapped_axes",
    "slope_for_intercept",
    "intercept_for_slope",
    "r_for_r_squared",
    "r_squared_for_r",
    "wrong_sign",
    "residual_reversed",
    "flipped_line",
    "sample_for_population",
    "population_for_sample",
    "z_for_t",
    "no_critical_value",
    "mean_for_individual",
    "one_sided_p_value",
    "rounded_early",
    "carried_forward",
]


class Mistake(Struct, frozen=True):
    # For the instructor.
    description: str
    # For the learner. It may have the placeholders {x} and {y}, and contains no number from the data.
    feedback: str


MISTAKES: dict[MistakeName, Mistake] = {
    "swapped_axes": Mistake(
        "Swapped x and y",
        "It looks as if x and y were swapped. Here x is {x}, and y is {y}.",
    ),
    "slope_for_intercept": Mistake(
        "Used the slope as the intercept",
        "The slope was used as the intercept. The slope multiplies x, and the intercept is the constant "
        "term. Calculators differ on which of them they call a.",
    ),
    "intercept_for_slope": Mistake(
        "Gave the intercept for the slope",
        "That is the intercept, the constant term. The slope is the number that multiplies the variable. "
        "Calculators differ on which of them they call a.",
    ),
    "r_for_r_squared": Mistake(
        "Gave r for R²", "Apart from any sign, that is r. It has not been squared yet."
    ),
    "r_squared_for_r": Mistake("Gave R² for r", "Apart from any sign, that is R², which is the square of r."),
    "wrong_sign": Mistake(
        "Used the wrong sign",
        "The magnitude is correct, but a sign is not. Check the order of each subtraction, and each minus "
        "sign.",
    ),
    "residual_reversed": Mistake(
        "Calculated predicted minus actual",
        "You calculated predicted minus actual. A residual is actual minus predicted, so that a point "
        "above the line has a positive residual.",
    ),
    "flipped_line": Mistake(
        "Solved the line of y on x for x",
        "This comes from solving the line of y on x for x. That line is built to predict y only, and "
        "the best line for predicting x is a different one.",
    ),
    "sample_for_population": Mistake(
        "Divided by n − 1 instead of n", "You divided by n − 1, which is for a sample."
    ),
    "population_for_sample": Mistake(
        "Divided by n instead of n − 1", "You divided by n, which is for a whole population."
    ),
    "z_for_t": Mistake(
        "Used z* instead of t*",
        "You used the normal distribution's critical value. The spread is estimated, so use t.",
    ),
    "no_critical_value": Mistake(
        "Left out the critical value", "That is one standard error on each side. Multiply it by t*."
    ),
    "mean_for_individual": Mistake(
        "Gave the interval for the mean, not for one new case",
        "That is the confidence interval for the mean of y. One new case also scatters about the line, so "
        "its interval is wider.",
    ),
    "one_sided_p_value": Mistake("Gave a one-sided p-value", "That is the area in only one tail."),
    "rounded_early": Mistake(
        "Rounded before the last step",
        "The method is correct, but an intermediate result was rounded, and the error grew. Keep all the "
        "digits in your calculator, and round only at the end.",
    ),
    "carried_forward": Mistake(
        "Correct method, from an earlier wrong answer",
        "This follows correctly from an earlier answer of yours that was wrong, so it earns the credit. "
        "Correct that answer, then work this one again.",
    ),
}

# For each quantity, the quantity that a learner calculates instead under each mistake.
_CONFUSED_QUANTITIES: dict[str, dict[MistakeName, str]] = {
    "slope": {"swapped_axes": "x_on_y.slope", "intercept_for_slope": "intercept"},
    "intercept": {"slope_for_intercept": "slope", "swapped_axes": "x_on_y.intercept"},
    "x_on_y.slope": {"swapped_axes": "slope", "intercept_for_slope": "x_on_y.intercept"},
    "x_on_y.intercept": {"swapped_axes": "intercept", "slope_for_intercept": "x_on_y.slope"},
    "prediction": {"swapped_axes": "predicted_x"},
    "predicted_x": {"swapped_axes": "prediction"},
    "r": {"r_squared_for_r": "r_squared"},
    "r_squared": {"r_for_r_squared": "r"},
    "mean_x": {"swapped_axes": "mean_y"},
    "mean_y": {"swapped_axes": "mean_x"},
    "sxx": {"swapped_axes": "syy"},
    "syy": {"swapped_axes": "sxx"},
}
for _name in ("variance_x", "variance_y", "sd_x", "sd_y", "covariance"):
    _CONFUSED_QUANTITIES[f"population.{_name}"] = {"sample_for_population": f"sample.{_name}"}
    _CONFUSED_QUANTITIES[f"sample.{_name}"] = {"population_for_sample": f"population.{_name}"}
    if (_swapped_name := get_swapped_name(_name)) != _name:
        for _spread in SPREAD_DIVISORS:
            _CONFUSED_QUANTITIES[f"{_spread}.{_name}"]["swapped_axes"] = f"{_spread}.{_swapped_name}"

_LINE_COEFFICIENTS = {"coefficients.0": "intercept", "coefficients.1": "slope"}


def compute_mistake_values(problem: ProblemData, question: Question) -> list[tuple[MistakeName, Value]]:
    """The value that each mistake produces, the most specific mistake first.

    Variant generation rejects a draw in which these values are too close, so a change here changes
    learners' data, and requires a new GENERATOR_VERSION.
    """
    if question.quantity in _LINE_COEFFICIENTS and problem.regression.model.name == "linear":
        question = replace(question, quantity=_LINE_COEFFICIENTS[question.quantity])
    if question.quantity == "equation":
        values = _list_mistake_equations(problem.regression)
    elif question.quantity == "t_critical" or QUANTITIES[question.quantity].kind == "interval":
        values = list(_generate_interval_mistakes(problem, question))
    else:
        values = list(_generate_mistake_numbers(problem, question))
    return [(name, value) for name, value in values if is_value_defined(value)]


def _generate_mistake_numbers(
    problem: ProblemData, question: Question
) -> Iterator[tuple[MistakeName, Value]]:
    quantity, regression = question.quantity, problem.regression
    expected = compute_expected_value(problem, question)
    if quantity in ("predicted_x", "x_on_y.slope", "x_on_y.intercept"):
        numerators = {
            "predicted_x": question.at - regression.intercept,
            "x_on_y.intercept": -regression.intercept,
        }
        yield "flipped_line", divide_or_nan(numerators.get(quantity, ONE), regression.slope)
    for name, confused_quantity in _CONFUSED_QUANTITIES.get(quantity, {}).items():
        value = compute_expected_value(problem, replace(question, quantity=confused_quantity))
        yield name, value
        if quantity in ("r", "r_squared") and regression.correlation_sign < 0:
            yield name, -value  # type: ignore[operator]
    if quantity == "prediction" and regression.model.name == "linear":
        yield "slope_for_intercept", regression.slope + regression.intercept * question.at
    if quantity == "slope_p_value":
        yield "one_sided_p_value", expected / 2  # type: ignore[operator]
    elif quantity != "p_value":
        yield "residual_reversed" if quantity == "residual" else "wrong_sign", -expected  # type: ignore[operator]


def _generate_interval_mistakes(
    problem: ProblemData, question: Question
) -> Iterator[tuple[MistakeName, Value]]:
    regression, t = problem.regression, compute_critical_value(problem, question)
    z = to_rational(compute_normal_critical_value(to_rational(question.confidence)))
    if question.quantity == "t_critical":
        yield "z_for_t", z
        return
    lower, upper = get_components(compute_expected_value(problem, question))
    center, std_error = (lower + upper) / 2, divide_or_nan(upper - lower, 2 * t)
    if question.quantity == "prediction_interval":
        mean_std_error = compute_sqrt(regression.fit.mse * regression.compute_unscaled_variance(question.at))
        yield "mean_for_individual", IntervalValue.from_margin(center, t * mean_std_error)
    yield "z_for_t", IntervalValue.from_margin(center, z * std_error)
    yield "no_critical_value", IntervalValue.from_margin(center, std_error)


def _list_mistake_equations(regression: SimpleRegression) -> list[tuple[MistakeName, Value]]:
    slope, intercept = regression.slope, regression.intercept
    return [
        ("swapped_axes", (regression.x_on_y_slope, regression.x_on_y_intercept)),
        ("slope_for_intercept", (intercept, slope)),
        ("flipped_line", (divide_or_nan(ONE, slope), divide_or_nan(-intercept, slope))),
        ("wrong_sign", (-slope, intercept)),
        ("wrong_sign", (slope, -intercept)),
        ("wrong_sign", (-slope, -intercept)),
        ("wrong_sign", (-slope, regression.mean_y + slope * regression.mean_x)),
    ]
