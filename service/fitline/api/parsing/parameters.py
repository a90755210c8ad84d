"""Collect a request's parameters from its query string, form and JSON body."""

import re
from collections.abc import Mapping
from typing import Any

from flask import Request
from marshmallow import fields
from werkzeug.datastructures import MultiDict

from fitline.api.parsing.json_body import parse_json
from fitline.api.schemas.base import OptionsSchema, Params, SchemaClass, get_schema, load_options
from fitline.api.schemas.fields import Choice, ValueList
from fitline.api.schemas.formula import FormulaField
from fitline.errors import FitlineError
from fitline.formula.tokens import restore_plus_signs

# Numbers and ISO dates. `March 1, 2026` is one value, and `1,000` is rejected rather than read as 1 and 0.
_ITEM = r"\s*+(?!0[0-9])[-+.0-9][-+.:0-9eETZ ]*+"
_VALUE_LIST = re.compile(rf"{_ITEM}(?:,{_ITEM})++")


def read_options[Options](
    request: Request, schema_class: type[OptionsSchema[Options]], body: Mapping[str, Any] | None = None
) -> Options:
    """Validate the query string together with the JSON `body`, if any."""
    return load_options(schema_class, merge_parameters(read_query(request, schema_class), body or {}))


def read_query(request: Request, schema_class: SchemaClass) -> Params:
    if not request.query_string:
        return {}
    params, schema_fields = parse_parameters(request.args, schema_class), get_schema(schema_class).fields
    return {
        name: restore_plus_signs(value) if isinstance(schema_fields.get(name), FormulaField) else value
        for name, value in params.items()
    }


def parse_parameters(multidict: MultiDict[str, str], schema_class: SchemaClass) -> Params:
    """A list is repeated, comma-separated or JSON text, and an object is JSON text."""
    schema_fields = get_schema(schema_class).fields
    params: Params = {}
    for name, values in multidict.lists():
        field = schema_fields.get(name)
        if isinstance(field, ValueList):
            params[name] = [item for value in values for item in _parse_items(name, value, field.inner)]
        elif field and len(values) > 1:
            raise FitlineError(
                "invalid_input", f"`{name}` occurs {len(values)} times. Specify it once.", name
            )
        else:
            is_structured = isinstance(field, fields.Nested | fields.Dict)
            params[name] = _parse_json_text(name, values[0]) if is_structured else values[0]
    return params


def _parse_items(name: str, text: str, item_field: fields.Field[Any]) -> list[Any]:
    """Free text, such as a column's name, is one item whatever it contains."""
    if isinstance(item_field, Choice):
        return [item.strip() for item in text.split(",")]
    if isinstance(item_field, fields.String):
        return [text]
    if text.lstrip().startswith(("[", "{")):
        value = _parse_json_text(name, text)
        return value if isinstance(value, list) else [value]
    return [item.strip() for item in text.split(",")] if _VALUE_LIST.fullmatch(text) else [text]


def _parse_json_text(name: str, text: str) -> Any:
    try:
        return parse_json(text.encode(errors="replace"), f"`{name}`")
    except FitlineError as error:
        code = "invalid_input" if error.code == "malformed_body" else error.code
        raise FitlineError(code, error.detail, name) from None


def merge_parameters(query: Params, body: Mapping[str, Any]) -> Params:
    for name in query:
        if name in body:
            detail = f"`{name}` is in both the query and the body. Specify it once."
            raise FitlineError("invalid_input", detail, name)
    return {**query, **body}
