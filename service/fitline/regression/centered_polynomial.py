"""Evaluate exact polynomials in x over many rows, in double-double arithmetic with an error bound."""

import math
from collections.abc import Sequence

import numpy as np
from gmpy2 import mpq
from numpy.polynomial.polynomial import polyval

from fitline.formula.model_frame import ModelFrame
from fitline.numerics import double_double
from fitline.numerics.cross_products import expand_affine_powers
from fitline.numerics.decimals import FloatArray, compute_max_abs, scale_by_power_of_two
from fitline.numerics.double_double import (
    RELATIVE_ERROR,
    DoubleDouble,
    evaluate_polynomial,
    from_rational,
    to_scaled_double_double,
)
from fitline.numerics.rational import ZERO, AffineMap, Rational

# Coefficients on the powers of u, lowest first.
type Polynomial = list[DoubleDouble]

# Any central value prevents cancellation, so the median of a small sample suffices.
_CENTER_SAMPLE_SIZE = 101
# u comes from one addition of operands of magnitude at most 1, so its error is absolute, and this small.
_U_ERROR_FRACTION = 1 / 64
# Covers the bits that a low part loses to underflow, which begins at 2⁻¹⁰²² · 2⁵³ = 2⁻⁹⁶⁹.
_UNDERFLOW_BOUND = 2.0**-960


class CenteredCoordinates:
    """The coordinates u = (x − center) / 2ᵃ and y / 2ᵇ.

    Centering prevents cancellation between powers of x. Scaling is exact, and prevents overflow.
    """

    def __init__(self, x: FloatArray, x_map: AffineMap, y: FloatArray) -> None:
        sample = np.sort(x[:: len(x) // _CENTER_SAMPLE_SIZE + 1])
        center = mpq(float(sample[len(sample) // 2]))
        self._x_exponent = math.frexp(compute_max_abs(x))[1]
        self._u_offset = from_rational(-center / mpq(2) ** self._x_exponent)
        self._u_to_x = AffineMap(mpq(2) ** self._x_exponent, center).compose_with(x_map)
        self.y_exponent = math.frexp(compute_max_abs(y))[1]

    def expand_polynomial(self, coefficients: Sequence[Rational]) -> list[Rational]:
        """Rewrite Σ coefficients[k]·xᵏ in powers of u, exactly."""
        powers = expand_affine_powers(self._u_to_x, len(coefficients) - 1)
        terms = list(zip(coefficients, powers, strict=True))
        return [sum((c * power[k] for c, power in terms[k:]), ZERO) for k in range(len(terms))]

    def convert_polynomial(self, coefficients: Sequence[Rational], exponent: int = 0) -> Polynomial:
        """Return `expand_polynomial(coefficients)` / 2^exponent, rounded."""
        return [from_rational(value / mpq(2) ** exponent) for value in self.expand_polynomial(coefficients)]

    def compute_residuals(self, polynomial: Polynomial, u: DoubleDouble, y: FloatArray) -> FloatArray:
        """Return y / 2^y_exponent − polynomial(u), rounded."""
        (y_high, y_low), (high, low) = (
            to_scaled_double_double(y, -self.y_exponent),
            evaluate_polynomial(polynomial, u),
        )
        difference, error = double_double.two_sum(y_high, -high)
        return difference + (error + (y_low - low))

    def compute_u(self, x: FloatArray) -> DoubleDouble:
        return double_double.add(to_scaled_double_double(x, -self._x_exponent), self._u_offset)


def compute_error_bound(polynomial: Polynomial, abs_u: FloatArray | float) -> FloatArray:
    """Bound the error of `evaluate_polynomial` where |u| is at most `abs_u`.

    Horner's scheme contributes ε·Σ|cₖ|·|u|ᵏ. The error δ of u contributes δ·Σk·|cₖ|·|u|ᵏ⁻¹.
    """
    magnitudes = [abs(float(high)) for high, _ in polynomial]
    derivative = [k * magnitude for k, magnitude in enumerate(magnitudes)][1:]
    coefficients = np.array(magnitudes) + np.append(derivative, 0) * _U_ERROR_FRACTION
    return np.asarray(RELATIVE_ERROR * polyval(abs_u, coefficients) + _UNDERFLOW_BOUND)


def compute_residuals(frame: ModelFrame, coefficients: Sequence[Rational]) -> FloatArray:
    """Return y − Σ coefficients[k]·xᵏ for each row. The polynomial need not be the least-squares fit."""
    x, y = frame.raw_x, frame.y
    with np.errstate(all="ignore"):
        coordinates = CenteredCoordinates(x, frame.x_map, y)
        polynomial = coordinates.convert_polynomial(coefficients, coordinates.y_exponent)
        scaled_residuals = [
            coordinates.compute_residuals(polynomial, coordinates.compute_u(x[block]), y[block])
            for block in double_double.iter_blocks(len(frame))
        ]
        return scale_by_power_of_two(np.concatenate(scaled_residuals), coordinates.y_exponent)
