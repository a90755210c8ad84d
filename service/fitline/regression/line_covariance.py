"""HC3 variances of a line on many rows, in floating point with an error bound.

Variance k is Σ (d·gₖ)², with d = w·e / (1 − h) and gₖ = ((XᵀWX)⁻¹t)ₖ, which is linear in x. No term is
negative, so the sum cannot cancel. Only the residual e needs double-double.
For a curve, the powers of x would cancel within gₖ, and cost the last digit.
"""

import math

import numpy as np
from gmpy2 import mpq
from numpy.polynomial.polynomial import polyval

from fitline.numerics.decimals import compute_max_abs, scale_by_power_of_two
from fitline.numerics.design import Design
from fitline.numerics.double_double import RELATIVE_ERROR, UNIT_ROUNDOFF, iter_blocks
from fitline.numerics.rational import IDENTITY, Rational, get_binary_exponent, to_float
from fitline.regression.centered_polynomial import CenteredCoordinates, compute_error_bound
from fitline.regression.least_squares import LinearModelFit
from fitline.regression.leverage import compute_leverage_coefficients

# With fewer rows, the exact middle matrix takes no longer.
MIN_ROWS = 2_048
# Of a standard error. Adding the 8,192 terms of a block contributes at most 2⁻⁴¹ more, in any order.
_RELATIVE_TOLERANCE = 2.0**-43
# Covers what the squares of values at most about 1 lose to underflow.
_UNDERFLOW_BOUND = 2.0**-460


def approximate_hc3_variances(design: Design, fit: LinearModelFit) -> tuple[Rational, ...] | None:
    """Return None unless `design` is a long line, and the error bound meets the tolerance."""
    is_line = design.is_polynomial and len(fit.coefficients) == 2
    if len(design) < MIN_ROWS or not is_line or fit.aliases or not fit.sse:
        return None
    with np.errstate(all="ignore"):
        return _sum_variances(design, fit)


def _sum_variances(design: Design, fit: LinearModelFit) -> tuple[Rational, ...] | None:
    (x, y), weights = design.variables, design.weights
    coordinates = CenteredCoordinates(x, design.value_maps.get(0, IDENTITY), y)
    # Scaled by this power of two, no weight exceeds 1.
    weight_exponent = 0 if weights is None else math.frexp(compute_max_abs(weights))[1]
    fit_polynomial = coordinates.convert_polynomial(fit.coefficients, coordinates.y_exponent)
    leverage_polynomial = coordinates.convert_polynomial(compute_leverage_coefficients(fit), -weight_exponent)
    leverage_coefficients = np.array([high for high, _ in leverage_polynomial])
    exact_gains = [coordinates.expand_polynomial(row) for row in fit.unscaled_covariance]
    exponents = [get_binary_exponent(max(map(abs, row))) + 1 for row in exact_gains]
    gains = np.array([
        [to_float(value / mpq(2) ** exponent) for value in row]
        for row, exponent in zip(exact_gains, exponents, strict=True)
    ])  # fmt: skip

    block_sums, squared_norms, max_u, min_complement = [], np.zeros(2), 0.0, np.float64(1.0)
    for block in iter_blocks(len(design)):
        u = coordinates.compute_u(x[block])
        w = 1.0 if weights is None else scale_by_power_of_two(weights[block], -weight_exponent)
        complement = 1 - w * polyval(u[0], leverage_coefficients)
        # The rows are d and d·u.
        terms = np.empty((2, len(complement)))
        np.divide(w * coordinates.compute_residuals(fit_polynomial, u, y[block]), complement, out=terms[0])
        np.multiply(terms[0], u[0], out=terms[1])
        block_sums.append(np.square(gains @ terms).sum(axis=1))
        squared_norms += np.vecdot(terms, terms)
        max_u, min_complement = max(max_u, compute_max_abs(u[0])), complement.min(initial=min_complement)
    if not (min_complement > 0 and np.isfinite(2 * np.sum(block_sums))):
        return None
    sums = np.array([math.fsum(column) for column in zip(*block_sums, strict=True)])

    # Each error is bounded as a norm over the rows. A term has at most 9 roundings, and u has an absolute
    # error too, which multiplies d.
    norms = np.sqrt(squared_norms)
    term_errors = 9 * UNIT_ROUNDOFF * norms + [0, RELATIVE_ERROR * norms[0]]
    residual_error = compute_error_bound(fit_polynomial, max_u) + RELATIVE_ERROR
    term_errors += residual_error / min_complement * math.sqrt(len(design)) * np.array([1, max_u])
    rounding_error = 16 * UNIT_ROUNDOFF * polyval(max_u, abs(leverage_coefficients))
    leverage_error = rounding_error + compute_error_bound(leverage_polynomial, max_u)
    errors = abs(gains) @ term_errors + np.sqrt(sums) * leverage_error / min_complement + _UNDERFLOW_BOUND
    # Without an intercept, the constant's gains and variance are exactly 0.
    if not ((errors < _RELATIVE_TOLERANCE * np.sqrt(sums)) | ~gains.any(axis=1)).all():
        return None
    return tuple(
        mpq(value) * mpq(4) ** (exponent + weight_exponent + coordinates.y_exponent)
        for value, exponent in zip(sums.tolist(), exponents, strict=True)
    )
