"""Return the rows of a result as a page of JSON, or stream them all as JSON or CSV."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from fitline.analyses.analysis import Document
from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.paging.rows import AllRows, Block, build_rows, build_table, stream_json
from fitline.analyses.reporting.notes import OUT_OF_RANGE
from fitline.notes import Note
from fitline.tables.export import iter_csv
from fitline.tables.spooling import DISK_QUOTA, SpooledColumns

FORMATS = {"json": "application/json", "csv": "text/csv"}
STORED_PAGE_ROWS, MAX_PAGE_ROWS = 1_000, 100_000
# The measured cost of computing and encoding one row, as JSON or CSV.
ROW_SECONDS = 1.5e-6

# A stalled client holds one block in memory. A client with an API key gets larger ones, which encode faster.
_BLOCK_ROWS, _STORED_BLOCK_ROWS = 2_048, 16_384


@dataclass(frozen=True, kw_only=True)
class PageOptions(DataOptions):
    format: Literal["json", "csv"] = "json"
    limit: int | None = None
    after: int = 0


def spool_columns(columns: Block, context: AnalysisContext) -> SpooledColumns:
    # A stored dataset can be larger than the quota, and reading it requires an API key.
    return SpooledColumns(columns, None if context.is_stored else DISK_QUOTA)


def spend_on_output(cursors: NDArray[np.int64], options: PageOptions, context: AnalysisContext) -> None:
    """Call this before the fit, so that a response over the budget is rejected before the work."""
    if context.is_stored:
        return
    row_count = len(cursors)
    if options.format == "json":
        row_count = min(
            row_count - int(cursors.searchsorted(options.after, "right")), options.limit or row_count
        )
    context.budget.spend(row_count * ROW_SECONDS, "Request JSON with a `limit`.")


def build_page(all_rows: AllRows, options: PageOptions, context: AnalysisContext) -> Struct:
    """Return the summary with its rows, or a `Document` that streams them."""
    columns, row_type, list_fields = all_rows.columns, all_rows.row_type, all_rows.list_fields
    if options.format == "csv":
        block_rows = _STORED_BLOCK_ROWS if context.is_stored else _BLOCK_ROWS
        # Without rows, an empty block gives the header.
        blocks = columns.read_blocks(block_rows) if columns.row_count else [columns.read_rows(0, 0)]
        return Document(
            FORMATS["csv"], iter_csv(build_table(row_type, list_fields(block)) for block in blocks)
        )
    start = _find_page_start(columns, options.after)
    stop = start + (options.limit or (STORED_PAGE_ROWS if context.is_stored else columns.row_count))
    if min(stop, columns.row_count) - start > MAX_PAGE_ROWS:
        result = replace(
            all_rows.summary, notes=_build_page_notes(all_rows, columns.read_blocks(_BLOCK_ROWS, start))
        )
        row_blocks = (
            build_rows(row_type, list_fields(block)) for block in columns.read_blocks(_BLOCK_ROWS, start)
        )
        return Document(FORMATS["json"], stream_json(result, row_blocks))
    block = columns.read_rows(start, stop)
    if context.is_stored:
        context.budget.spend(len(block[0]) * ROW_SECONDS, "Use a lower `limit`.")
    page: Struct = replace(
        all_rows.summary,
        rows=build_rows(row_type, list_fields(block)),
        next=int(block[0][-1]) if stop < columns.row_count else None,
        notes=_build_page_notes(all_rows, [block]),
    )
    return page


def _find_page_start(columns: SpooledColumns, after: int) -> int:
    def get_cursor(index: int) -> int:
        return int(columns.read_rows(index, index + 1)[0][0])

    return bisect_right(range(columns.row_count), after, key=get_cursor) if after else 0


def _build_page_notes(all_rows: AllRows, blocks: Iterable[Block]) -> list[Note]:
    has_infinity, null_indices = False, set[int]()
    for block in blocks:
        has_infinity |= any(np.isinf(values).any() for values in block)
        null_indices.update(index for index in all_rows.null_notes if np.isnan(block[index]).any())
    notes = list(all_rows.summary.notes)
    if has_infinity and OUT_OF_RANGE not in notes:
        notes.append(OUT_OF_RANGE)
    return notes + [all_rows.null_notes[index] for index in sorted(null_indices)]
