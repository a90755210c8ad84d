"""The question on a residual plot. A variant has too few points to show a fault, so a sample is simulated."""

from statistics import linear_regression, pstdev

from fitline.numerics.rational import sqrt_to_float
from fitline.teaching.concepts.misconceptions import MisconceptionName
from fitline.teaching.concepts.multiple_choice import QuestionContext, QuestionDraft, QuestionPlot, Statement
from fitline.teaching.exercises.deterministic_random import DeterministicRandom

# Each run of consecutive points has all these noise levels, so that no pattern appears by chance.
_NOISE_LEVELS = (-1.3, -0.7, -0.2, 0.2, 0.7, 1.3)
_POINT_COUNT = 10 * len(_NOISE_LEVELS)
# In the units of _NOISE_LEVELS. Each is far beyond what the noise can produce.
_CURVE_DEPTH, _OUTLIER_SIZE = 6, 7
_MIN_RELATIVE_SPREAD = 0.08

# Each pattern's statement, keyed by the misconception of choosing it for a plot that does not show it.
_PATTERNS: dict[MisconceptionName, tuple[str, str, str]] = {
    "pattern_missed": (
        "No fault: the points form an even band",
        ", so a straight line suits the data",
        "A plot without a fault is a level band of constant width, with no point far outside it. Look again.",
    ),
    "false_curvature": (
        "Curvature: the relationship is not linear",
        ", so a curve would suit them better",
        "Curvature puts the residuals on one side of 0 in the middle, and on the other side at both ends.",
    ),
    "false_unequal_spread": (
        "Unequal spread: the variance is not constant",
        ", so the usual intervals could mislead",
        "Unequal spread makes a fan: the whole band is much wider at one end than at the other.",
    ),
    "false_outlier": (
        "An outlier: one point is far from the rest",
        ", so that case should be checked first",
        "An outlier stands alone, far outside the band that all the other residuals form.",
    ),
}


def draft_residual_question(context: QuestionContext) -> QuestionDraft:
    problem, rng = context.problem, context.rng
    assert problem.range_x
    pattern = rng.draw_item(list(_PATTERNS))
    positions = [(index + _draw_fraction(rng)) / _POINT_COUNT for index in range(_POINT_COUNT)]
    residuals = _simulate_residuals(pattern, positions, rng)
    scale = sqrt_to_float(problem.regression.fit.mse) / pstdev(residuals)
    low, high = problem.range_x
    plot = QuestionPlot(
        title=f"Residuals against {problem.x.name}",
        description=f"Plot of {_POINT_COUNT} residuals of {problem.y.label} against {problem.x.label}.",
        x_label=problem.x.label,
        y_label=f"Residual ({problem.y.unit})" if problem.y.unit else "Residual",
        x=[low + (high - low) * position for position in positions],
        y=[scale * residual for residual in residuals],
    )
    statements = [
        Statement(text, clause).mark_wrong_unless(name == pattern, name, feedback)
        for name, (text, clause, feedback) in _PATTERNS.items()
    ]
    premise = (
        f"Suppose that a line is fitted to a larger sample, over the same range of {problem.x.name}, and "
        "gives this residual plot."
    )
    explanation = _PATTERNS[pattern][2].removesuffix(" Look again.")
    return QuestionDraft(premise, "Which fault, if any, does it show?", statements, explanation, plot)


def _simulate_residuals(
    pattern: MisconceptionName, positions: list[float], rng: DeterministicRandom
) -> list[float]:
    """`positions` are the x values, scaled to the range 0 to 1."""
    levels = [level for _ in positions[:: len(_NOISE_LEVELS)] for level in rng.shuffle_items(_NOISE_LEVELS)]
    errors = [level + 0.6 * (_draw_fraction(rng) - 0.5) for level in levels]
    sign = rng.draw_item((-1, 1))
    match pattern:
        case "false_curvature":
            errors = [
                e + sign * _CURVE_DEPTH * (2 * x - 1) ** 2 for x, e in zip(positions, errors, strict=True)
            ]
        case "false_unequal_spread":
            spreads = [_MIN_RELATIVE_SPREAD + x for x in positions[::sign]]
            errors = [error * spread for error, spread in zip(errors, spreads, strict=True)]
        case "false_outlier":
            errors[rng.draw_between(_POINT_COUNT // 4, 3 * _POINT_COUNT // 4)] = sign * _OUTLIER_SIZE
    slope, intercept = linear_regression(positions, errors)
    return [error - slope * x - intercept for x, error in zip(positions, errors, strict=True)]


def _draw_fraction(rng: DeterministicRandom) -> float:
    return rng.draw_below(1_000) / 1_000
