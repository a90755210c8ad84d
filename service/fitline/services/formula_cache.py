"""Take a stored formula's statistics from the cache, or compute them once and cache them."""

from functools import partial

from msgspec.structs import replace

from fitline.analyses.inputs.table_input import TableInput
from fitline.formula.model_spec import ModelSpec
from fitline.regression.level_statistics import LevelStatistics, compute_level_statistics
from fitline.services.context import ServiceContext
from fitline.store.database import Connection
from fitline.store.datasets.formula_cache import find_formula, insert_formula, record_formula_use
from fitline.store.datasets.formula_statistics import (
    compute_formula_key,
    decode_level_statistics,
    encode_level_statistics,
    is_cacheable,
)
from fitline.store.datasets.records import DatasetRecord
from fitline.tables.inference.dates import MICROSECONDS_PER_DAY
from fitline.tables.inference.sentinels import may_have_sentinel
from fitline.tables.inference.times import may_pass_midnight

# The measured cost of a fit, for each cube of its column count.
_SOLVE_SECONDS = 1e-7


def find_level_statistics(
    connection: Connection, record: DatasetRecord, model: ModelSpec
) -> LevelStatistics | None:
    body = find_formula(connection, record, compute_formula_key(model, record.schema.column_schemas))
    statistics = decode_level_statistics(body) if body else None
    return statistics if statistics and not _needs_row_validation(statistics) else None


def cache_level_statistics(
    context: ServiceContext, record: DatasetRecord, model: ModelSpec, inputs: TableInput
) -> None:
    """Give `inputs` the statistics of `model`, if it has none and they can be cached."""
    schemas, database = record.schema.column_schemas, context.database
    key = compute_formula_key(model, schemas)
    if statistics := inputs.source.level_statistics:
        context.admission.admit_work(len(statistics.cross_products.matrix) ** 3 * _SOLVE_SECONDS)
        database.try_write(partial(record_formula_use, record=record, key=key))
        return
    model = replace(model, levels=inputs.model.levels)
    if not is_cacheable(model, schemas):
        return
    statistics = compute_level_statistics(inputs.frame, model, context.budget)
    database.try_write(
        partial(insert_formula, record=record, key=key, body=encode_level_statistics(statistics))
    )
    inputs.source = replace(inputs.source, level_statistics=statistics)


def _needs_row_validation(statistics: LevelStatistics) -> bool:
    """Whether the ranges allow a sentinel or a midnight rollover, which only the rows can show."""
    origins = statistics.model.date_origins
    return any(
        may_pass_midnight(*[origins[name] + round(days * MICROSECONDS_PER_DAY) for days in bounds])
        if name in origins
        else may_have_sentinel(*bounds)
        for name, bounds in statistics.ranges.items()
        if bounds
    )
