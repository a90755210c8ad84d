"""Distinguish a real difference between two fits of one model from floating-point noise.

Logarithms and `weighting` are computed in floating point, so a change of units moves the last bits of
statistics that it cannot change mathematically. Other models are exact, given their inputs.
"""

from fitline.formula.model_spec import ModelSpec
from fitline.numerics.rational import ONE, Rational
from fitline.regression.linear_regression import Regression

# Rounding errors of 2⁻⁵³, with room for the fit's conditioning to amplify them.
_COEFFICIENT_TOLERANCE, _CORRELATION_TOLERANCE = ONE / 10**12, ONE / 10**10
# A few units in a double's last place: the rounding of an input such as 1/3, or of a square root.
_EXACT_TOLERANCE = ONE / 2**50


def has_coefficient_changed(old: Regression, new: Regression, index: int) -> bool:
    return has_value_changed(old, index, new.fit.coefficients[index])


def has_value_changed(old: Regression, index: int, new_value: Rational) -> bool:
    """Whether `new_value` differs from the coefficient of `old` at `index`."""
    difference = old.fit.coefficients[index] - new_value
    if not old.model.has_transforms:
        return bool(abs(difference) > _EXACT_TOLERANCE * abs(old.fit.coefficients[index]))
    # A relative error ε in each y moves coefficient k by at most ε·√(Vₖₖ·Σwy²).
    sum_of_squares = old.syy + old.total_weight * (old.mean_y**2 + old.model.logs_y)
    return bool(
        difference**2 > _COEFFICIENT_TOLERANCE**2 * old.fit.unscaled_covariance[index][index] * sum_of_squares
    )


def has_correlation_changed(old: Rational, new: Rational, model: ModelSpec) -> bool:
    """`old` and `new` are values of r or of R²."""
    return bool(
        abs(old - new) > (_CORRELATION_TOLERANCE if model.has_transforms else _EXACT_TOLERANCE * abs(old))
    )
