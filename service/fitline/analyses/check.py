"""The `check` analysis: grades a learner's answers, and identifies their mistakes."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from fitline.analyses.analysis import EXAMPLE_DATA, Analysis, CostModel
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.fitted_model import FittedModel, Variable
from fitline.analyses.inputs.table_input import TableInput
from fitline.analyses.reporting.notes import build_common_notes
from fitline.errors import FitlineError
from fitline.notes import Note
from fitline.numerics.budget import estimate_rational_seconds
from fitline.numerics.rational import UNDEFINED, Rounder, count_bits, is_defined
from fitline.teaching.grading.grader import MarkedAnswer, compute_score, grade_answers
from fitline.teaching.precision import DEFAULT_PRECISION, Precision
from fitline.teaching.problem import DEFAULT_CONFIDENCE, ProblemData, ProblemVariable, Question
from fitline.teaching.quantities import compute_expected_value
from fitline.teaching.values import get_components

# The maximum number of rational operations needed to identify the mistake in one answer.
_OPERATIONS_PER_ANSWER = 2_000
# A prediction interval has seven inputs, so hundreds of mixes of exact values and earlier answers.
_PREDICTION_INTERVAL_SECONDS = 0.2
_LINE_ONLY_QUANTITIES = ("equation", "predicted_x", "prediction_interval")


@dataclass(frozen=True, kw_only=True)
class PrecisionOptions:
    decimals: int | None = None
    significant_digits: int | None = None


@dataclass(frozen=True, kw_only=True)
class AnswerOptions(PrecisionOptions):
    quantity: str
    value: object = None
    at: float | str | None = None
    row: int | None = None
    confidence: float | None = None


@dataclass(frozen=True, kw_only=True)
class CheckOptions(DataOptions, PrecisionOptions):
    answers: tuple[AnswerOptions, ...]


# The class name is an OpenAPI schema name.
class Marks(Struct, frozen=True):
    """`score` is the mean credit, from 0 to 1."""

    score: float
    answers: list[MarkedAnswer]
    notes: list[Note]


def build_problem_data(fitted: FittedModel) -> ProblemData:
    x, y = to_teaching_variable(fitted.x), to_teaching_variable(fitted.y)
    return ProblemData(fitted.regression, x, y, fitted.range_x, fitted.range_y, fitted.dropped_rows)


def to_teaching_variable(variable: Variable) -> ProblemVariable:
    return ProblemVariable.from_column(
        f"time since {variable.origin_text}" if variable.origin_text else variable.name, variable.unit
    )


def run_check(analysis_input: AnalysisInput, options: CheckOptions) -> Marks:
    problem = build_problem_data(analysis_input.fitted)
    if is_defined(sse := problem.regression.fit.sse):
        seconds = len(options.answers) * _OPERATIONS_PER_ANSWER * estimate_rational_seconds(count_bits(sse))
        interval_count = sum(answer.quantity == "prediction_interval" for answer in options.answers)
        seconds += interval_count * _PREDICTION_INTERVAL_SECONDS
        analysis_input.context.budget.spend(seconds, "Send fewer `answers` in each request.")
    questions = [_build_question(analysis_input, options, index) for index in range(len(options.answers))]
    graded = grade_answers(problem, questions, [answer.value for answer in options.answers])
    # The rounder records whether any expected value is outside the range of a double, for the notes.
    rounder = Rounder()
    for question in questions:
        rounder.round(get_components(compute_expected_value(problem, question))[0])
    return Marks(compute_score(graded), graded, build_common_notes(analysis_input.fitted, rounder))


def _build_question(analysis_input: AnalysisInput, options: CheckOptions, index: int) -> Question:
    answer, field = options.answers[index], f"answers.{index}"
    quantity = answer.quantity
    default = Precision.from_options(options.decimals, options.significant_digits, DEFAULT_PRECISION)
    precision = Precision.from_options(answer.decimals, answer.significant_digits, default)
    if quantity in _LINE_ONLY_QUANTITIES and options.model != "linear":
        detail = (
            f"`{field}`: `{quantity}` requires a straight line, but `model` is `{options.model}`. "
            "Use `coefficients.0`, `coefficients.1` and so on."
        )
        raise FitlineError("invalid_input", detail, f"{field}.quantity")
    is_weighted = options.weighting or (
        isinstance(analysis_input, TableInput) and analysis_input.roles.weights
    )
    if quantity == "prediction_interval" and is_weighted:
        detail = f"`{field}`: `{quantity}` requires an unweighted line. Omit `weights` and `weighting`."
        raise FitlineError("invalid_input", detail, f"{field}.quantity")
    if answer.row is None:
        variable = analysis_input.y if quantity == "predicted_x" else analysis_input.x
        at = (
            UNDEFINED
            if answer.at is None
            else variable.parse_value(answer.at, options.conventions, f"{field}.at")
        )
        return Question(quantity, precision, at, confidence=answer.confidence or DEFAULT_CONFIDENCE)
    frame = analysis_input.frame
    row_index = int(np.searchsorted(frame.rows, answer.row))
    if row_index == len(frame) or frame.rows[row_index] != answer.row:
        detail = f"`{field}.row`: the fit has no row {answer.row}. Rows are numbered from 1."
        raise FitlineError("invalid_input", detail, f"{field}.row")
    x, y, _ = frame.get_rational_point(row_index)
    return Question(quantity, precision, x, answer.row, y)


ANALYSIS = Analysis(
    name="check",
    summary="Grade a learner's answers, and identify mistakes",
    options=CheckOptions,
    result=Marks,
    run=run_check,
    example=EXAMPLE_DATA
    | {"decimals": 2, "answers": [{"quantity": "slope", "value": "6,6"}, {"quantity": "r", "value": "0.97"}]},
    stored_methods=("POST",),
    list_required_rows=lambda options: None if any(answer.row for answer in options.answers) else (),
    # The estimate multiplies this by the 4 cross-products of a line.
    cost=CostModel(item_operations=_OPERATIONS_PER_ANSWER // 4),
)
