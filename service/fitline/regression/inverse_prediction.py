"""Inverse prediction: the set of x whose prediction interval contains an observed y."""

from fitline.numerics.rational import UNDEFINED, Rational, compute_sqrt
from fitline.regression.least_squares import LinearModelFit


def compute_fieller_interval(
    line: LinearModelFit, y: Rational, y_variance: tuple[Rational, Rational, Rational], t: Rational
) -> tuple[Rational, Rational]:
    """Return the center and margin of the x with (y − ŷ)² ≤ t²·MSE·(v(x) + 1/w(x)), UNDEFINED if unbounded.

    v is the line's unscaled variance, and `y_variance` holds the coefficients of 1/w on 1, x and x².
    """
    (intercept, slope), ((v0, v1), (_, v2)) = line.coefficients, line.unscaled_covariance
    scale, offset = t * t * line.mse, y - intercept
    # a·x² − 2b·x + c ≤ 0
    a = slope * slope - scale * (v2 + y_variance[2])
    b = slope * offset + scale * (v1 + y_variance[1] / 2)
    c = offset * offset - scale * (v0 + y_variance[0])
    return (b / a, compute_sqrt(b * b - a * c) / a) if a > 0 else (UNDEFINED, UNDEFINED)
