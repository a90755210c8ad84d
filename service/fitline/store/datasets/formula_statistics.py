"""The cached statistics of a formula: which models can have them, their encoding, and their update."""

import hashlib
from collections.abc import Sequence

import msgspec
from gmpy2 import mpq
from msgspec import Struct
from msgspec.structs import replace

from fitline.errors import FitlineError
from fitline.formula.contrasts import count_design_columns
from fitline.formula.frame_builder import build_model_frame
from fitline.formula.levels import get_frame_levels
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.budget import Budget, BudgetExceededError
from fitline.numerics.cross_products import CrossProducts, mirror_triangle
from fitline.regression.level_statistics import LevelStatistics, compute_level_statistics, merge_levels
from fitline.regression.sufficient_statistics import ValueRange
from fitline.tables.table import ColumnSchema, Conventions, Table

# Design columns, with one for every level. An entry has half the square of this many sums.
MAX_CACHED_COLUMNS = 250

# Measured: to decode, add and encode one sum, and one byte of the sums; to build one cell of a frame.
_SUM_SECONDS, _BYTE_SECONDS, _CELL_SECONDS = 4e-6, 4e-8, 2e-8


class _StatisticsJson(Struct):
    model: ModelSpec
    n: int
    # The lower triangle by rows, as fractions in hexadecimal.
    products: list[list[str]]
    ranges: dict[str, ValueRange | None]
    dropped_rows: int


_DECODER = msgspec.json.Decoder(_StatisticsJson)


def compute_formula_key(model: ModelSpec, schemas: Sequence[ColumnSchema]) -> str:
    """The key covers how each used column is read, since an append can change that for the stored cells."""
    names = set(model.column_names)
    readings = [
        (s.name, s.type, s.required_option, s.cell_format.missing) for s in schemas if s.name in names
    ]
    return hashlib.sha256(msgspec.json.encode([replace(model, levels={}), readings])).hexdigest()


def is_cacheable(model: ModelSpec, schemas: Sequence[ColumnSchema]) -> bool:
    """Whether `model`, with its levels, is narrow enough, and reads each cell regardless of the other rows.

    Text is parsed as numbers by the format of its whole column, and dates are labeled so too. In a factor of
    numbers and text, the first of `6` and `"6"` gives the level its type.
    """
    types = {schema.name: schema.type for schema in schemas}
    variables = (*model.predictors, model.response, *filter(None, [model.weights]))
    return (
        all(types[v.column] != ("date" if v.is_categorical else "text") for v in variables)
        and all(len(set(map(type, levels))) <= 1 for levels in model.levels.values())
        and count_design_columns(model, all_levels=True) <= MAX_CACHED_COLUMNS
    )


def add_rows(body: bytes, key: str, table: Table, budget: Budget) -> bytes | None:
    """Return the entry with the rows of `table` added, or None if it can no longer be maintained.

    An append never fails for the cache's sake. The next fit reads the rows, and reports any invalid cell.
    """
    schemas, hint = [column.schema for column in table.columns], "the entry is dropped"
    try:
        budget.spend(len(body) * _BYTE_SECONDS + body.count(b",") * _SUM_SECONDS, hint)
        statistics = decode_level_statistics(body)
        model = statistics.model
        if compute_formula_key(model, schemas) != key:
            return None
        budget.spend(len(table.rows) * len(model.column_names) * _CELL_SECONDS, hint)
        frame = build_model_frame(model, table, Conventions(), max_levels=MAX_CACHED_COLUMNS)
        model = replace(model, levels=get_frame_levels(frame))
        if not is_cacheable(merge_levels(statistics.model, model), schemas):
            return None
        return encode_level_statistics(statistics + compute_level_statistics(frame, model, budget))
    except FitlineError, BudgetExceededError:
        return None


def encode_level_statistics(statistics: LevelStatistics) -> bytes:
    cross_products = statistics.cross_products
    products = [[value.digits(16) for value in row[: k + 1]] for k, row in enumerate(cross_products.matrix)]
    return msgspec.json.encode(
        _StatisticsJson(
            statistics.model, cross_products.n, products, statistics.ranges, statistics.dropped_rows
        )
    )


def decode_level_statistics(body: bytes) -> LevelStatistics:
    decoded = _DECODER.decode(body)
    rows = mirror_triangle([[mpq(text, 0) for text in row] for row in decoded.products])
    cross_products = CrossProducts(decoded.n, tuple(map(tuple, rows)))
    return LevelStatistics(decoded.model, cross_products, decoded.ranges, decoded.dropped_rows)
