"""The concepts that a multiple-choice question can ask about.

A learner's choices are regenerated on each request. The draws, and the order of each draft's statements,
determine their ids, so changing either requires a new GENERATOR_VERSION.
"""

from collections.abc import Callable

from msgspec import Struct

from fitline.teaching.concepts import changes, conclusions, meaning, residual_pattern
from fitline.teaching.concepts.multiple_choice import (
    ChoiceQuestion,
    QuestionContext,
    QuestionDraft,
    arrange_choices,
)
from fitline.teaching.exercises.plan import ExerciseQuestion
from fitline.teaching.problem import ProblemData, sanitize_text


class Concept(Struct, frozen=True):
    label: str
    draft_question: Callable[[QuestionContext], QuestionDraft]
    # The question options that apply, besides `prompt` and `weight`.
    options: tuple[str, ...] = ()
    # Whether rounding could lead a learner to a different choice.
    is_borderline: Callable[[ProblemData, ExerciseQuestion], bool] = lambda _problem, _spec: False


CONCEPTS = {
    "slope_meaning": Concept("what the slope means", meaning.draft_slope_question),
    "intercept_meaning": Concept("what the intercept means", meaning.draft_intercept_question),
    "direction_strength": Concept(
        "direction and strength",
        meaning.draft_strength_question,
        is_borderline=lambda problem, _: meaning.is_strength_borderline(problem.regression.r),
    ),
    "r_squared_meaning": Concept("what R² means", meaning.draft_r_squared_question),
    "extrapolation": Concept(
        "interpolation or extrapolation", conclusions.draft_extrapolation_question, ("at",)
    ),
    "causation": Concept(
        "whether the data show a cause",
        conclusions.draft_causation_question,
        ("randomized", "alpha"),
        lambda problem, spec: bool(spec.randomized) and conclusions.is_decision_borderline(problem, spec),
    ),
    "test_conclusion": Concept(
        "the conclusion of the test",
        conclusions.draft_test_question,
        ("alpha",),
        conclusions.is_decision_borderline,
    ),
    "residual_pattern": Concept("the fault in a residual plot", residual_pattern.draft_residual_question),
    "shift_effect": Concept("the effect of a shift", changes.draft_shift_question),
    "rescale_effect": Concept("the effect of a rescaling", changes.draft_rescale_question),
    "added_point_effect": Concept("the effect of an added point", changes.draft_added_point_question),
}


def has_unique_choice(problem: ProblemData) -> bool:
    """If the line is flat or fits exactly, some wrong choices become true."""
    return bool(0 < problem.regression.fit.r_squared < 1)


def build_choice_question(context: QuestionContext) -> ChoiceQuestion:
    spec, concept = context.spec, CONCEPTS[context.spec.quantity]
    if not has_unique_choice(context.problem):
        prompt = f"The question on {concept.label} does not apply to these data."
        return ChoiceQuestion(spec.quantity, spec.weight, prompt)
    draft = concept.draft_question(context)
    prompt = f"{draft.premise} {sanitize_text(spec.prompt or '') or draft.task}"
    choices = arrange_choices(draft.statements, context.rng)
    return ChoiceQuestion(spec.quantity, spec.weight, prompt, choices, draft.explanation, draft.plot)
