"""Validates responses against the OpenAPI spec."""

import json
import re
from functools import cache

import httpx
from jsonschema_rs import Draft202012Validator

from fitline.api.openapi import build_spec

get_spec = cache(build_spec)


def _forbid_additional_properties(schema):
    """The spec allows additional response fields; the tests allow only documented ones."""
    return schema | {"additionalProperties": False} if "properties" in schema else schema


@cache
def _get_validator(reference):
    schemas = {
        name: _forbid_additional_properties(schema)
        for name, schema in get_spec()["components"]["schemas"].items()
    }
    return Draft202012Validator({"$ref": reference, "components": {"schemas": schemas}})


def _find_operation(method, path):
    for template, operations in get_spec()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path) and method in operations:
            return operations[method]
    return None


def _reject_constant(name):
    raise AssertionError(f"{name} is not JSON")


def _has_fields_option(request):
    has_body = isinstance(request.stream, httpx.ByteStream)
    return "fields" in request.url.params or (has_body and b'"fields"' in request.content)


def validate_response(response):
    """An httpx hook. Pages outside the API are not in the spec, and pass unless they are a 500."""
    response.read()
    assert response.status_code != 500, response.text
    request = response.request
    operation = _find_operation(request.method.lower(), request.url.raw_path.decode().partition("?")[0])
    if operation is None:
        return
    responses, status = operation["responses"], str(response.status_code)
    response_spec = responses.get(status) or responses[f"{status[0]}XX"]
    if "$ref" in response_spec:
        response_spec = get_spec()["components"]["responses"]["Problem"]
    if "content" not in response_spec:
        assert not response.content
        return
    media_type = response.headers["Content-Type"].partition(";")[0]
    schema = response_spec["content"][media_type]["schema"]
    if media_type.endswith("json"):
        if "anyOf" in schema:
            whole, partial = schema["anyOf"]
            schema = partial if _has_fields_option(request) else whole
        _get_validator(schema["$ref"]).validate(json.loads(response.content, parse_constant=_reject_constant))
