"""Read some rows of a DataFrame as a Parquet upload would, if it had all of the rows.

A typed cell means the same in any partition. A string does not: an upload infers from the whole column
whether `12` is a number or a label. So the driver parses the distinct strings, and partitions look them up.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from msgspec.structs import replace

from fitline.formula.frame_builder import resolve_null_marks
from fitline.tables.cells import build_ambiguous_column_error
from fitline.tables.operations import take_cells
from fitline.tables.readers.decoder.parquet import convert_column
from fitline.tables.readers.parquet import build_parquet_table
from fitline.tables.string_arrays import drop_if_all_null
from fitline.tables.table import Column, ColumnSchema, Conventions, Table

# Inference depends on each string's share of its column. Longer columns are scaled to this many cells.
_MAX_INFERRED_CELLS = 200_000


class StringLookup(Struct, frozen=True):
    """The distinct strings of a column and then null, with the parsed cell of each."""

    strings: pa.StringArray
    parsed: Column

    @property
    def is_verbatim(self) -> bool:
        return self.parsed.schema.type == "text" and self.strings.equals(self.parsed.texts)


class TableReader(Struct, frozen=True):
    """`schemas` has the types that Spark declares. A text column without a lookup is read verbatim."""

    schemas: tuple[ColumnSchema, ...]
    lookups: dict[str, StringLookup] = {}

    def read_table(self, rows: pa.Table) -> Table:
        columns = map(self._read_column, self.schemas, map(convert_column, rows.columns), strict=True)
        return Table(tuple(columns), np.arange(1, len(rows) + 1))

    def _read_column(self, schema: ColumnSchema, cells: pa.ChunkedArray) -> Column:
        if schema.type != "text":
            (column,) = build_parquet_table(pa.table({schema.name: cells}), Conventions()).columns
            return replace(column, read_as=None)
        if lookup := self.lookups.get(schema.name):
            return take_cells(lookup.parsed, pc.index_in(cells, lookup.strings).to_numpy())
        return Column(schema, np.broadcast_to(np.nan, len(cells)), drop_if_all_null(cells.combine_chunks()))


def parse_strings(counts: Mapping[str, Counter[str]], conventions: Conventions) -> dict[str, StringLookup]:
    """`counts` has the number of cells with each string, by column."""
    if not counts:
        return {}
    strings = {name: sorted(counter) for name, counter in counts.items()}
    repeats = {name: _scale_counts([counts[name][text] for text in strings[name]]) for name in counts}
    # The columns are parsed together, since an ambiguous one follows the others. Nulls pad them.
    row_count = max(map(sum, repeats.values())) + 1
    distinct = {name: pa.array([*strings[name], None], pa.string()) for name in counts}
    repeats = {name: [*values, row_count - sum(values)] for name, values in repeats.items()}
    cells = {name: distinct[name].take(np.repeat(range(len(r)), r)) for name, r in repeats.items()}
    lookups = {}
    for name, column in zip(counts, build_parquet_table(pa.table(cells), conventions).columns, strict=True):
        parsed = resolve_null_marks(take_cells(column, np.cumsum(repeats[name]) - 1), conventions)
        if parsed.schema.required_option and parsed.schema.type != "text":
            raise build_ambiguous_column_error(parsed)
        lookups[name] = StringLookup(distinct[name], parsed)
    return lookups


def _scale_counts(counts: list[int]) -> list[int]:
    total = max(sum(counts), _MAX_INFERRED_CELLS)
    return [-(-count * _MAX_INFERRED_CELLS // total) for count in counts]
