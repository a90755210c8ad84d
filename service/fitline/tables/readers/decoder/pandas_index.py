"""Recover the columns that pandas stores in its own way: indexes and periods."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

# For each pandas frequency: the NumPy unit, and how many of them make one period. Ordinal 0 starts 1970.
_PERIOD_LENGTHS = {
    "Y-DEC": ("Y", 1),
    "A-DEC": ("Y", 1),
    "Q-DEC": ("M", 3),
    "M": ("M", 1),
    "D": ("D", 1),
    "h": ("h", 1),
    "min": ("m", 1),
    "s": ("s", 1),
}


def restore_pandas_index(table: pa.Table, metadata: dict[str, Any]) -> pa.Table:
    """Make each index level a column, except unnamed integers, which are row labels."""
    for level in metadata.get("index_columns", ()):
        if isinstance(level, dict):  # a RangeIndex is stored in the metadata alone
            values = range(level["start"], level["stop"], level["step"])
            if level["name"] is not None and len(values) == table.num_rows:
                cells = pa.array(np.arange(values.start, values.stop, values.step))
                table = table.append_column(str(level["name"]), cells)
        elif level.startswith("__index_level_") and level in table.column_names:
            is_row_label = pa.types.is_integer(table[level].type)
            table = table.drop_columns(level) if is_row_label else table.rename_columns({level: "index"})
    return table


def convert_periods(table: pa.Table) -> pa.Table:
    """Replace each period, which is stored as an ordinal, by its start time."""
    for index, field in enumerate(table.schema):
        if length := _PERIOD_LENGTHS.get(_get_period_frequency(field)):
            unit, unit_count = length
            ordinals = table.column(index).cast(pa.int64())
            starts = (ordinals.fill_null(0).to_numpy() * unit_count).astype(f"M8[{unit}]").astype("M8[s]")
            table = table.set_column(index, field.name, pa.array(starts, mask=ordinals.is_null().to_numpy()))
    return table


def _get_period_frequency(field: pa.Field) -> str:
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") != b"pandas.period":
        return ""
    return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
