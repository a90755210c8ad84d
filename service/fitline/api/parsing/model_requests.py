"""Read the requests that create a model and that score new rows."""

from typing import Any

import numpy as np

from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.models.freezing import ModelOptions
from fitline.api.context import RequestContext
from fitline.api.parsing.parameters import merge_parameters, read_options
from fitline.api.parsing.request_data import RequestData, read_json_data, read_request_data
from fitline.api.schemas.base import Params, load_options
from fitline.api.schemas.models import ModelSchema, ScoreSchema
from fitline.errors import FitlineError
from fitline.limits import Limits
from fitline.tables.table import Roles, Table

_SOURCE_OPTIONS = ("dataset", "cross_products")


def read_model_request(context: RequestContext) -> tuple[DataSource | None, ModelOptions]:
    """The source is None if the options have a dataset or cross-products."""
    if "dataset" in context.request.args and not context.read_body():
        return None, read_options(context.request, ModelSchema)
    data = read_request_data(context, ModelSchema, _read_model_object)
    options = load_options(ModelSchema, data.options)
    name = next((name for name in _SOURCE_OPTIONS if getattr(options, name) is not None), None)
    if data.table is None and not name:
        detail = "A model needs points, `dataset` or `cross_products`. Send one instead of `summary`."
        raise FitlineError("needs_points", detail, "summary")
    if data.table is not None and name:
        raise FitlineError("invalid_input", f"Send a file or `{name}`, not both.", name)
    return None if data.table is None else DataSource.from_table(data.table, data.roles), options


def read_score_request(context: RequestContext, column_names: tuple[str, ...]) -> tuple[Table, Roles, Params]:
    """`column_names` are the model's. The parameters are not yet validated."""
    data = read_request_data(context, ScoreSchema, _read_score_object, column_names)
    if data.table is None:
        raise FitlineError("needs_points", "Send the rows to score instead of `summary`.", "summary")
    return data.table, data.roles, data.options


def _read_model_object(document: dict[str, Any], query: Params, limits: Limits) -> RequestData:
    if any(name in query or document.get(name) is not None for name in _SOURCE_OPTIONS):
        return RequestData(None, Roles(), None, merge_parameters(query, document))
    return read_json_data(document, query, limits)


def _read_score_object(document: dict[str, Any], query: Params, limits: Limits) -> RequestData:
    """New rows need no y, so the array `x` may come alone. A page of rows may keep its `next`."""
    document.pop("next", None)
    if isinstance(x := document.get("x"), list | np.ndarray) and document.get("y") is None:
        document["y"] = np.full(len(x), np.nan)
    return read_json_data(document, query, limits)
