"""Corrects the wording of an exercise. No text seeds the generator, so variants and scores do not change."""

from dataclasses import dataclass

from msgspec.structs import replace

from fitline.errors import FitlineError
from fitline.teaching.exercises.plan import ExercisePlan, ExerciseQuestion, ScenarioColumn
from fitline.teaching.problem import ProblemVariable
from fitline.teaching.quantities import QUANTITIES


@dataclass(frozen=True, kw_only=True)
class WordingOptions:
    """None leaves a text unchanged. An empty string removes a story, a unit or a custom prompt."""

    name: str | None = None
    story: str | None = None
    prompts: tuple[str | None, ...] | None = None
    x_name: str | None = None
    x_unit: str | None = None
    y_name: str | None = None
    y_unit: str | None = None


def reword_plan(plan: ExercisePlan, wording: WordingOptions) -> ExercisePlan:
    x = _rename_variable(plan.source.x, wording.x_name, wording.x_unit)
    y = _rename_variable(plan.source.y, wording.y_name, wording.y_unit)
    return replace(
        plan,
        name=wording.name or plan.name,
        story=_choose_text(plan.story, wording.story),
        questions=_replace_prompts(plan.questions, wording.prompts),
        scenario=plan.scenario and replace(plan.scenario, x=x, y=y),
        pool=plan.pool and replace(plan.pool, x=x, y=y),
    )


def find_unstated_argument(
    quantity: str, prompt: str | None, at: float | None, row: int | None
) -> str | None:
    """Return `at` or `row` if each variant draws it, and the custom `prompt` has no placeholder for it."""
    argument = QUANTITIES[quantity].required_argument if quantity in QUANTITIES else None
    is_drawn = argument and at is None and row is None
    return argument if prompt and is_drawn and f"{{{argument}}}" not in prompt else None


def _choose_text(current: str | None, replacement: str | None) -> str | None:
    return current if replacement is None else replacement.strip() or None


def _rename_variable[T: ScenarioColumn | ProblemVariable](
    variable: T, name: str | None, unit: str | None
) -> T:
    return replace(variable, name=name or variable.name, unit=_choose_text(variable.unit, unit))


def _replace_prompts(
    questions: list[ExerciseQuestion], prompts: tuple[str | None, ...] | None
) -> list[ExerciseQuestion]:
    if prompts is None:
        return questions
    if len(prompts) != len(questions):
        detail = (
            f"`prompts` has {len(prompts)} items. Give {len(questions)}, in question order, with null for a "
            "prompt that is unchanged."
        )
        raise FitlineError("invalid_input", detail, "prompts")
    reworded = [
        replace(question, prompt=_choose_text(question.prompt, prompt))
        for question, prompt in zip(questions, prompts, strict=True)
    ]
    for index, question in enumerate(reworded):
        if argument := find_unstated_argument(question.quantity, question.prompt, question.at, question.row):
            detail = (
                f"Each learner has their own `{argument}` in question {index + 1}. Write `{{{argument}}}` in "
                "the prompt, where its value belongs."
            )
            raise FitlineError("invalid_input", detail, f"prompts.{index}")
    return reworded
