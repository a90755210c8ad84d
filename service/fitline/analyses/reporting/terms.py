"""The coefficient table: each estimate with its standard error, t test and confidence interval."""

from collections.abc import Sequence

from msgspec import Struct

from fitline.numerics.distributions import compute_t_critical_value
from fitline.numerics.rational import Rational, Rounder, compute_sqrt, is_defined
from fitline.regression.inference import Alternative, TTest, build_t_test
from fitline.regression.least_squares import LinearModelFit

type Interval = tuple[float | None, float | None]


class Term(Struct, frozen=True):
    term: str
    estimate: float | None
    std_error: float | None
    t: float | None
    p_value: float | None
    confidence_interval: Interval | None
    variance_inflation: float | None


def build_coefficient_table(
    fit: LinearModelFit,
    names: Sequence[str],
    inflations: Sequence[Rational],
    has_intercept: bool,
    confidence: Rational,
    rounder: Rounder,
    slope_hypothesis: tuple[TTest, Alternative] | None = None,
) -> list[Term]:
    """Each coefficient gets a two-sided test against 0, unless `slope_hypothesis` replaces the slope's."""
    critical_value = compute_t_critical_value(confidence, fit.error_df)
    terms = []
    for index, (name, estimate, variance) in enumerate(
        zip(names, fit.coefficients, fit.variances, strict=True)
    ):
        if index in fit.aliases or (index == 0 and not has_intercept):
            terms.append(Term(name, None if index in fit.aliases else 0.0, None, None, None, None, None))
            continue
        default: tuple[TTest, Alternative] = build_t_test(estimate, variance, fit.error_df), "two_sided"
        test, alternative = slope_hypothesis if index == 1 and slope_hypothesis else default
        std_error = compute_sqrt(variance)
        term = Term(
            term=name,
            estimate=rounder.round(estimate),
            std_error=rounder.round(std_error),
            t=rounder.round(test.t),
            p_value=test.compute_p_value(alternative),
            confidence_interval=round_interval(estimate, critical_value * std_error, rounder),
            variance_inflation=rounder.round(inflations[index]),
        )
        terms.append(term)
    return terms


def round_interval(center: Rational, margin: Rational, rounder: Rounder) -> Interval | None:
    low, high = center - margin, center + margin
    return (rounder.round(low), rounder.round(high)) if is_defined(low) else None
