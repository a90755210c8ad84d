"""An exercise as a quiz that an LMS grades itself: fixed variants, with their plots and solutions."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from fitline.numerics.budget import Budget
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion, QuestionPlot
from fitline.teaching.exercises.plan import ExercisePlan
from fitline.teaching.exercises.variants import GeneratedVariant, GenerationResult, generate_variant
from fitline.teaching.export.fields import QuizField, build_fields
from fitline.teaching.problem import sanitize_text, split_paragraphs
from fitline.teaching.rendering.html import escape_html, render_html_table
from fitline.teaching.solution_step import SolutionStep, SolutionTable
from fitline.teaching.solutions.display_numbers import format_prose_number
from fitline.teaching.solutions.variant_solution import build_variant_solution

# Enough significant digits for any double to round-trip.
ROUND_TRIP_DIGITS = 17

# Measured costs: of one draw, for each point and each question, and of one plot and one field.
_POINT_SECONDS, _QUESTION_SECONDS, _PLOT_SECONDS, _FIELD_SECONDS = 2e-5, 6e-5, 8e-3, 1e-3
# The costs of one solution, and of each data row that is written with it. They also bound the file's size.
_SOLUTION_SECONDS, _COPIED_ROW_SECONDS = 3e-3, 6e-6
# The number of variants generated first, to estimate the cost of all.
_COST_SAMPLE_SIZE = 3


class PlotRenderer(Struct, frozen=True):
    """Each function returns a PNG."""

    render_data: Callable[[GeneratedVariant], bytes]
    render_question: Callable[[QuestionPlot], bytes]


class QuizImage(Struct, frozen=True):
    name: str
    description: str
    png: bytes

    def render_html(self, base_url: str) -> str:
        return f'<p><img src="{base_url}/{self.name}" alt="{escape_html(self.description)}"></p>'


class QuizEntry(Struct, frozen=True):
    variant: GeneratedVariant
    fields: list[QuizField | None]
    data_image: QuizImage
    # By index in `fields`.
    field_images: dict[int, QuizImage]

    def format_data_rows(self) -> list[list[str]]:
        frame = self.variant.frame
        pairs = (frame.get_rational_point(index)[:2] for index in range(len(frame)))
        return [
            [str(number), *(format_prose_number(value, ROUND_TRIP_DIGITS) for value in pair)]
            for number, pair in enumerate(pairs, 1)
        ]

    def render_data_table(self) -> str:
        problem = self.variant.problem_data
        header = ["Row", f"x: {problem.x.label}", f"y: {problem.y.label}"]
        return render_html_table(SolutionTable(header, self.format_data_rows()))


class Quiz(Struct, frozen=True):
    id: str
    plan: ExercisePlan
    entries: list[QuizEntry]

    @property
    def name(self) -> str:
        return sanitize_text(self.plan.name)

    def render_story(self) -> str:
        return "".join(f"<p>{escape_html(paragraph)}</p>" for paragraph in split_paragraphs(self.plan.story))

    def build_solution(self, entry: QuizEntry, fields: list[QuizField]) -> list[SolutionStep]:
        """The solution of `fields` alone. It is empty if the exercise's `reveal` is `never`."""
        if self.plan.reveal == "never":
            return []
        questions = [field if isinstance(field, ChoiceQuestion) else field.question for field in fields]
        return build_variant_solution(replace(entry.variant, questions=questions), self.plan.alpha)


def build_quiz(
    exercise_id: str,
    plan: ExercisePlan,
    variant_count: int,
    budget: Budget,
    item_per_question: bool,
    renderer: PlotRenderer,
) -> Quiz:
    """The seeds differ from learners' seeds, so an exported file reveals no learner's answers."""
    seed_labels = [f"export:{index}" for index in range(variant_count)]
    results = [generate_variant(plan, label) for label in seed_labels[:_COST_SAMPLE_SIZE]]
    seconds = variant_count * _estimate_variant_seconds(plan, results, item_per_question)
    budget.spend(seconds, "Ask for fewer `variants`.")
    results += [generate_variant(plan, label) for label in seed_labels[_COST_SAMPLE_SIZE:]]
    # Canvas puts every quiz's files in one course, so their names must not collide.
    entries = [
        _build_entry(result.variant, f"fitline_{exercise_id}_v{number}", renderer)
        for number, result in enumerate(results, 1)
    ]
    return Quiz(exercise_id, plan, entries)


def _build_entry(variant: GeneratedVariant, file_stem: str, renderer: PlotRenderer) -> QuizEntry:
    fields, problem = build_fields(variant), variant.problem_data
    description = f"Scatter plot of {problem.y.name} against {problem.x.name}."
    field_images = {
        index: QuizImage(
            f"{file_stem}_q{index + 1}.png", field.plot.description, renderer.render_question(field.plot)
        )
        for index, field in enumerate(fields)
        if isinstance(field, ChoiceQuestion) and field.plot
    }
    data_image = QuizImage(f"{file_stem}.png", description, renderer.render_data(variant))
    return QuizEntry(variant, fields, data_image, field_images)


def _estimate_variant_seconds(
    plan: ExercisePlan, sample: list[GenerationResult], item_per_question: bool
) -> float:
    mean_draw_count = sum(result.draw_count for result in sample) / len(sample)
    draw_seconds = plan.n * _POINT_SECONDS + (len(plan.questions) + 2) * _QUESTION_SECONDS
    fields = build_fields(sample[0].variant)
    plot_count = 1 + sum(isinstance(field, ChoiceQuestion) and field.plot is not None for field in fields)
    copy_count = len(fields) if item_per_question else 1
    return (
        mean_draw_count * draw_seconds
        + plot_count * _PLOT_SECONDS
        + plan.n * _POINT_SECONDS
        + len(fields) * _FIELD_SECONDS
        + copy_count * (_SOLUTION_SECONDS + plan.n * _COPIED_ROW_SECONDS)
    )
