"""The stored definition of an exercise. Its JSON keys may be added to, but never renamed."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from fitline.numerics.rational import to_rational
from fitline.teaching.precision import DEFAULT_PRECISION, Precision
from fitline.teaching.problem import ProblemVariable

type RevealPolicy = Literal["when_finished", "after_each_attempt", "never"]

# Variants must never change. To generate them differently, add a version and keep the code of this one.
GENERATOR_VERSION = 1
DEFAULT_ALPHA = 0.05


class ExerciseQuestion(Struct, frozen=True):
    """If a required `at` or `row` is null, it is drawn at random for each variant."""

    quantity: str
    at: float | None = None
    row: int | None = None
    decimals: int | None = None
    significant_digits: int | None = None
    prompt: str | None = None
    weight: float = 1.0
    tolerance: float | None = None
    relative_tolerance: float | None = None
    confidence: float | None = None
    alpha: float | None = None
    randomized: bool | None = None

    @property
    def significance_level(self) -> float:
        return self.alpha or DEFAULT_ALPHA


class ScenarioColumn(Struct, frozen=True):
    name: str
    unit: str | None
    min: float
    max: float
    step: float | None = None


class ExerciseScenario(Struct, frozen=True):
    x: ScenarioColumn
    y: ScenarioColumn
    n: int
    r: float


class RowPool(Struct, frozen=True):
    """The dataset rows from which variants are drawn, copied so that storage changes cannot affect them."""

    # None if the rows are from an uploaded file that was not stored.
    dataset: str | None
    x: ProblemVariable
    y: ProblemVariable
    n: int
    points: list[tuple[float, float]]


class ExercisePlan(Struct, frozen=True, kw_only=True):
    generator: int
    # Seeds the generator. Never returned, because it would let one learner compute another's data.
    secret: str
    name: str
    story: str | None = None
    questions: list[ExerciseQuestion]
    decimals: int | None
    significant_digits: int | None
    max_attempts: int | None
    reveal: RevealPolicy
    scenario: ExerciseScenario | None
    pool: RowPool | None
    # The 1-based numbers of the questions in which a trial variant would grade a mistake as correct.
    undetectable_mistake_questions: list[int] = field(name="blurred_questions", default_factory=list)

    @property
    def source(self) -> ExerciseScenario | RowPool:
        source = self.scenario or self.pool
        assert source
        return source

    @property
    def n(self) -> int:
        return self.source.n

    @property
    def variables(self) -> tuple[ProblemVariable, ProblemVariable]:
        x, y = self.source.x, self.source.y
        return ProblemVariable.from_column(x.name, x.unit), ProblemVariable.from_column(y.name, y.unit)

    @property
    def alpha(self) -> float:
        """The significance level that a solution uses."""
        return next((question.alpha for question in self.questions if question.alpha), DEFAULT_ALPHA)

    def get_precision(self, question: ExerciseQuestion) -> Precision:
        default = Precision.from_options(self.decimals, self.significant_digits, DEFAULT_PRECISION)
        return replace(
            Precision.from_options(question.decimals, question.significant_digits, default),
            absolute_tolerance=to_rational(question.tolerance or 0),
            relative_tolerance=to_rational(question.relative_tolerance or 0),
        )
