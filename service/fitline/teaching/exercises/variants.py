"""Generates each learner's data and questions, by rejection sampling of draws that have defects."""

from itertools import combinations

import numpy as np
from gmpy2 import mpq
from msgspec import Struct
from msgspec.structs import replace

from fitline.errors import FitlineError
from fitline.formula.model_frame import ModelFrame
from fitline.numerics.rational import UNDEFINED, Rational, is_defined, to_float, to_rational
from fitline.regression.simple_regression import fit_simple_regression
from fitline.regression.sufficient_statistics import compute_ranges
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion, QuestionContext
from fitline.teaching.concepts.registry import CONCEPTS, build_choice_question, has_unique_choice
from fitline.teaching.exercises.data_generator import (
    MAX_HAND_CALCULATED_POINTS,
    MIN_X_STEPS,
    Grid,
    Point,
    draw_from_pool,
    draw_from_scenario,
)
from fitline.teaching.exercises.deterministic_random import DeterministicRandom
from fitline.teaching.exercises.plan import GENERATOR_VERSION, ExercisePlan, ExerciseQuestion, RowPool
from fitline.teaching.grading.mistakes import compute_mistake_values
from fitline.teaching.precision import Precision
from fitline.teaching.problem import DEFAULT_CONFIDENCE, ProblemData, Question, sanitize_text
from fitline.teaching.quantities import QUANTITIES, compute_expected_value
from fitline.teaching.values import Value, get_components, is_value_defined

R_TOLERANCE = mpq(1, 20)

# The largest share of Sxx that one point may have. Of three evenly spaced points, each end has 1/2.
_MAX_SXX_SHARE = mpq(3, 5)
# A draw's cost grows with n, so large variants, which rarely have defects, are allowed fewer draws.
_MIN_DRAWS, _MAX_DRAWS, _MAX_TOTAL_POINTS = 4, 100, 2_000


class Defects(Struct, frozen=True, order=True):
    """The defects of one draw. Instances compare field by field, so the most serious is first."""

    undefined_count: int = 0
    is_r_out_of_tolerance: bool = False
    # Multiple-choice questions whose answer could change with rounding.
    borderline_count: int = 0
    # Questions in which a mistake's value would be graded as correct.
    undetectable_mistake_count: int = 0
    # Questions in which two mistakes have the same value, so feedback could name the wrong one.
    ambiguous_mistake_count: int = 0
    # Checked only for a scenario that is small enough to calculate by hand.
    has_duplicate_or_high_leverage: bool = False


class GeneratedVariant(Struct, frozen=True):
    """A variant's points, with the fit and the questions that grading needs."""

    frame: ModelFrame
    problem_data: ProblemData
    questions: list[Question | ChoiceQuestion]

    @property
    def numeric_questions(self) -> list[Question]:
        return [question for question in self.questions if isinstance(question, Question)]

    def is_answerable(self, question: Question | ChoiceQuestion) -> bool:
        """False if the answer is undefined, as r is when y is constant."""
        if isinstance(question, ChoiceQuestion):
            return bool(question.choices)
        return is_value_defined(compute_expected_value(self.problem_data, question))


class GenerationResult(Struct, frozen=True):
    variant: GeneratedVariant
    defects: Defects
    draw_count: int


def generate_learner_variant(plan: ExercisePlan, learner: str) -> GeneratedVariant:
    return generate_variant(plan, f"learner:{learner}").variant


def generate_variant(plan: ExercisePlan, seed_label: str) -> GenerationResult:
    """Return the first draw without defects or, if there is none, the one with the least serious."""
    if plan.generator > GENERATOR_VERSION:
        raise FitlineError(
            "conflict",
            f"A later release created this exercise with generator version {plan.generator}; this release "
            f"supports up to {GENERATOR_VERSION}. Upgrade Fitline.",
        )
    rng = DeterministicRandom(plan.secret, seed_label)
    max_draws = max(_MIN_DRAWS, min(_MAX_DRAWS, _MAX_TOTAL_POINTS // plan.n))
    draws: list[tuple[GeneratedVariant, Defects]] = []
    while len(draws) < max_draws:
        if variant := _draw_variant(plan, rng):
            draws.append((variant, defects := _find_defects(plan, variant)))
            if defects == Defects():
                break
    variant, defects = min(draws, key=lambda draw: draw[1])
    return GenerationResult(_insert_choice_questions(plan, variant, seed_label), defects, len(draws))


def _insert_choice_questions(
    plan: ExercisePlan, variant: GeneratedVariant, seed_label: str
) -> GeneratedVariant:
    questions, asked_quantities = list(variant.questions), {spec.quantity for spec in plan.questions}
    for index, spec in enumerate(plan.questions):
        if spec.quantity in CONCEPTS:
            rng = DeterministicRandom(plan.secret, f"question:{index}:{seed_label}")
            context = QuestionContext(variant.problem_data, spec, rng, asked_quantities)
            questions.insert(index, build_choice_question(context))
    return replace(variant, questions=questions)


def has_undetectable_mistake(problem: ProblemData, question: Question) -> bool:
    expected = compute_expected_value(problem, question)
    return any(
        _are_indistinguishable(value, expected, question.precision)
        for _, value in compute_mistake_values(problem, question)
    )


def _has_ambiguous_mistakes(problem: ProblemData, question: Question) -> bool:
    mistake_pairs = combinations(compute_mistake_values(problem, question), 2)
    return any(
        first_name != second_name and _are_indistinguishable(first, second, question.precision)
        for (first_name, first), (second_name, second) in mistake_pairs
    )


def _are_indistinguishable(first: Value, second: Value, precision: Precision) -> bool:
    """Whether the two tolerance intervals overlap, so that one answer could match both."""
    return all(
        abs(a - b) <= precision.compute_tolerance(a) + precision.compute_tolerance(b)
        for a, b in zip(get_components(first), get_components(second), strict=True)
    )


def _draw_variant(plan: ExercisePlan, rng: DeterministicRandom) -> GeneratedVariant | None:
    """Draw the points and the numeric questions. Return None if x is constant."""
    source = plan.source
    points = draw_from_pool(source, rng) if isinstance(source, RowPool) else draw_from_scenario(source, rng)
    xs, ys = (np.array([to_float(point[axis]) for point in points]) for axis in (0, 1))
    if xs.min() == xs.max():
        return None
    frame = ModelFrame.from_xy(np.arange(1, len(points) + 1), xs, ys)
    regression = fit_simple_regression(frame.compute_cross_products())
    problem = ProblemData(regression, *plan.variables, *compute_ranges(frame))
    specs = [spec for spec in plan.questions if spec.quantity in QUANTITIES]
    return GeneratedVariant(frame, problem, [_draw_question(plan, spec, points, rng) for spec in specs])


def _draw_question(
    plan: ExercisePlan, question_spec: ExerciseQuestion, points: list[Point], rng: DeterministicRandom
) -> Question:
    row, at, observed = None, UNDEFINED, UNDEFINED
    match QUANTITIES[question_spec.quantity].required_argument:
        case "row":
            row = question_spec.row or rng.draw_between(1, len(points))
            at, observed = points[row - 1]
        case "at" if question_spec.at is not None:
            at = to_rational(question_spec.at)
        case "at":
            axis = int(question_spec.quantity == "predicted_x")
            at = _draw_value_in_range([point[axis] for point in points], rng)
    custom_prompt = question_spec.prompt and sanitize_text(question_spec.prompt)
    return Question(
        question_spec.quantity,
        plan.get_precision(question_spec),
        at,
        row,
        observed,
        custom_prompt,
        question_spec.confidence or DEFAULT_CONFIDENCE,
        question_spec.weight,
    )


def _draw_value_in_range(values: list[Rational], rng: DeterministicRandom) -> Rational:
    """A round number within the range of `values`, and an integer if they all are."""
    low, high = min(values), max(values)
    if low == high:
        return low
    is_small_integer_range = high - low < MIN_X_STEPS and all(value.denominator == 1 for value in values)
    grid = Grid.from_range(low, high, MIN_X_STEPS, 1.0 if is_small_integer_range else None)
    return to_rational(to_float(rng.draw_between(grid.first, grid.last) * grid.step))


def _find_defects(plan: ExercisePlan, variant: GeneratedVariant) -> Defects:
    problem, r, scenario = variant.problem_data, variant.problem_data.regression.r, plan.scenario
    defined = list(filter(variant.is_answerable, variant.numeric_questions))
    choice_specs = [
        spec for spec in plan.questions if spec.quantity in CONCEPTS and has_unique_choice(problem)
    ]
    return Defects(
        undefined_count=len(plan.questions) - len(defined) - len(choice_specs) + (not is_defined(r)),
        is_r_out_of_tolerance=bool(scenario and not abs(r - to_rational(scenario.r)) <= R_TOLERANCE),
        borderline_count=sum(CONCEPTS[spec.quantity].is_borderline(problem, spec) for spec in choice_specs),
        undetectable_mistake_count=sum(has_undetectable_mistake(problem, question) for question in defined),
        ambiguous_mistake_count=sum(_has_ambiguous_mistakes(problem, question) for question in defined),
        has_duplicate_or_high_leverage=bool(
            scenario and plan.n <= MAX_HAND_CALCULATED_POINTS and _has_duplicate_or_high_leverage(variant)
        ),
    )


def _has_duplicate_or_high_leverage(variant: GeneratedVariant) -> bool:
    regression, n = variant.problem_data.regression, len(variant.frame)
    distinct = {variant.frame.get_rational_point(index)[:2] for index in range(n)}
    max_squared_deviation = max((x - regression.mean_x) ** 2 for x, _ in distinct)
    return len(distinct) < n or max_squared_deviation > _MAX_SXX_SHARE * regression.sxx
