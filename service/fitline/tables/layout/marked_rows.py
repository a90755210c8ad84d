"""The quotation marks by which an export marks a data row that resembles a header, a footnote or a total.

A marked row has its first field quoted. If that field needs quotation marks anyway, so has its second.
Other CSV readers ignore the mark. It counts only below a header that an export could have written,
since writers that quote every text also quote the names.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fitline.tables.layout.column_names import format_header, read_names
from fitline.tables.layout.data_block import YEAR
from fitline.tables.layout.grid import Grid
from fitline.tables.table import Column

# Qualtrics' row of identifiers has quotation marks in every cell.
_MARKED_LINE = re.compile(r'"[^",\r\n]*",|"(?!\{""ImportId)(?:[^"]++|"")*+"(?:,"|$)')


def mark_rows(fields: list[pa.StringArray], columns: Sequence[Column]) -> list[pa.StringArray]:
    """Mark rows with no value or with a text among values, and a possible second header or summary."""
    first, *others = fields
    is_marked = np.ones(len(first), bool)
    for column in columns:
        if column.schema.type != "text":
            is_marked &= np.isnan(column.numbers)
    for column in columns:
        if column.texts is not None and not (is_nan := np.isnan(column.numbers)).all():
            is_marked |= is_nan & column.texts.is_valid().to_numpy(zero_copy_only=False)
    is_marked[0] |= _starts_with_years(fields)
    is_marked[-1] |= (first[-1].as_py() or "").lower() in ("", "student")
    if not is_marked.any():
        return fields
    if others:
        needs_quotes = pc.match_substring_regex(first, r'^".*[",\r\n].*"$|\n').fill_null(False)
        others[0] = _add_quotes(others[0], is_marked & needs_quotes.to_numpy(zero_copy_only=False))
    return [_add_quotes(first, is_marked), *others]


def _starts_with_years(fields: Sequence[pa.StringArray]) -> bool:
    years = [field for column in fields if YEAR.fullmatch(field := column[0].as_py() or "")]
    return len(years) > 1


def _add_quotes(fields: pa.StringArray, mask: NDArray[np.bool_]) -> pa.StringArray:
    return pc.if_else(mask, pc.replace_substring_regex(fields.fill_null(""), '^[^"]*$', r'"\0"'), fields)


class MarkedRows:
    """Finds a grid's marked rows. Only a query beyond the sample parses the file again."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def is_marked(self, index: int) -> bool:
        text = self._grid.text_format
        if not (index and text and text.read_quoted and text.delimiter == ","):
            return False
        if index < len(text.sample_lines):
            return bool(_MARKED_LINE.match(text.sample_lines[index])) and self._has_exported_header
        return self._has_exported_header and bool(
            _MARKED_LINE.match(",".join(cells[index].as_py() or "" for cells in self._raw_columns))
        )

    @cached_property
    def _has_exported_header(self) -> bool:
        assert self._grid.text_format
        header_line, cells = self._grid.text_format.sample_lines[0], self._grid.cells
        if re.match(r'"\w*"', header_line):
            return False
        names = list(filter(None, read_names(cells, 0)))
        return len(names) == cells.num_columns and format_header(names) == header_line

    @cached_property
    def _raw_columns(self) -> list[pa.ChunkedArray]:
        assert self._grid.text_format
        assert self._grid.text_format.read_quoted
        return list(self._grid.text_format.read_quoted(range(min(self._grid.cells.num_columns, 2))).columns)
