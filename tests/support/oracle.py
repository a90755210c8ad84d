"""Least squares by the textbook, in `fractions.Fraction`. It shares no code with the product."""

import math
from decimal import Decimal
from fractions import Fraction


def to_fraction(value):
    """Returns the exact value of an input: a decimal of at most 15 digits, or else the double."""
    shortest = Decimal(repr(float(value))).normalize()
    _, digits, exponent = shortest.as_tuple()
    is_decimal = abs(shortest) < 10**15 and len(digits) <= 15 and exponent >= -15
    return Fraction(shortest) if is_decimal else Fraction(float(value))


def round_to_double(value):
    """None where the value is undefined or does not fit in a double."""
    if value is None:
        return None
    try:
        rounded = float(value)
    except OverflowError:
        return None
    return None if value and not rounded else rounded


def round_sqrt(value):
    """The double nearest to the square root."""
    if value is None:
        return None
    # Every rounding boundary is a multiple of 1 / scale, so the midpoint of two adjacent multiples rounds
    # as any root between them does.
    scale = 2**1075
    floor, remainder = divmod(value.numerator * scale**2, value.denominator)
    root = math.isqrt(floor)
    is_inexact = bool(remainder) or root**2 != floor
    return round_to_double(Fraction(2 * root + is_inexact, 2 * scale))


def divide_or_none(a, b):
    return None if a is None or not b else a / b


def fit_line(x, y, weights=None):
    """The fields of `fit` that must be exact, for Fraction inputs."""
    n, w = len(x), weights or [1] * len(x)
    total = sum(w)
    mean_x, mean_y = (sum(a * b for a, b in zip(w, v, strict=True)) / total for v in (x, y))
    deviations = [(c, a - mean_x, b - mean_y) for c, a, b in zip(w, x, y, strict=True)]
    sxx, sxy, syy = (sum(g[0] * g[i] * g[j] for g in deviations) for i, j in ((1, 1), (1, 2), (2, 2)))
    slope = sxy / sxx
    sse = sum(c * (b - slope * a) ** 2 for c, a, b in deviations)
    r_squared = divide_or_none(sxy * sxy, sxx * syy)
    r, mse = round_sqrt(r_squared), divide_or_none(sse, n - 2)

    def describe_spread(divisor):
        return {
            "variance_x": round_to_double(sxx / divisor),
            "variance_y": round_to_double(syy / divisor),
            "covariance": round_to_double(sxy / divisor),
            "sd_x": round_sqrt(sxx / divisor),
            "sd_y": round_sqrt(syy / divisor),
        }

    x_on_y = syy and {
        "slope": round_to_double(sxy / syy),
        "intercept": round_to_double(mean_x - sxy / syy * mean_y),
    }
    return {
        "n": n,
        "slope": round_to_double(slope),
        "intercept": round_to_double(mean_y - slope * mean_x),
        "r": r and (r if sxy > 0 else -r),
        "r_squared": round_to_double(r_squared),
        "adjusted_r_squared": round_to_double(1 - mse * (n - 1) / syy) if n > 2 and syy else None,
        "residual_sd": round_sqrt(mse),
        "slope_std_error": round_sqrt(divide_or_none(mse, sxx)),
        "mean_x": round_to_double(mean_x),
        "mean_y": round_to_double(mean_y),
        "sxx": round_to_double(sxx),
        "sxy": round_to_double(sxy),
        "syy": round_to_double(syy),
        "sse": round_to_double(sse),
        "population": describe_spread(total),
        "sample": describe_spread(Fraction(total) * (n - 1) / n),
        "x_on_y": x_on_y or None,
    }


def fit_line_to_inputs(x, y, weights=None):
    return fit_line(
        *([to_fraction(value) for value in column] for column in (x, y, weights) if column is not None)
    )


def assert_fit(fit, expected):
    assert {key: fit[key] for key in expected} == expected


def solve_least_squares(design, y, weights=None):
    """Coefficients and (XᵀWX)⁻¹, by Gauss–Jordan elimination on the normal equations."""
    size, w = len(design[0]), weights or [1] * len(y)
    rows = [
        [sum(c * row[i] * row[j] for c, row in zip(w, design, strict=True)) for j in range(size)]
        + [Fraction(i == j) for j in range(size)]
        + [sum(c * row[i] * value for c, row, value in zip(w, design, y, strict=True))]
        for i in range(size)
    ]
    for k in range(size):
        rows[k] = pivot = [value / rows[k][k] for value in rows[k]]
        rows = [r if r is pivot else [a - r[k] * b for a, b in zip(r, pivot, strict=True)] for r in rows]
    return [row[-1] for row in rows], [row[size:-1] for row in rows]
