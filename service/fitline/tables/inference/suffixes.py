"""Remove the text after numbers: one unit in every cell (`12.5 °C`), or Eurostat's status flags (`44 b`)."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from fitline.tables.inference.cell_classes import DIGIT, is_missing
from fitline.tables.inference.cell_patterns import CellPatterns
from fitline.tables.string_arrays import NULL_STRING, has_match, trim_cells

_FLAGS = "[bcdefmnprsuz]{1,3}"
FLAGGED_NUMBER = re.compile(rf"-?[0-9.]+ {_FLAGS}")
# Eurostat ends every value with a space and its flags, if it has any.
_FLAGGED_CELL = rf"^(-?[0-9.]+|:) (?:{_FLAGS})?$"


def strip_unit(cells: pa.ChunkedArray, unit: str) -> pa.ChunkedArray | None:
    """Return the cells without `unit`, or None unless every cell with a digit has that unit."""
    stripped, others = [], []
    for chunk in map(trim_cells, cells.chunks):
        has_unit = pc.match_substring_regex(chunk, rf"[0-9][\s\p{{Zs}}]?\Q{unit}\E$")
        number = pc.utf8_slice_codeunits(chunk, 0, -len(unit))
        stripped.append(pc.if_else(has_unit, trim_cells(number), chunk))
        others.append(pc.if_else(has_unit, NULL_STRING, chunk).drop_null())
    patterns = CellPatterns(pa.chunked_array(others, pa.string())).distinct
    if any(not is_missing(pattern) and DIGIT.search(pattern) for pattern in patterns):
        return None
    return pa.chunked_array(stripped, pa.string())


def strip_flags(cells: pa.ChunkedArray, first_cell: str) -> pa.ChunkedArray | None:
    """Return the cells without their flags, or None unless the column has Eurostat's layout.

    The space after an unflagged value is the evidence: without it, `30 s` could be a quantity.
    """
    if not re.match(_FLAGGED_CELL, first_cell):
        return None
    if not (pc.all(pc.match_substring_regex(cells, _FLAGGED_CELL)).as_py() and has_match(cells, " $|^:")):
        return None
    return pc.replace_substring_regex(cells, _FLAGGED_CELL, r"\1")
