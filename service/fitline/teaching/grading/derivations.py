"""The formulas by which learners derive one quantity from others."""

import sys
from collections.abc import Callable

from fitline.numerics.distributions import compute_f_p_value
from fitline.numerics.rational import ONE, UNDEFINED, Rational, compute_sqrt, divide_or_nan, to_rational
from fitline.teaching.quantities import SPREAD_DIVISORS
from fitline.teaching.values import IntervalValue, Value

type Derivation = Callable[..., Value]


def _compute_signed_root(square: Rational, sign_source: Rational) -> Rational:
    return compute_sqrt(square) * (-1 if sign_source < 0 else 1)


def _compute_two_sided_p_value(t: Rational, n: Rational) -> Rational:
    """`n` can be any number that a learner typed."""
    if not 2 < n <= sys.float_info.max:
        return UNDEFINED
    p_value = compute_f_p_value(divide_or_nan(t * t, t * t + n - 2), 1, n - 2)
    return UNDEFINED if p_value is None else to_rational(p_value)


def _derive_prediction_interval(center: Rational, *inputs: Rational) -> IntervalValue:
    critical_value, sd, n, mean_x, sxx, at = inputs
    variance_factor = 1 + divide_or_nan(ONE, n) + divide_or_nan((at - mean_x) ** 2, sxx)
    return IntervalValue.from_margin(center, critical_value * sd * compute_sqrt(variance_factor))


_MARGIN_INPUTS = "t_critical residual_sd n mean_x sxx at"

# For each quantity, its derivations keyed by their space-delimited inputs. An input is the name of a
# quantity, or a question's `at` or `observed`.
DERIVATIONS: dict[str, dict[str, Derivation]] = {
    "slope": {"sxy sxx": divide_or_nan, "equation": lambda line: line[0]},
    "intercept": {"mean_y slope mean_x": lambda y, b, x: y - b * x, "equation": lambda line: line[1]},
    "equation": {
        "slope intercept": lambda b, a: (b, a),
        "slope mean_x mean_y": lambda b, x, y: (b, y - b * x),
        "sxy sxx mean_x mean_y": lambda xy, xx, x, y: (divide_or_nan(xy, xx), y - divide_or_nan(xy, xx) * x),
    },
    "r": {
        "sxy sxx syy": lambda xy, xx, yy: divide_or_nan(xy, compute_sqrt(xx * yy)),
        "r_squared slope": _compute_signed_root,
        "slope x_on_y.slope": lambda b, x_on_y_slope: _compute_signed_root(b * x_on_y_slope, b),
    },
    "r_squared": {
        "r": lambda r: r * r,
        "sse syy": lambda sse, yy: 1 - divide_or_nan(sse, yy),
        "sxy sxx syy": lambda xy, xx, yy: divide_or_nan(xy * xy, xx * yy),
    },
    "adjusted_r_squared": {
        "r_squared n": lambda r_squared, n: 1 - divide_or_nan((1 - r_squared) * (n - 1), n - 2)
    },
    "prediction": {
        "intercept slope at": lambda a, b, at: a + b * at,
        "mean_y slope mean_x at": lambda y, b, x, at: y + b * (at - x),
        "equation at": lambda line, at: line[1] + line[0] * at,
    },
    "residual": {
        "observed intercept slope at": lambda observed, a, b, at: observed - (a + b * at),
        "observed mean_y slope mean_x at": lambda observed, y, b, x, at: observed - (y + b * (at - x)),
        "observed equation at": lambda observed, line, at: observed - (line[1] + line[0] * at),
        "observed prediction": lambda observed, prediction: observed - prediction,
    },
    "predicted_x": {
        "x_on_y.intercept x_on_y.slope at": lambda a, b, at: a + b * at,
        "mean_x x_on_y.slope mean_y at": lambda x, b, y, at: x + b * (at - y),
    },
    "x_on_y.slope": {"sxy syy": divide_or_nan, "r_squared slope": divide_or_nan},
    "x_on_y.intercept": {"mean_x x_on_y.slope mean_y": lambda x, b, y: x - b * y},
    "sse": {
        "syy slope sxy": lambda yy, b, xy: yy - b * xy,
        "syy r_squared": lambda yy, r_squared: yy * (1 - r_squared),
    },
    "residual_sd": {"sse n": lambda sse, n: compute_sqrt(divide_or_nan(sse, n - 2))},
    "slope_std_error": {"residual_sd sxx": lambda sd, xx: divide_or_nan(sd, compute_sqrt(xx))},
    "t": {
        "slope slope_std_error": divide_or_nan,
        "r n": lambda r, n: divide_or_nan(r * compute_sqrt(n - 2), compute_sqrt(1 - r * r)),
    },
    "slope_p_value": {"t n": _compute_two_sided_p_value},
    "slope_interval": {
        "slope t_critical slope_std_error": lambda b, t, error: IntervalValue.from_margin(b, t * error)
    },
    "prediction_interval": {
        f"prediction {_MARGIN_INPUTS}": _derive_prediction_interval,
        f"intercept slope {_MARGIN_INPUTS}": lambda a, b, *rest: _derive_prediction_interval(
            a + b * rest[-1], *rest
        ),
        f"equation {_MARGIN_INPUTS}": lambda line, *rest: _derive_prediction_interval(
            line[1] + line[0] * rest[-1], *rest
        ),
    },
    "f": {
        "t": lambda t: t * t,
        "r_squared n": lambda r_squared, n: divide_or_nan(r_squared * (n - 2), 1 - r_squared),
        "syy sse n": lambda yy, sse, n: divide_or_nan((yy - sse) * (n - 2), sse),
    },
}

for _spread in SPREAD_DIVISORS:
    _covariance, _standard_deviations = f"{_spread}.covariance", f"{_spread}.sd_x {_spread}.sd_y"
    _divide: Derivation = (
        divide_or_nan if _spread == "population" else lambda total, n: divide_or_nan(total, n - 1)
    )
    DERIVATIONS |= {
        f"{_spread}.variance_x": {"sxx n": _divide},
        f"{_spread}.variance_y": {"syy n": _divide},
        _covariance: {"sxy n": _divide},
        f"{_spread}.sd_x": {f"{_spread}.variance_x": compute_sqrt},
        f"{_spread}.sd_y": {f"{_spread}.variance_y": compute_sqrt},
    }
    DERIVATIONS["slope"] |= {
        f"{_covariance} {_spread}.variance_x": divide_or_nan,
        f"r {_standard_deviations}": lambda r, x, y: divide_or_nan(r * y, x),
    }
    DERIVATIONS["r"] |= {
        f"{_covariance} {_standard_deviations}": lambda covariance, x, y: divide_or_nan(covariance, x * y),
        f"slope {_standard_deviations}": lambda b, x, y: divide_or_nan(b * x, y),
    }
    DERIVATIONS["x_on_y.slope"][f"{_covariance} {_spread}.variance_y"] = divide_or_nan
