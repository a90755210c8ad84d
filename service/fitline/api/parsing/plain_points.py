"""Recognize the most common body of `fit`, two arrays of numbers, which needs no table."""

from typing import Any

import numpy as np

from fitline.analyses.inputs.plain_lines import MAX_PLAIN_ROWS, PlainPoints
from fitline.api.parsing.parameters import merge_parameters
from fitline.api.parsing.request_data import RequestData, read_json_data
from fitline.api.schemas.base import Params
from fitline.limits import Limits
from fitline.tables.readers.json_columns import convert_to_numbers
from fitline.tables.readers.json_forms import XY_ROLES
from fitline.tables.size_limits import validate_table_size

# These options change the description of a line, and not its rows or its model.
_PLAIN_OPTIONS = frozenset({"alpha", "fields"})
_PLAIN_KEYS = _PLAIN_OPTIONS | {"x", "y"}


def read_fit_object(document: dict[str, Any], query: Params, limits: Limits) -> RequestData:
    """As `read_json_data`, but a plain line has `points` instead of a table."""
    is_plain = _PLAIN_KEYS.issuperset(document) and _PLAIN_OPTIONS.issuperset(query)
    if not (is_plain and (points := _convert_points(document.get("x"), document.get("y"), limits))):
        return read_json_data(document, query, limits)
    if len(document) > 2:
        query = merge_parameters(query, {key: document[key] for key in document if key in _PLAIN_OPTIONS})
    return RequestData(None, XY_ROLES, None, query, points)


def _convert_points(x: Any, y: Any, limits: Limits) -> PlainPoints | None:
    array_type = type(x)
    if not (
        array_type is type(y) and array_type in (list, np.ndarray) and 0 < len(x) == len(y) <= MAX_PLAIN_ROWS
    ):
        return None
    validate_table_size(len(x), 2, limits)
    values = convert_to_numbers(x + y) if array_type is list else np.concatenate([x, y])
    return None if values is None else PlainPoints(values.reshape(2, -1))
