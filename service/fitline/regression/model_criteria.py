"""Statistics that compare models or describe their design: likelihood, PRESS and variance inflation."""

import math

import gmpy2
import numpy as np
from msgspec import Struct

from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.decimals import FloatArray
from fitline.numerics.rational import UNDEFINED, ZERO, Rational, is_defined
from fitline.regression.influence import Influence
from fitline.regression.least_squares import LinearModelFit

_CONTEXT = gmpy2.context(precision=128)
_TAU = _CONTEXT.mul(2, _CONTEXT.const_pi())


class InformationCriteria(Struct, frozen=True):
    """As R's `logLik`, `AIC` and `BIC`, which count the error variance as a parameter."""

    log_likelihood: Rational
    aic: Rational
    bic: Rational


def compute_information_criteria(
    fit: LinearModelFit, n: Rational, log_weight_sum: float
) -> InformationCriteria:
    """ln L = (Σ ln w − n·(ln(2π·SSE/n) + 1)) / 2, on the scale of the fit. UNDEFINED for a perfect fit."""
    if not (fit.sse > 0 and is_defined(n) and is_defined(log_weight_sum)):
        return InformationCriteria(UNDEFINED, UNDEFINED, UNDEFINED)
    log_variance = gmpy2.mpq(_CONTEXT.log(_CONTEXT.mul(_TAU, fit.sse / n)))
    deviance, parameter_count = n * (log_variance + 1) - gmpy2.mpq(log_weight_sum), n - fit.error_df + 1
    return InformationCriteria(
        -deviance / 2, deviance + 2 * parameter_count, deviance + gmpy2.mpq(_CONTEXT.log(n)) * parameter_count
    )


def sum_log_weights(weights: FloatArray | None) -> float:
    return 0.0 if weights is None else float(np.log(weights).sum())


def compute_press(fit: LinearModelFit, influence: Influence) -> Rational:
    """PRESS = Σ w·(e / (1 − h))², the sum of squared leave-one-out errors. UNDEFINED if a leverage is 1."""
    if not fit.sse:
        return ZERO if (influence.leverage < 1).all() else UNDEFINED
    # Cook's distance is r²·h / (p·(1 − h)), so this is r² / (1 − h) without the cancellation in 1 − h.
    terms = influence.standardized**2 + fit.rank * influence.cooks_distance
    total = float(terms.sum())
    return fit.mse * gmpy2.mpq(total) if math.isfinite(total) else UNDEFINED


def compute_variance_inflations(
    cross_products: CrossProducts, fit: LinearModelFit, has_intercept: bool
) -> list[Rational]:
    """1 / (1 − R²) of each design column on the others, uncentered without an intercept."""
    matrix, inflations = cross_products.matrix, [UNDEFINED]
    for k in range(1, len(fit.coefficients)):
        sum_of_squares = matrix[k][k] - has_intercept * matrix[0][k] ** 2 / matrix[0][0]
        inflations.append(UNDEFINED if k in fit.aliases else fit.unscaled_covariance[k][k] * sum_of_squares)
    return inflations
