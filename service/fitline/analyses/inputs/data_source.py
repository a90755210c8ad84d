"""The in-memory data of an analysis, from a request or read from a stored dataset."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from fitline.formula.frame_builder import find_earliest_dates
from fitline.notes import Note
from fitline.regression.level_statistics import LevelStatistics
from fitline.regression.sufficient_statistics import SufficientStatistics
from fitline.tables.inference.sentinels import may_have_sentinel
from fitline.tables.inference.times import may_pass_midnight
from fitline.tables.table import ColumnSchema, Roles, Table


class DataSource(Struct, frozen=True):
    """For a stored dataset, `table` and `statistics` hold only what its `ReadPlan` asks for."""

    column_schemas: Sequence[ColumnSchema]
    # The default columns.
    roles: Roles
    notes: Sequence[Note]
    # The number that a new row would get.
    next_row: int
    # Day 0 of each date column that has a value, in microseconds since 1970.
    date_origins: Mapping[str, float]
    table: Table | None = None
    # Of every row, in the analysis's columns, with dates in microseconds.
    statistics: SufficientStatistics | None = None
    is_inline: bool = False
    # The number of rows of a stored dataset, and its default formula.
    row_count: int = 0
    formula: str | None = None
    # Of every row, for the request's formula.
    level_statistics: LevelStatistics | None = None

    @staticmethod
    def from_table(table: Table, roles: Roles) -> DataSource:
        schemas = [column.schema for column in table.columns]
        next_row = table.rows.item(-1) + 1 if len(table.rows) else 1
        return DataSource(
            schemas, roles, table.notes, next_row, find_earliest_dates(table), table, None, True
        )

    def get_usable_statistics(self, roles: Roles) -> SufficientStatistics | None:
        """Return None if the ranges allow a sentinel or a midnight rollover, which only the rows can show."""
        statistics = self.statistics
        if statistics is None or statistics.range_x is None or statistics.range_y is None:
            return statistics
        is_date = any(schema.name == roles.x and schema.type == "date" for schema in self.column_schemas)
        if is_date and may_pass_midnight(*statistics.range_x):
            return None
        if may_have_sentinel(*statistics.range_x) or may_have_sentinel(*statistics.range_y):
            return None
        return statistics
