"""Infer the character ranges of aligned columns, and split lines by them."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from fitline.tables.inference.cell_classes import is_missing, is_value

type Span = tuple[int, int]

_TOKEN = re.compile(r"\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")


def infer_spans(records: Sequence[str], header: str) -> list[Span]:
    """Ranges between the character positions that are blank in every line. Empty if not aligned."""
    if not any("  " in line for line in (header, *records)):
        return []
    spans = _merge_spans(_find_spans([header, *records]), records, header)
    if _is_valid(spans, records) and all(header[start:end].strip() for start, end in spans[1:]):
        return spans
    spans = _find_spans(records)
    return spans if _is_valid(spans, records) else []


def split_by_spans(line: str, spans: Sequence[Span]) -> list[str] | None:
    """The line's cells, or None unless each phrase, or else each token, overlaps exactly one span."""
    return _assign_matches(_PHRASE, line, spans) or _assign_matches(_TOKEN, line, spans)


def _assign_matches(pattern: re.Pattern[str], line: str, spans: Sequence[Span]) -> list[str] | None:
    cells = [""] * len(spans)
    for match in pattern.finditer(line):
        index = bisect_left(spans, (match.end(), 0)) - 1
        if index < 0 or spans[index][1] <= match.start() or (index and spans[index - 1][1] > match.start()):
            return None
        cells[index] = f"{cells[index]} {match[0]}" if cells[index] else match[0]
    return None if any(map(joins_values, cells)) else cells


def joins_values(cell: str) -> bool:
    """Whether a cell such as `1.5 2.5` spans several columns."""
    tokens = cell.split() if " " in cell else ()
    return len(tokens) > 1 and all(is_value(t) or is_missing(t) for t in tokens) and not is_value(cell)


def _find_spans(lines: Sequence[str]) -> list[Span]:
    occupied = bytearray(max(map(len, lines)))
    for start, end in {token.span() for line in lines for token in _TOKEN.finditer(line)}:
        occupied[start:end] = b"x" * (end - start)
    return [run.span() for run in re.finditer(b"x+", occupied)]


def _merge_spans(spans: Sequence[Span], records: Sequence[str], header: str) -> list[Span]:
    merged = list(spans[:1])
    for span in spans[1:]:
        if span[0] == merged[-1][1] + 1 and _is_one_column(merged[-1], span, records, header):
            merged[-1] = merged[-1][0], span[1]
        else:
            merged.append(span)
    return merged


def _is_one_column(left: Span, right: Span, records: Sequence[str], header: str) -> bool:
    """Whether spans one space apart hold words of one name, of one text or of one timestamp."""
    left_cells, right_cells = (
        [cell for line in records if (cell := line[start:end].strip())] for start, end in (left, right)
    )
    is_left_named, is_right_named = (bool(header[start:end].strip()) for start, end in (left, right))
    if not (left_cells and right_cells):
        return True
    if is_left_named and is_right_named:
        return False
    if all(map(is_value, left_cells)):
        return is_value(f"{left_cells[0]} {right_cells[0]}") and ":" in right_cells[0]
    # An unnamed column that every record fills holds row names.
    return not is_right_named or len(left_cells) < len(records)


def _is_valid(spans: Sequence[Span], records: Sequence[str]) -> bool:
    cells = (line[start:end].strip() for line in records for start, end in spans)
    return len(spans) > 1 and not any("  " in cell or joins_values(cell) for cell in cells)
