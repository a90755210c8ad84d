"""Build a validated exercise plan from an exercise's options and, if it has one, its dataset."""

import secrets

import msgspec
import numpy as np
from msgspec.structs import replace

from fitline.analyses.check import to_teaching_variable
from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.model_columns import select_columns
from fitline.analyses.inputs.table_input import TableInput
from fitline.analyses.reporting.budget_errors import build_too_costly_error
from fitline.errors import FitlineError
from fitline.limits import Limits
from fitline.numerics.budget import Budget, BudgetExceededError
from fitline.services.dataset_reads import build_metadata_source
from fitline.services.options import ExerciseOptions
from fitline.store.database import Connection
from fitline.store.datasets.records import DatasetRecord
from fitline.store.datasets.row_reads import read_columns
from fitline.teaching.exercises.deterministic_random import DeterministicRandom
from fitline.teaching.exercises.plan import (
    GENERATOR_VERSION,
    ExercisePlan,
    ExerciseQuestion,
    ExerciseScenario,
    RowPool,
)
from fitline.teaching.exercises.plan_validation import validate_plan

# Variants of a larger dataset are drawn from a random sample of this many rows.
MAX_POOL_ROWS = 2_000
# A learner cannot type values beyond these magnitudes, and exact arithmetic on them is slow.
_MIN_MAGNITUDE, _MAX_MAGNITUDE = 1e-30, 1e30


def build_plan(options: ExerciseOptions, pool: RowPool | None) -> ExercisePlan:
    plan = ExercisePlan(
        generator=GENERATOR_VERSION,
        secret=secrets.token_hex(32),
        name=options.name,
        story=options.story or None,
        questions=msgspec.convert(options.questions, list[ExerciseQuestion], from_attributes=True),
        decimals=options.decimals,
        significant_digits=options.significant_digits,
        max_attempts=options.max_attempts,
        reveal=options.reveal,
        scenario=msgspec.convert(options.scenario, ExerciseScenario | None, from_attributes=True),
        pool=pool,
    )
    return validate_plan(plan)


def read_pool_input(
    connection: Connection, record: DatasetRecord, options: ExerciseOptions, limits: Limits
) -> TableInput:
    """Read the dataset's x and y into memory."""
    data_options = DataOptions(
        x=options.x, y=options.y, weights="", decimal_mark=options.decimal_mark, date_order=options.date_order
    )
    source = build_metadata_source(record)
    table = read_columns(connection, record, select_columns(source, data_options, limits).names)
    context = AnalysisContext(limits, Budget(limits.max_work_seconds))
    return TableInput(replace(source, table=table), data_options, context)


def build_row_pool(options: ExerciseOptions, table_input: TableInput) -> RowPool:
    assert options.n
    row_count = len(table_input.frame)
    if row_count < options.n:
        detail = f"The dataset has only {row_count} rows with both an x and a y. Lower `n`, or add rows."
        raise FitlineError("too_few_points", detail, "n")
    random = DeterministicRandom(secrets.token_hex(32), "pool")
    frame = table_input.frame.take(np.array(random.sample_indices(min(MAX_POOL_ROWS, row_count), row_count)))
    try:
        table_input.fit_frame(frame)  # rejects rows that no line fits
    except BudgetExceededError as error:
        raise build_too_costly_error(error) from None
    points = list(zip(frame.x.tolist(), frame.y.tolist(), strict=True))
    if any(
        value and not _MIN_MAGNITUDE <= abs(value) <= _MAX_MAGNITUDE for point in points for value in point
    ):
        detail = (
            f"An exercise takes values with magnitudes from {_MIN_MAGNITUDE:g} to {_MAX_MAGNITUDE:g}. "
            "Change the units."
        )
        raise FitlineError("invalid_input", detail, "dataset")
    x, y = to_teaching_variable(table_input.x), to_teaching_variable(table_input.y)
    return RowPool(options.dataset, x, y, options.n, points)
