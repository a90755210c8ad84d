"""Build the simple linear regression that summary statistics describe."""

from fitline.formula.model_spec import ModelSpec
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.rational import (
    ONE,
    UNDEFINED,
    Rational,
    divide_or_nan,
    is_defined,
    multiply_or_zero,
)
from fitline.regression.least_squares import LinearModelFit
from fitline.regression.simple_regression import (
    ConstantPredictorError,
    Dispersion,
    SimpleRegression,
    fit_simple_regression,
)
from fitline.regression.summary.deduction import Deduction
from fitline.regression.summary.definitions import RAW_SUM_NAMES, SpreadName


def is_complete(summary: Deduction) -> bool:
    return all(name in summary.values for name in RAW_SUM_NAMES)


def fit_from_summary(summary: Deduction, model: ModelSpec) -> SimpleRegression:
    """What `summary` does not determine is UNDEFINED. A fit through the origin needs a complete summary."""
    n = int(summary["n"]) if is_defined(summary["n"]) else UNDEFINED
    if model.through_origin:
        count, x, y, xx, xy, yy = (summary[name] for name in RAW_SUM_NAMES)
        return fit_simple_regression(CrossProducts(n, ((count, x, y), (x, xx, xy), (y, xy, yy))), model)
    if summary["sxx"] == 0:
        raise ConstantPredictorError
    return SimpleRegression(
        model, n, summary["n"], summary["mean_y"], summary["syy"], _build_linear_model_fit(summary, n), None,
        summary["mean_x"], summary["sxx"], summary["sxy"],
        summary.correlation_sign, summary["x_on_y_slope"], summary["x_on_y_intercept"],
        (_compute_spread(summary, "population", n), _compute_spread(summary, "sample", n - 1)),
    )  # fmt: skip


def _compute_spread(summary: Deduction, spread: SpreadName, divisor: Rational) -> Dispersion:
    if summary.spread == spread:
        return Dispersion(summary["variance_x"], summary["variance_y"], summary["covariance"])
    # A sum of 0 gives 0 even if the divisor is unknown.
    return Dispersion(*(summary[name] and summary[name] / divisor for name in ("sxx", "syy", "sxy")))


def _build_linear_model_fit(summary: Deduction, n: Rational) -> LinearModelFit:
    mean_x, sxx, syy, r_squared = summary["mean_x"], summary["sxx"], summary["syy"], summary["r_squared"]
    sse = multiply_or_zero(syy, 1 - r_squared)
    # Var(slope) = (Syy/Sxx)·(1 − R²)/(n − 2). The ratio does not depend on `spread`, and has three forms.
    ratios = (
        syy and syy / sxx,
        summary["variance_y"] / summary["variance_x"],
        divide_or_nan(summary["slope"] ** 2, r_squared),
    )
    variance_ratio = next(filter(is_defined, ratios), UNDEFINED)
    slope_variance = divide_or_nan(multiply_or_zero(variance_ratio, 1 - r_squared), n - 2)
    # Var(intercept) = MSE/n + x̄²·Var(slope)
    intercept_variance = divide_or_nan(sse, n - 2) * (ONE / n) + multiply_or_zero(mean_x**2, slope_variance)
    # (XᵀX)⁻¹ = [[1/n + x̄²/Sxx, −x̄/Sxx], [−x̄/Sxx, 1/Sxx]]
    off_diagonal = -multiply_or_zero(mean_x, 1 / sxx)
    return LinearModelFit(
        coefficients=(summary["intercept"], summary["slope"]),
        variances=(intercept_variance, slope_variance),
        unscaled_covariance=((ONE / n - mean_x * off_diagonal, off_diagonal), (off_diagonal, 1 / sxx)),
        sse=sse,
        sst=syy,
        r_squared=r_squared,
        regression_df=1,
        error_df=n - 2,
    )
