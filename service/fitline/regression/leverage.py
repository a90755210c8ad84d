"""Leverage, the diagonal of the hat matrix: h = w·tᵀ(XᵀWX)⁻¹t for a row with terms t and weight w.

For an unweighted line, h = 1/n + (x − x̄)²/Sxx. The n×n hat matrix is never formed.
"""

import numpy as np

from fitline.numerics.decimals import FloatArray
from fitline.numerics.double_double import DoubleDouble, evaluate_polynomial
from fitline.numerics.rational import Rational
from fitline.regression.centered_polynomial import Polynomial, compute_error_bound
from fitline.regression.least_squares import LinearModelFit


def compute_leverage(fit: LinearModelFit, terms: list[Rational], weight: Rational) -> Rational:
    """Return the exact leverage of one row."""
    return weight * fit.compute_unscaled_variance(terms)


def compute_leverage_coefficients(fit: LinearModelFit) -> list[Rational]:
    """Return h / w as a polynomial in x. With t = (1, x, x², …), the coefficient of xᵏ is Σᵢ V[i][k − i]."""
    covariance, size = fit.unscaled_covariance, len(fit.unscaled_covariance)
    return [sum(covariance[i][k - i] for i in range(size) if 0 <= k - i < size) for k in range(2 * size - 1)]


def approximate_leverage(
    polynomial: Polynomial, u: DoubleDouble, weights: FloatArray | float
) -> tuple[FloatArray, FloatArray]:
    """Return the leverage of many rows and its error bound. `polynomial` is h / w in powers of `u`."""
    leverage = weights * np.maximum(np.add(*evaluate_polynomial(polynomial, u)), 0.0)
    return leverage, weights * compute_error_bound(polynomial, np.abs(u[0]))
