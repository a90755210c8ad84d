"""Lets a client page through a stored dataset's result without recomputing every row for each page."""

import dataclasses
from collections.abc import Hashable
from typing import Any, TypeGuard

from msgspec import Struct

from fitline.analyses.analysis import Analysis
from fitline.analyses.inputs.analysis_input import AnalysisContext
from fitline.analyses.inputs.data_options import DataOptions
from fitline.analyses.inputs.table_input import TableInput
from fitline.analyses.paging.pages import STORED_PAGE_ROWS, PageOptions, build_page
from fitline.analyses.paging.rows import AllRows
from fitline.analyses.planning.cost import estimate_seconds
from fitline.services.context import ServiceContext
from fitline.services.expiring_cache import ExpiringCache
from fitline.store.datasets.records import DatasetRecord

_cache = ExpiringCache[AllRows](max_entries=4, ttl_seconds=60)


def is_page_request(options: DataOptions) -> TypeGuard[PageOptions]:
    return isinstance(options, PageOptions) and options.format == "json"


def find_cached_page(
    context: ServiceContext, analysis: Analysis[Any], record: DatasetRecord, options: PageOptions
) -> Struct | None:
    if not (all_rows := _cache.get(_build_key(record, options))):
        return None
    row_count = min(options.limit or STORED_PAGE_ROWS, record.row_count)
    context.admission.admit_work(estimate_seconds(analysis, options, row_count))
    return _build_and_cache_page(
        all_rows, record, options, AnalysisContext(context.limits, context.budget, is_stored=True)
    )


def compute_page(
    analysis: Analysis[Any], table_input: TableInput, record: DatasetRecord, options: PageOptions
) -> Struct:
    assert analysis.compute_all_rows
    return _build_and_cache_page(
        analysis.compute_all_rows(table_input, options), record, options, table_input.context
    )


def _build_and_cache_page(
    all_rows: AllRows, record: DatasetRecord, options: PageOptions, context: AnalysisContext
) -> Struct:
    page = build_page(all_rows, options, context)
    if getattr(page, "next", None) is not None:
        _cache.put(_build_key(record, options), all_rows)
    return page


def _build_key(record: DatasetRecord, options: PageOptions) -> Hashable:
    """Revision numbers repeat after a restore, so the key includes the timestamp of the last write."""
    return record.id, record.revision, record.updated_at, dataclasses.replace(options, limit=None, after=0)
