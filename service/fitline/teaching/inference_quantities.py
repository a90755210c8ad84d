"""The quantities of tests and intervals."""

from fitline.numerics.distributions import compute_t_critical_value
from fitline.numerics.rational import UNDEFINED, Rational, compute_sqrt, to_rational
from fitline.regression.inference import build_correlation_test, compute_f_statistic, compute_model_p_value
from fitline.regression.prediction import predict_y
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantity import Quantity
from fitline.teaching.values import IntervalValue


def compute_critical_value(problem: ProblemData, question: Question) -> Rational:
    return compute_t_critical_value(to_rational(question.confidence), problem.regression.fit.error_df)


def _compute_slope_interval(problem: ProblemData, question: Question) -> IntervalValue:
    margin = compute_critical_value(problem, question) * _compute_slope_std_error(problem, question)
    return IntervalValue.from_margin(problem.regression.slope, margin)


def _compute_prediction_interval(problem: ProblemData, question: Question) -> IntervalValue:
    regression = problem.regression
    variance = regression.fit.mse * (1 + regression.compute_unscaled_variance(question.at))
    margin = compute_critical_value(problem, question) * compute_sqrt(variance)
    return IntervalValue.from_margin(predict_y(problem.regression, question.at), margin)


def _compute_slope_t(problem: ProblemData, _: Question) -> Rational:
    return build_correlation_test(problem.regression).t if problem.regression.model.degree == 1 else UNDEFINED


def _compute_slope_p_value(problem: ProblemData, question: Question) -> Rational:
    """With one predictor, the two-sided t test is the F test."""
    return _compute_p_value(problem, question) if problem.regression.model.degree == 1 else UNDEFINED


def _compute_p_value(problem: ProblemData, _: Question) -> Rational:
    p_value = compute_model_p_value(problem.regression.fit)
    return UNDEFINED if p_value is None else to_rational(p_value)


def _compute_slope_std_error(problem: ProblemData, _: Question) -> Rational:
    regression = problem.regression
    return compute_sqrt(regression.fit.variances[1]) if regression.model.degree == 1 else UNDEFINED


def define_slope_limit(index: int, adjective: str) -> Quantity:
    """One limit of the interval, as in the response of `/fit`."""
    interval = INFERENCE_QUANTITIES["slope_interval"]
    return Quantity(
        f"the {adjective} limit of {interval.label}",
        lambda problem, question: _compute_slope_interval(problem, question)[index],
        interval.method,
        f"the {adjective} limit of {interval.prompt_template}",
        has_confidence=True,
    )


INFERENCE_QUANTITIES = {
    "f": Quantity(
        "the F statistic",
        lambda problem, _: compute_f_statistic(problem.regression.fit),
        "F is the regression's sum of squares divided by SSE / (n − 2), or (n − 2) × R² / (1 − R²).",
        has_unit=False,
    ),
    "p_value": Quantity(
        "the p-value of the F test",
        _compute_p_value,
        "p is the area to the right of F, with 1 and n − 2 degrees of freedom.",
        has_unit=False,
    ),
    "slope_std_error": Quantity(
        "the standard error of the slope",
        _compute_slope_std_error,
        "Divide the standard error of the estimate by √Sxx.",
    ),
    "t": Quantity(
        "the t statistic of the slope",
        _compute_slope_t,
        "t is the slope divided by its standard error.",
        "the t statistic for testing whether the population slope is 0",
        has_unit=False,
    ),
    "slope_p_value": Quantity(
        "the p-value of the slope",
        _compute_slope_p_value,
        "p is the area in both tails beyond t, with n − 2 degrees of freedom.",
        "the two-sided p-value for testing whether the population slope is 0",
        has_unit=False,
    ),
    "t_critical": Quantity(
        "the critical value t*",
        compute_critical_value,
        "With n − 2 degrees of freedom, the area between −t* and t* is the confidence level.",
        "the critical value t* for a {level} confidence interval for the slope",
        has_unit=False,
        has_confidence=True,
    ),
    "slope_interval": Quantity(
        "the confidence interval for the slope",
        _compute_slope_interval,
        "The limits are the slope ± t* × its standard error, where t* has n − 2 degrees of freedom.",
        "the {level} confidence interval for the slope",
        kind="interval",
        has_confidence=True,
    ),
    "prediction_interval": Quantity(
        "a prediction interval",
        _compute_prediction_interval,
        "The limits are ŷ ± t* × Se × √(1 + 1/n + (x − x̄)² / Sxx), where t* has n − 2 degrees of freedom.",
        "the {level} prediction interval for {y} in one new case, when {x} is {at}",
        "at",
        kind="interval",
        has_confidence=True,
    ),
}
