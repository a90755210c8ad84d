"""Run an analysis on a saved model, or score new rows with it."""

from typing import Any

from msgspec import Struct

from fitline.analyses.analysis import Analysis
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.frozen_input import FrozenInput
from fitline.analyses.models.model_analyses import run_model_analysis
from fitline.analyses.models.scores import ROW_SECONDS, ScoreOptions, run_scores
from fitline.regression.scoring import MAX_EXACT_ROWS, estimate_exact_row_seconds
from fitline.services.context import ServiceContext
from fitline.services.model_cache import load_model
from fitline.tables.table import Roles, Table


def analyze_model(
    context: ServiceContext, analysis: Analysis[Any], model_id: str, options: DataOptions
) -> Struct:
    inputs = load_model(context, model_id)
    # Each point of `at`, and the test of each term, costs about as much as scoring a row exactly.
    item_count = len(getattr(options, "at", inputs.model.terms))
    context.admission.admit_work(item_count * estimate_exact_row_seconds(inputs.fitted.estimate))
    return run_model_analysis(analysis, inputs, options)


def score_table(
    context: ServiceContext, inputs: FrozenInput, table: Table, roles: Roles, options: ScoreOptions
) -> Struct:
    """`inputs` comes from `load_model`, since reading a file needs the model's column names."""
    row_count = len(table.rows)
    seconds = min(row_count, MAX_EXACT_ROWS) * estimate_exact_row_seconds(inputs.fitted.estimate)
    context.admission.admit_work(seconds + row_count * len(inputs.column_schemas) * ROW_SECONDS)
    return run_scores(inputs, table, roles, options)
