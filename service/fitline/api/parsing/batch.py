"""Decode the items of a batch lazily, so that only a few are in memory as tables at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from fitline.analyses.fit import FitAnalysisOptions
from fitline.analyses.inputs.plain_lines import PlainPoints
from fitline.api.context import RequestContext
from fitline.api.parsing.analysis_request import load_inline_data
from fitline.api.parsing.body import is_disconnected
from fitline.api.parsing.parameters import read_options
from fitline.api.parsing.plain_points import read_fit_object
from fitline.api.schemas.analyses import FitSchema
from fitline.api.schemas.base import load_options
from fitline.api.schemas.inline import BatchOptions, BatchSchema
from fitline.errors import FitlineError
from fitline.services.batch import BATCH_COST_HINT, FitRequest, capture_error

# Plain points take little memory, and are summed a chunk at a time.
_MAX_CHUNK_TABLES, _MAX_CHUNK_ITEMS = 32, 256
# Measured costs of decoding an item. A cell counts even where a sparse record omits it.
_CELL_SECONDS, _COLUMN_SECONDS = 1e-7, 2e-5


def read_batch(context: RequestContext) -> BatchOptions:
    options = read_options(context.request, BatchSchema, context.read_json())
    if not isinstance(items := options.fits, list):
        raise FitlineError("invalid_input", "`fits` must be a list of bodies as for `POST /fit`.", "fits")
    if len(items) > (max_fits := context.limits.max_batch_fits):
        detail = f"A batch holds at most {max_fits:,} fits. Send several batches."
        raise FitlineError("too_large", detail, "fits")
    return options


def estimate_decode_seconds(item: Any) -> float:
    """Only `rows` and `columns` can decode to much more than their size in bytes."""
    match item:
        case {"rows": list(rows)}:
            records = [row for row in rows if isinstance(row, dict)]
            nested_records = [row["values"] for row in records if isinstance(row.get("values"), dict)]
            column_count = len(set(chain(*records, *nested_records)))
            return column_count * (_COLUMN_SECONDS + len(records) * _CELL_SECONDS)
        case {"columns": dict(columns)}:
            return len(columns) * _COLUMN_SECONDS
    return 0.0


def decode_chunks(context: RequestContext, batch: BatchOptions) -> Iterator[list[FitRequest | FitlineError]]:
    default_options = replace(load_options(FitSchema, {}), fields=batch.fields)
    chunk: list[FitRequest | FitlineError] = []
    table_count = 0
    for item in batch.fits:
        if table_count == _MAX_CHUNK_TABLES or len(chunk) == _MAX_CHUNK_ITEMS:
            yield chunk
            if is_disconnected(context.request.environ):
                detail = "The client closed the connection before the batch ended."
                raise FitlineError("request_timeout", detail)
            chunk, table_count = [], 0
        chunk.append(request := capture_error(_decode_item, context, default_options, item))
        table_count += isinstance(request, FitlineError) or not isinstance(request.data, PlainPoints)
    yield chunk


def _decode_item(context: RequestContext, default_options: FitAnalysisOptions, item: Any) -> FitRequest:
    if not isinstance(item, dict):
        raise FitlineError("invalid_input", "Each item of `fits` must be a JSON object, as for `POST /fit`.")
    context.budget.spend(estimate_decode_seconds(item), BATCH_COST_HINT)
    data = read_fit_object(item, {}, context.limits)
    options = load_options(FitSchema, data.options) if data.options else default_options
    if default_options.fields and not options.fields:
        options = replace(options, fields=default_options.fields)
    return FitRequest(data.points or load_inline_data(data), options)
