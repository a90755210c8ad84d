"""P-values and critical values of the F, t and normal distributions, from exact statistics."""

import math

import gmpy2
import numpy as np
from scipy import special

from fitline.numerics.decimals import FloatArray
from fitline.numerics.rational import UNDEFINED, Rational, is_defined

# Doubles lose precision below 2e-308, so smaller probabilities and arguments are computed in logarithms.
_MIN_DIRECT_VALUE = 1e-290
# A few units in the last place of 1: a further factor of the continued fraction would change nothing.
_CONVERGENCE_TOLERANCE = 1e-15
# Only a safeguard: far in the tail, the continued fraction converges in a few terms.
_MAX_ITERATIONS = 1_000
# Far below this `alpha`, SciPy's t quantile is infinite.
_MIN_DIRECT_ALPHA = 1e-100
# Below `_MIN_DIRECT_ALPHA`, each Newton step gains at least two digits.
_NEWTON_STEPS = 10


def compute_f_p_value(r_squared: Rational, effect_df: Rational, error_df: Rational) -> float | None:
    """Return P(F > f) for the partial `r_squared` = SS(effect) / (SS(effect) + SS(error)).

    P(F > f) = I₁₋ᵣ²(error_df/2, effect_df/2), the regularized incomplete beta function.
    """
    if not (error_df > 0 and effect_df > 0 and is_defined(r_squared)):
        return None
    a, b = float(error_df) / 2, float(effect_df) / 2
    # Round the smaller of R² and 1 − R², since rounding the larger would lose the other's digits.
    # By symmetry, I₁₋ₓ(a, b) = 1 − Iₓ(b, a).
    if (x := float(r_squared)) < 0.5:
        return float(special.betaincc(b, a, x))
    complement = 1 - r_squared
    if 0 < (x := float(complement)) < _MIN_DIRECT_VALUE or (complement and not x):
        return math.exp(_compute_log_incomplete_beta(a, b, complement))
    return float(special.betainc(a, b, x))


def compute_f_p_values(
    r_squared: FloatArray, complement: FloatArray, effect_df: float, error_df: FloatArray
) -> FloatArray:
    """Return `compute_f_p_value` from the rounded R² and 1 − R², which must exceed _MIN_DIRECT_VALUE."""
    a, b, is_weak = error_df / 2, effect_df / 2, r_squared < 0.5
    p_values = np.empty(len(a))
    p_values[is_weak] = special.betaincc(b, a[is_weak], r_squared[is_weak])
    p_values[~is_weak] = special.betainc(a[~is_weak], b, complement[~is_weak])
    return p_values


def compute_log10_f_p_value(r_squared: Rational, effect_df: Rational, error_df: Rational) -> float | None:
    """Return log₁₀ of `compute_f_p_value`, finite where that underflows. None if p is exactly 0."""
    p_value = compute_f_p_value(r_squared, effect_df, error_df)
    if p_value is None or r_squared == 1:
        return None
    a, b = float(error_df) / 2, float(effect_df) / 2
    if p_value > 0.5:
        # Adding 0.0 turns −0.0 into 0.0.
        return math.log1p(-special.betainc(b, a, float(r_squared))) / math.log(10) + 0.0
    if p_value > _MIN_DIRECT_VALUE:
        return math.log10(p_value)
    return _compute_log_incomplete_beta(a, b, 1 - r_squared) / math.log(10)


def compute_t_p_values(t: FloatArray, error_df: FloatArray) -> FloatArray:
    """Return the two-sided p-value of each t statistic, or NaN where it is NaN."""
    return 2 * special.stdtr(error_df, -abs(t))


def compute_t_critical_value(confidence: Rational, error_df: Rational) -> Rational:
    """Return the half-width of a two-sided t interval, in standard errors."""
    if not error_df > 0:
        return UNDEFINED
    if (alpha := 1 - confidence) < _MIN_DIRECT_ALPHA:
        return _invert_far_t_tail(float(error_df), alpha)
    return gmpy2.mpq(compute_t_bound(float(error_df), float(alpha)))


def compute_t_bound(df: float, alpha: float) -> float:
    """Return the value that |t| exceeds with probability `alpha`."""
    # Far in the lower tail, SciPy returns +inf.
    return abs(float(special.stdtrit(df, alpha / 2)))


def compute_normal_critical_value(confidence: Rational) -> float:
    return -float(special.ndtri(float((1 - confidence) / 2)))


def compute_log(value: Rational) -> float:
    """Return ln(value) for a positive rational of any magnitude. Near 1, log1p avoids cancellation."""
    return math.log1p(float(value - 1)) if 0.5 < value < 2 else float(gmpy2.log(value))


def _invert_far_t_tail(df: float, alpha: Rational) -> Rational:
    """Solve ln Iₓ(df/2, 1/2) = ln `alpha` for x = df / (df + t²). Its slope in ln x is nearly df/2."""
    a, log_alpha = df / 2, compute_log(alpha)
    log_x = log_alpha / a
    for _ in range(_NEWTON_STEPS):
        x = 1 / (1 + gmpy2.mpq(gmpy2.expm1(-log_x)))
        log_x += (log_alpha - _compute_log_incomplete_beta(a, 0.5, x)) / a
    return gmpy2.mpq(gmpy2.sqrt(df * gmpy2.expm1(-log_x)))


def _compute_log_incomplete_beta(a: float, b: float, x: Rational) -> float:
    """Return ln Iₓ(a, b) for x far in the lower tail.

    Iₓ(a, b) = xᵃ(1 − x)ᵇ / (a·B(a, b)) / (1 + d₁/(1 + d₂/(1 + …))), with
    d₂ₘ = m(b − m)x / ((a + 2m − 1)(a + 2m)) and d₂ₘ₊₁ = −(a + m)(a + b + m)x / ((a + 2m)(a + 2m + 1)).
    Lentz's method evaluates the fraction as a product of ratios of successive convergents.
    """
    log_prefactor = a * compute_log(x) + b * compute_log(1 - x) - math.log(a) - float(special.betaln(a, b))
    fraction, numerator_ratio, denominator_ratio, rounded_x = 1.0, 1.0, 0.0, float(x)
    for k in range(1, _MAX_ITERATIONS):
        m = k // 2
        d = rounded_x * (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) / ((a + k - 1) * (a + k))
        numerator_ratio, denominator_ratio = 1 + d / numerator_ratio, 1 / (1 + d * denominator_ratio)
        factor = numerator_ratio * denominator_ratio
        fraction *= factor
        if k % 2 and abs(factor - 1) < _CONVERGENCE_TOLERANCE:
            break
    return log_prefactor - math.log(fraction)
