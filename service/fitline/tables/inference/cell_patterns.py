"""Group a column's cells by digit pattern: `$1,200.50` and `$7,315.25` are both `$9,999.99`.

A million cells have a few dozen patterns. Each pattern is parsed once in Python, and the digits at the
resulting offsets are then extracted from all cells with NumPy.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fitline.errors import FitlineError
from fitline.tables.string_arrays import (
    EMPTY_STRING,
    Bytes,
    Offsets,
    get_buffers,
    trim_cells,
    wrap_buffers,
)

type PatternIndexes = NDArray[np.int32]

_MAX_COLUMN_PATTERNS = 20_000
_MAX_TABLE_PATTERNS = 100_000
# Repeated, it replaces each pattern past _MAX_COLUMN_PATTERNS. It is neither a value nor missing.
_PLACEHOLDER = "x"
_ZERO, _NINE, _SPACE = b"09 "


class PatternBudget:
    """Limits the patterns in all of a table's columns, since each takes about 15 µs to parse."""

    def __init__(self) -> None:
        self._remaining_count = _MAX_TABLE_PATTERNS

    def charge_patterns(self, pattern_count: int) -> None:
        self._remaining_count -= pattern_count
        if self._remaining_count < 0:
            detail = (
                f"The number and date columns have more than {_MAX_TABLE_PATTERNS:,} distinct cell formats. "
                "Send fewer columns, or write the numbers and dates in one format."
            )
            raise FitlineError("too_costly", detail, "file")


class CellPatterns:
    """A dictionary encoding of the cells' patterns: cell i has the pattern `distinct[indexes[i]]`."""

    def __init__(self, cells: pa.ChunkedArray, budget: PatternBudget | None = None) -> None:
        self._chunks = [chunk for chunk in cells.chunks if len(chunk)]
        self.indexes = np.empty(len(cells), np.int32)
        index_by_pattern: dict[str, int] = {}
        counts: Counter[int] = Counter()
        for chunk, span in self._iter_trimmed_chunks():
            encoded = _mask_digits(chunk).dictionary_encode()
            indexes = [_register_pattern(index_by_pattern, text) for text in encoded.dictionary.to_pylist()]
            self.indexes[span] = np.array(indexes).take(encoded.indices.to_numpy())
            counts.update(dict(enumerate(np.bincount(self.indexes[span]).tolist())))
        self.distinct = list(index_by_pattern)
        self.counts = [counts[index] for index in index_by_pattern.values()]
        if budget:
            budget.charge_patterns(len(self.distinct))

    def iter_chunks(self) -> Iterator[tuple[Bytes, Offsets, PatternIndexes]]:
        """Yield each chunk's bytes, its cells' start offsets, and their pattern indexes."""
        for chunk, span in self._iter_trimmed_chunks():
            data, offsets = get_buffers(chunk)
            yield data, offsets[:-1], self.indexes[span]

    def concatenate_chunks(self, chunks: Iterable[NDArray[np.float64]]) -> NDArray[np.float64]:
        """Like `np.concatenate`, but holds one chunk at a time."""
        numbers, start = np.empty(len(self.indexes)), 0
        for chunk in chunks:
            numbers[start : start + len(chunk)] = chunk
            start += len(chunk)
        return numbers

    def expand_flags(self, flag_by_pattern: Iterable[object]) -> NDArray[np.bool_]:
        """Return, for each cell, the truth value of its pattern's flag."""
        return np.array(list(map(bool, flag_by_pattern)), bool).take(self.indexes)

    def extract_numbers(self, templates: Sequence[bytes | None]) -> NDArray[np.float64]:
        """Parse each cell through its pattern's template, or give NaN where that is None.

        A template has a byte for each of the cell's: 9 keeps it, a space drops it, any other replaces it.
        """
        padded = [
            template or b" " * len(pattern.encode())
            for template, pattern in zip(templates, self.distinct, strict=True)
        ]
        output_lengths = np.array([len(template) - template.count(b" ") for template in padded], np.int32)
        template_array = pa.array(padded, pa.binary())

        def parse_chunk(data: Bytes, indexes: PatternIndexes) -> NDArray[np.float64]:
            template, _ = get_buffers(template_array.take(indexes))
            output = np.compress(template != _SPACE, template + (data - _NINE) * (template == _NINE))
            lengths = output_lengths.take(indexes)
            offsets = np.zeros(len(indexes) + 1, np.int32)
            np.cumsum(lengths, out=offsets[1:])
            return np.asarray(wrap_buffers(output, offsets, lengths > 0).cast(pa.float64()))

        return self.concatenate_chunks(parse_chunk(data, indexes) for data, _, indexes in self.iter_chunks())

    def _iter_trimmed_chunks(self) -> Iterator[tuple[pa.StringArray, slice]]:
        """Not cached, since a long column would be held twice."""
        start = 0
        for chunk in self._chunks:
            filled = chunk.fill_null(EMPTY_STRING) if chunk.null_count else chunk
            yield trim_cells(filled), slice(start, start + len(chunk))
            start += len(chunk)


def get_byte_span(match: re.Match[str], group: str) -> tuple[int, int]:
    """Return the group's start and end offsets in the UTF-8 encoding of the matched string."""
    text, (start, end) = match.string, match.span(group)
    return (start, end) if text.isascii() else (len(text[:start].encode()), len(text[:end].encode()))


def _register_pattern(index_by_pattern: dict[str, int], pattern: str) -> int:
    if len(index_by_pattern) >= _MAX_COLUMN_PATTERNS and pattern not in index_by_pattern:
        pattern = _PLACEHOLDER * len(pattern.encode())  # a template must have its cell's length
    return index_by_pattern.setdefault(pattern, len(index_by_pattern))


def _mask_digits(cells: pa.StringArray) -> pa.StringArray:
    """Replace digits with 9. A leading zero stays, since `1,234` is ambiguous and `0,234` is not."""
    data, offsets = get_buffers(cells)
    is_digit = data - _ZERO < 10
    follows_digit = np.concatenate([[False], is_digit])
    follows_digit[offsets] = False
    is_masked = is_digit & (follows_digit[:-1] | (data != _ZERO))
    return wrap_buffers(data + (_NINE - data) * is_masked, offsets)
