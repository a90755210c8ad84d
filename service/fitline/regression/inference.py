"""Tests and confidence intervals for a fit, its coefficients and its correlation."""

import math
from typing import Literal

from msgspec import Struct

from fitline.numerics.distributions import compute_f_p_value, compute_log, compute_normal_critical_value
from fitline.numerics.rational import ZERO, Rational, compute_sqrt, divide_or_nan, is_defined, sign
from fitline.regression.least_squares import LinearModelFit
from fitline.regression.simple_regression import SimpleRegression

type Alternative = Literal["two_sided", "less", "greater"]


class TTest(Struct, frozen=True):
    """t = direction·√(squared_effect / variance). They are separate because `variance` can be 0."""

    direction: Rational
    squared_effect: Rational
    variance: Rational
    df: Rational

    @property
    def t(self) -> Rational:
        t_squared = divide_or_nan(self.squared_effect, self.variance)
        return self.direction * compute_sqrt(t_squared) if t_squared else ZERO

    def compute_p_value(self, alternative: Alternative = "two_sided") -> float | None:
        partial_r_squared = divide_or_nan(self.squared_effect, self.squared_effect + self.df * self.variance)
        two_sided = compute_f_p_value(partial_r_squared, 1, self.df)
        if two_sided is None or alternative == "two_sided":
            return two_sided
        if self.squared_effect and not is_defined(self.direction):
            return None
        return two_sided / 2 if (self.direction > 0) == (alternative == "greater") else 1 - two_sided / 2


def build_t_test(estimate: Rational, variance: Rational, df: Rational, null_value: Rational = ZERO) -> TTest:
    effect = estimate - null_value
    return TTest(sign(effect), effect * effect, variance, df)


def build_correlation_test(regression: SimpleRegression) -> TTest:
    """Test r = 0. It equals the test of slope = 0, and needs only n and r."""
    r_squared, df = regression.fit.r_squared, regression.fit.error_df
    return TTest(regression.correlation_sign, r_squared, divide_or_nan(1 - r_squared, df), df)


def compute_f_statistic(fit: LinearModelFit) -> Rational:
    """Return the overall F, which is UNDEFINED for a perfect fit."""
    return divide_or_nan(fit.r_squared * fit.error_df, (1 - fit.r_squared) * fit.regression_df)


def compute_model_p_value(fit: LinearModelFit) -> float | None:
    """Return the p-value of the overall F test."""
    return compute_f_p_value(fit.r_squared, fit.regression_df, fit.error_df)


def compute_fisher_interval(regression: SimpleRegression, confidence: Rational) -> tuple[float, float] | None:
    """Return the confidence interval for r by Fisher's z transformation."""
    r, unexplained, df = regression.r, 1 - regression.fit.r_squared, regression.fit.error_df
    if not (is_defined(r) and df > 1):
        return None
    if not unexplained:
        return float(r), float(r)
    # atanh |r| = ln((1 + |r|)² / (1 − r²)) / 2, which stays accurate where r rounds to 1.
    z = math.copysign(compute_log((1 + abs(r)) ** 2 / unexplained) / 2, r)
    margin = compute_normal_critical_value(confidence) / math.sqrt(df - 1)
    return math.tanh(z - margin), math.tanh(z + margin)
