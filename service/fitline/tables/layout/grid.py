"""The input of layout detection."""

from collections.abc import Callable, Sequence

import pyarrow as pa
from msgspec import Struct


class TextFormat(Struct):
    """What a text file shows that its cells do not."""

    # One character, or a space for runs of whitespace.
    delimiter: str
    # The first lines, unparsed, and their field counts.
    sample_lines: Sequence[str] = ()
    field_counts: Sequence[int] = ()
    # Parses the given columns again with their quotation marks. None if the file has none.
    read_quoted: Callable[[Sequence[int]], pa.Table] | None = None


class Grid(Struct):
    """String columns with one row for each line of the file, null where a cell is empty."""

    cells: pa.Table
    # The start of the `file_read` note.
    description: str
    # Sentences on what the user should check.
    remarks: Sequence[str] = ()
    # None for a worksheet.
    text_format: TextFormat | None = None
