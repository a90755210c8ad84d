"""What executors compute: a summary of each partition's rows, and the sum of those summaries."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from fitline.distributed.columns import TableReader
from fitline.errors import FitlineError
from fitline.formula.contrasts import count_design_columns
from fitline.formula.frame_builder import build_model_frame, find_earliest_dates
from fitline.formula.levels import get_frame_levels
from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.formula.validation import validate_design_size
from fitline.numerics.budget import Budget
from fitline.regression.level_statistics import LevelStatistics, compute_level_statistics, merge_levels
from fitline.tables.cells import apply_conventions
from fitline.tables.table import AS_WRITTEN, Column, Conventions, Table

MAX_DISTINCT_STRINGS = 100_000
# Spark's batches of 10,000 rows are joined up to this size, which spreads the fixed cost of a summation.
_CHUNK_BYTES = 16 << 20


class RowSummary(Struct, frozen=True):
    # By text column that has no lookup. None if it has over MAX_DISTINCT_STRINGS.
    string_counts: dict[str, Counter[str] | None] = {}
    # By date column that has a value, in microseconds since 1970.
    earliest_dates: dict[str, float] = {}
    # An error is returned, because Spark would retry the task and then wrap it in a Java stack trace.
    statistics: LevelStatistics | FitlineError | None = None


class PartitionTask(Struct, frozen=True):
    """One pass over the rows. Without `model`, it only counts strings and finds the earliest dates."""

    reader: TableReader
    model: ModelSpec | None
    conventions: Conventions
    max_design_columns: int

    def summarize_batches(self, batches: Iterable[pa.RecordBatch]) -> RowSummary:
        total = RowSummary()
        for table in self.read_tables(batches):
            has_failed = isinstance(total.statistics, FitlineError)
            statistics = None if has_failed else self._compute_statistics(table)
            summary = RowSummary(self._count_strings(table), self._find_earliest_dates(table), statistics)
            total = self.merge_summaries(total, summary)
        return total

    def merge_summaries(self, a: RowSummary, b: RowSummary) -> RowSummary:
        counts = a.string_counts | {
            name: _add_counts(a.string_counts.get(name, Counter()), counter)
            for name, counter in b.string_counts.items()
        }
        dates = a.earliest_dates | {
            name: min(date, a.earliest_dates.get(name, date)) for name, date in b.earliest_dates.items()
        }
        return RowSummary(counts, dates, self._add_statistics(a.statistics, b.statistics))

    def read_tables(self, batches: Iterable[pa.RecordBatch]) -> Iterator[Table]:
        chunk, byte_count = [], 0
        for batch in batches:
            chunk.append(batch)
            # Even a boolean cell becomes a double.
            byte_count += max(batch.get_total_buffer_size(), 8 * batch.num_rows * batch.num_columns)
            if byte_count >= _CHUNK_BYTES:
                yield self.reader.read_table(pa.Table.from_batches(chunk))
                chunk, byte_count = [], 0
        if chunk:
            yield self.reader.read_table(pa.Table.from_batches(chunk))

    def build_frame(self, table: Table) -> ModelFrame:
        """This omits the checks that need a whole column. `sentinels` does one, and rows have no order."""
        assert self.model
        missing = (*self.conventions.missing, AS_WRITTEN)
        conventions = replace(self.conventions, missing=missing, time_format="time_of_day")
        return build_model_frame(self.model, table, conventions, max_levels=self.max_design_columns)

    def _compute_statistics(self, table: Table) -> LevelStatistics | FitlineError | None:
        if not self.model:
            return None
        try:
            frame = self.build_frame(table)
            model = replace(self.model, levels=get_frame_levels(frame))
            validate_design_size(count_design_columns(model), self.max_design_columns)
            return compute_level_statistics(frame, model, Budget(math.inf))
        except FitlineError as error:
            return error

    def _add_statistics(
        self, a: LevelStatistics | FitlineError | None, b: LevelStatistics | FitlineError | None
    ) -> LevelStatistics | FitlineError | None:
        if not (isinstance(a, LevelStatistics) and isinstance(b, LevelStatistics)):
            return b if isinstance(b, FitlineError) else a or b
        try:
            model = merge_levels(a.model, b.model)
            validate_design_size(count_design_columns(model), self.max_design_columns)
        except FitlineError as error:
            return error
        return a + b

    def _count_strings(self, table: Table) -> dict[str, Counter[str] | None]:
        return {
            schema.name: _count_texts(column)
            for schema, column in zip(self.reader.schemas, table.columns, strict=True)
            if schema.type == "text" and schema.name not in self.reader.lookups
        }

    def _find_earliest_dates(self, table: Table) -> dict[str, float]:
        columns = [apply_conventions(c, self.conventions) for c in table.columns if c.schema.type == "date"]
        return find_earliest_dates(replace(table, columns=tuple(columns)))


def _count_texts(column: Column) -> Counter[str] | None:
    if column.texts is None:
        return Counter()
    texts, counts = column.texts.drop_null().value_counts().flatten()
    if len(texts) > MAX_DISTINCT_STRINGS:
        return None
    return Counter(dict(zip(texts.to_pylist(), counts.to_pylist(), strict=True)))


def _add_counts(a: Counter[str] | None, b: Counter[str] | None) -> Counter[str] | None:
    if a is None or b is None:
        return None
    total = a + b
    return total if len(total) <= MAX_DISTINCT_STRINGS else None
