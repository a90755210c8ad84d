"""Validates a new exercise on trial variants, so that the instructor sees its errors before the learners."""

from msgspec.structs import replace

from fitline.errors import FitlineError
from fitline.formatting import format_input
from fitline.numerics.rational import to_float
from fitline.teaching.exercises.data_generator import build_grids
from fitline.teaching.exercises.plan import ExercisePlan, ExerciseScenario
from fitline.teaching.exercises.variants import R_TOLERANCE, generate_variant, has_undetectable_mistake
from fitline.teaching.problem import Question

_TRIAL_COUNT = 5
_MIN_GRID_SIZE = 3
# A decimal with more digits might not round-trip through a double.
_MAX_DIGITS = 14


def validate_plan(plan: ExercisePlan) -> ExercisePlan:
    """Return `plan` with `undetectable_mistake_questions` set. Raise FitlineError if it is infeasible."""
    if plan.scenario:
        _validate_grids(plan.scenario)
    question_numbers: set[int] = set()
    for trial in range(_TRIAL_COUNT):
        result = generate_variant(plan, f"trial:{trial}")
        for index, question in enumerate(result.variant.questions):
            if not result.variant.is_answerable(question):
                detail = (
                    f"`{question.quantity}` is undefined in a variant whose line is flat or fits exactly. "
                    "Use another `quantity`."
                )
                raise FitlineError("invalid_input", detail, f"questions.{index}.quantity")
            if isinstance(question, Question) and has_undetectable_mistake(
                result.variant.problem_data, question
            ):
                question_numbers.add(index + 1)
        if plan.scenario and result.defects.is_r_out_of_tolerance:
            detail = (
                f"The ranges of x and y contain too few values for an r within {to_float(R_TOLERANCE)} of "
                f"`scenario.r` ({format_input(plan.scenario.r)}). Widen the ranges, or decrease `step`."
            )
            raise FitlineError("invalid_input", detail, "scenario.r")
    return replace(plan, undetectable_mistake_questions=sorted(question_numbers))


def _validate_grids(scenario: ExerciseScenario) -> None:
    for axis, grid in zip("xy", build_grids(scenario), strict=True):
        column = f"scenario.{axis}"
        if grid.last - grid.first + 1 < _MIN_GRID_SIZE:
            detail = (
                f"`{column}.step` ({format_input(to_float(grid.step))}) leaves fewer than {_MIN_GRID_SIZE} "
                "values between `min` and `max`. Decrease it."
            )
            raise FitlineError("invalid_input", detail, f"{column}.step")
        decimals = next(
            (count for count in range(_MAX_DIGITS) if 10**count % grid.step.denominator == 0), None
        )
        if decimals is None or max(-grid.first, grid.last) * grid.step * 10**decimals >= 10**_MAX_DIGITS:
            detail = f"The values of `{column}` would exceed {_MAX_DIGITS} digits. Change its unit."
            raise FitlineError("invalid_input", detail, f"{column}.max")
