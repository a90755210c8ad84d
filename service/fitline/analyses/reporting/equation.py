"""Format a fit's equation as text."""

import math
from collections.abc import Sequence

from fitline.formatting import DEFAULT_DIGITS, count_comparison_digits, determines_text, format_number
from fitline.formula.contrasts import list_regressors
from fitline.numerics.rational import is_defined, sqrt_to_float, to_float
from fitline.regression.linear_regression import Regression
from fitline.regression.prediction import get_equation_coefficients
from fitline.regression.simple_regression import SimpleRegression
from fitline.regression.what_if.changes import has_coefficient_changed

_MAX_DIGITS = 17
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_equation(regression: Regression, compared_with: Regression | None = None) -> str | None:
    """Each coefficient gets enough digits to show its difference from that of `compared_with`."""
    if isinstance(regression, SimpleRegression):
        return _format_curve(
            regression, compared_with if isinstance(compared_with, SimpleRegression) else None
        )
    values, regressors = regression.fit.coefficients, list_regressors(regression.model)
    digits = [_count_digits_for_terms(regression)] * len(values)
    if compared_with and list_regressors(compared_with.model) == regressors:
        digits = list(
            map(count_comparison_digits, values, compared_with.fit.coefficients, digits, strict=True)
        )
    names = ["", *(f" {regressor.name}" for regressor in regressors[1:])]
    terms = zip(map(format_number, values, digits, strict=True), names, strict=True)
    return f"{regression.model.response.label} = {_join_terms(list(terms))}"


def _format_curve(regression: SimpleRegression, compared_with: SimpleRegression | None) -> str | None:
    values = get_equation_coefficients(regression)
    if not all(map(is_defined, values)):
        return None
    model, digits = regression.model, [_count_required_digits(regression)] * len(values)
    if compared_with:
        for index, other in enumerate(get_equation_coefficients(compared_with)):
            if has_coefficient_changed(regression, compared_with, index):
                digits[index] = count_comparison_digits(values[index], other, digits[index])
    texts = list(map(format_number, values, digits, strict=True))
    if model.logs_y:
        a, b = texts
        return f"y = {a}x^{b}" if model.logs_x else f"y = {a}e^({b}x)"
    if model.logs_x:
        return "y = " + _join_terms([(texts[0], ""), (texts[1], " ln x")])
    return _format_polynomial(texts)


def format_rounded_line(
    intercept: float, slope: float, mean_x: float, variance_x: float, variance_y: float
) -> str | None:
    """Return `format_equation` from a line's rounded numbers, or None if it needs the exact ones."""
    digits = _count_curve_digits((intercept, slope), mean_x, variance_x, variance_y)
    if not (determines_text(intercept, digits) and determines_text(slope, digits)):
        return None
    return _format_polynomial([format_number(intercept, digits), format_number(slope, digits)])


def _format_polynomial(texts: list[str]) -> str:
    return "y = " + _join_terms([(texts[k], _format_power_of_x(k)) for k in reversed(range(len(texts)))])


def _format_power_of_x(exponent: int) -> str:
    return "x" + str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else "x" * exponent


def _join_terms(terms: list[tuple[str, str]]) -> str:
    """Each term is its formatted coefficient and its variable."""
    text = ""
    for coefficient, variable in terms:
        if (magnitude := coefficient.removeprefix("-")) != "0":
            text += " + " if magnitude == coefficient else " - "
            text += variable.strip() if variable and magnitude == "1" else magnitude + variable
    return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def _count_required_digits(regression: SimpleRegression) -> int:
    population = regression.population
    spread = map(to_float, (regression.mean_x, population.variance_x, population.variance_y))
    return _count_curve_digits(list(map(to_float, regression.fit.coefficients)), *spread)


def _count_curve_digits(
    coefficients: Sequence[float], mean_x: float, variance_x: float, variance_y: float
) -> int:
    typical_x, term_sum = abs(mean_x) + math.sqrt(variance_x), 0.0
    for coefficient in reversed(coefficients):
        term_sum = term_sum * typical_x + abs(coefficient)
    return _count_digits(term_sum, variance_y)


def _count_digits_for_terms(regression: Regression) -> int:
    assert regression.cross_products
    matrix, total_weight = regression.cross_products.matrix, regression.total_weight
    term_sum = sum(
        sqrt_to_float(coefficient**2 * matrix[k][k] / total_weight)
        for k, coefficient in enumerate(regression.fit.coefficients)
    )
    return _count_digits(term_sum, to_float(regression.syy / total_weight))


def _count_digits(term_sum: float, variance_y: float) -> int:
    """More than the default where terms far larger than y's spread cancel, as with timestamps."""
    if not (0 < variance_y < math.inf and 0 < term_sum < math.inf):
        return DEFAULT_DIGITS
    cancelled_digits = math.log10(term_sum) - math.log10(variance_y) / 2
    return min(_MAX_DIGITS, DEFAULT_DIGITS + max(0, int(cancelled_digits) - 1))
