"""What the driver does: resolve the formula, choose the passes over the rows, and build the document."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace as replace_options
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace
lazy from pyspark.sql import DataFrame

from fitline.analyses.inputs.data_options import ConventionOptions, DataOptions
from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.inputs.model_columns import select_columns
from fitline.analyses.inputs.predictors import describe_predictors
from fitline.distributed.columns import TableReader, parse_strings
from fitline.distributed.partitions import MAX_DISTINCT_STRINGS, PartitionTask, RowSummary
from fitline.distributed.sentinels import validate_no_sentinels
from fitline.distributed.spark_rows import list_column_schemas, summarize_rows
from fitline.errors import FitlineError
from fitline.formula.frame_builder import find_earliest_dates
from fitline.formula.levels import apply_levels
from fitline.formula.model_spec import ModelSpec
from fitline.formula.validation import EXCLUDE_ROW_HINT
from fitline.limits import Limits
from fitline.regression.cross_products_document import build_document_json
from fitline.regression.model_statistics import ModelStatistics
from fitline.tables.table import ColumnSchema, DateOrder, DecimalMark, Roles, Table, TimeFormat

type Marks = Sequence[str | float] | str | float

_DEFAULT_LIMITS = Limits()
# It is never used in a sum. Unlike 0, which is 1970-01-01, it cannot equal a date in `missing`.
_UNKNOWN_ORIGIN = 0.5


def compute_cross_products(
    frame: DataFrame,
    formula: str,
    weights: str | None = None,
    *,
    missing: Marks | None = None,
    x_origin: str | None = None,
    decimal_mark: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    time_format: TimeFormat | None = None,
    max_design_columns: int = _DEFAULT_LIMITS.max_design_columns,
) -> dict[str, Any]:
    """Return the `cross_products` document of `formula` over the rows of `frame`, for `POST /models`.

    The options are those of an upload, and `max_design_columns` is `FITLINE_MAX_DESIGN_COLUMNS`.
    Raises `FitlineError` for an invalid option, formula or cell.
    """
    if not formula:
        raise FitlineError("invalid_input", "`formula` is empty. Give one such as `y ~ x`.", "formula")
    conventions = _load_conventions(missing, decimal_mark, date_order, time_format)
    options = DataOptions(formula=formula, weights=weights, x_origin=x_origin, **vars(conventions))
    task, summary = _run_passes(frame, options, Limits(max_design_columns=max_design_columns))
    statistics = _apply_contrasts(summary)
    validate_no_sentinels(frame, task, statistics)
    return build_document_json(statistics)


def _load_conventions(
    missing: Marks | None, decimal_mark: str | None, date_order: str | None, time_format: str | None
) -> ConventionOptions:
    marks = [missing] if isinstance(missing, str | int | float) else missing
    values = {
        "missing": None if marks is None else list(map(str, marks)),
        "decimal_mark": decimal_mark,
        "date_order": date_order,
        "time_format": time_format,
    }
    try:
        return msgspec.convert(values, ConventionOptions)
    except msgspec.ValidationError as error:
        raise FitlineError("invalid_input", f"{error}.".replace("`$.", "`")) from None


def _run_passes(frame: DataFrame, options: DataOptions, limits: Limits) -> tuple[PartitionTask, RowSummary]:
    """The first pass sums strings as verbatim labels. Its sums stand if an upload would read them so too."""
    schemas = list_column_schemas(frame)
    names = _build_model(schemas, {}, replace_options(options, x_origin=None), limits).column_names
    used = tuple(schema for schema in schemas if schema.name in names)
    task = PartitionTask(TableReader(used), None, options.conventions, limits.max_design_columns)
    if any(schema.type == "date" for schema in used) == bool(options.x_origin):
        task = replace(task, model=_build_model(schemas, {}, options, limits))
    else:  # the rows must first give an origin, or show which strings are dates
        task = replace(task, reader=TableReader(tuple(schema for schema in used if schema.type != "number")))
    summary = summarize_rows(frame, task) if task.reader.schemas else RowSummary()

    lookups = parse_strings(_get_string_counts(summary), options.conventions)
    parsed = Table(tuple(lookup.parsed for lookup in lookups.values()), np.empty(0, np.int64))
    inferred = [lookups[s.name].parsed.schema if s.name in lookups else s for s in schemas]
    model = _build_model(inferred, summary.earliest_dates | find_earliest_dates(parsed), options, limits)
    if model == task.model and all(lookup.is_verbatim for lookup in lookups.values()):
        return task, summary
    task = replace(task, reader=TableReader(used, lookups), model=model)
    return task, summarize_rows(frame, task)


def _build_model(
    schemas: Sequence[ColumnSchema], origins: Mapping[str, float], options: DataOptions, limits: Limits
) -> ModelSpec:
    source = DataSource(
        schemas, Roles(), (), 1, {s.name: origins.get(s.name, _UNKNOWN_ORIGIN) for s in schemas}
    )
    columns = select_columns(source, options, limits)
    assert columns.formula
    variables = describe_predictors(columns.predictors, source, options)
    date_origins = {name: v.origin for name, v in variables.items() if v.origin is not None}
    return replace(columns.formula, date_origins=date_origins)


def _get_string_counts(summary: RowSummary) -> dict[str, Counter[str]]:
    counts = {}
    for name, counter in summary.string_counts.items():
        if counter is None:
            detail = (
                f"Column `{name}` has over {MAX_DISTINCT_STRINGS:,} distinct strings. "
                "Cast it to a numeric, date or timestamp type, or remove it from `formula`."
            )
            raise FitlineError("too_large", detail, name)
        counts[name] = counter
    return counts


def _apply_contrasts(summary: RowSummary) -> ModelStatistics:
    total = summary.statistics
    if isinstance(total, FitlineError):
        raise _remove_row_numbers(total)
    if total is None or not total.cross_products.n:
        raise FitlineError("too_few_points", "Found 0 usable rows. Add rows that have every used value.")
    return total.apply_contrasts(apply_levels(total.model, total.model.levels))


def _remove_row_numbers(error: FitlineError) -> FitlineError:
    """A DataFrame has none. The number and the count in `error` refer to a part of one partition."""
    detail = re.sub(r"^Row \d+, column", "Column", error.detail)
    detail = re.sub(r" It is the first of [\d,]+ such cells\.", "", detail)
    detail = detail.replace(EXCLUDE_ROW_HINT, "Correct the value, or filter out its row.")
    return FitlineError(error.code, detail, next(iter(error.errors), None))
