"""An independent implementation of the expected answers and mistakes, in `fractions.Fraction`."""

from fractions import Fraction
from math import sqrt

import msgspec
import numpy as np
from scipy import stats

from fitline.teaching.exercises.plan import ExercisePlan

SCENARIO = {
    "x": {"name": "study time", "unit": "hours", "min": 1, "max": 10},
    "y": {"name": "score", "unit": "points", "min": 40, "max": 100},
    "n": 6,
    "r": 0.8,
}


def build_exercise_body(*quantities, **overrides):
    questions = [{"quantity": name} for name in quantities or ("slope", "intercept", "prediction")]
    return {"name": "Study", "scenario": SCENARIO, "questions": questions, "decimals": 2} | overrides


def compute_reference(xs, ys, quantity, at=None, row=None):
    """Return the expected answer, and the value of each mistake by name."""
    xs, ys = ([Fraction(str(value)) for value in column] for column in (xs, ys))
    n, at = len(xs), Fraction(str(at or 0))
    mean_x, mean_y = sum(xs) / n, sum(ys) / n
    sxx, syy = sum((x - mean_x) ** 2 for x in xs), sum((y - mean_y) ** 2 for y in ys)
    sxy = sum((x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True))
    b, x_on_y_b = sxy / sxx, sxy / syy
    a, x_on_y_a = mean_y - b * mean_x, mean_x - x_on_y_b * mean_y
    r = sxy / sqrt(sxx * syy)
    residual = ys[row - 1] - a - b * xs[row - 1] if row else 0
    return {
        "slope": (b, {"swapped_axes": x_on_y_b, "intercept_for_slope": a, "wrong_sign": -b}),
        "intercept": (a, {"swapped_axes": x_on_y_a, "slope_for_intercept": b, "wrong_sign": -a}),
        "equation": ((b, a), {"swapped_axes": (x_on_y_b, x_on_y_a), "slope_for_intercept": (a, b)}),
        "r": (r, {"r_squared_for_r": r * r, "wrong_sign": -r}),
        "r_squared": (r * r, {"r_for_r_squared": r}),
        "prediction": (a + b * at, {"swapped_axes": x_on_y_a + x_on_y_b * at}),
        "predicted_x": (x_on_y_a + x_on_y_b * at, {"flipped_line": (at - a) / b if b else None}),
        "residual": (residual, {"residual_reversed": -residual}),
        "population.covariance": (sxy / n, {"sample_for_population": sxy / (n - 1)}),
        "sample.sd_x": (sqrt(sxx / (n - 1)), {"population_for_sample": sqrt(sxx / n)}),
        "mean_x": (mean_x, {}),
        "mean_y": (mean_y, {}),
    }[quantity]


def compute_inference(xs, ys, at=0, confidence=0.95):
    """The slope's test and the intervals, from SciPy."""
    x, y = np.array(xs, dtype=float), np.array(ys, dtype=float)
    fit, n = stats.linregress(x, y), len(x)
    critical_value = stats.t.ppf((1 + confidence) / 2, n - 2)
    sxx = n * x.var()
    margin = critical_value * fit.stderr * sqrt(sxx * (1 + 1 / n) + (at - x.mean()) ** 2)
    predicted = fit.intercept + fit.slope * at
    return {
        "t": fit.slope / fit.stderr,
        "slope_p_value": fit.pvalue,
        "slope_interval": (fit.slope - critical_value * fit.stderr, fit.slope + critical_value * fit.stderr),
        "prediction_interval": (predicted - margin, predicted + margin),
    }


def format_answer(value, decimals=2):
    if isinstance(value, tuple):
        return f"y = {format_answer(value[0], decimals)}x + {format_answer(value[1], decimals)}"
    return f"{float(value):.{decimals}f}"


def solve_variant(variant):
    return [
        compute_reference(variant["x"], variant["y"], question["quantity"], question["at"], question["row"])
        for question in variant["questions"]
    ]


def compute_correct_answers(variant):
    return [format_answer(expected) for expected, _ in solve_variant(variant)]


def build_plan(*questions, **overrides):
    """A plan with a fixed seed. Each of `questions` is a quantity's name, or a question's fields."""
    plan = build_exercise_body() | {
        "generator": 1, "secret": "5ec2e7", "significant_digits": None, "max_attempts": None,
        "reveal": "when_finished", "pool": None,
        "questions": [{"quantity": item} if isinstance(item, str) else item for item in questions],
    }  # fmt: skip
    return msgspec.convert(plan | overrides, ExercisePlan)
