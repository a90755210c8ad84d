"""JSON Schemas of request data, for the spec. Arrays are validated in bulk, not by marshmallow."""

from typing import Any

_CELL = {"type": ["number", "string", "boolean", "null"]}
_VALUES = {"type": "array", "items": {"type": ["number", "string", "null"]}}


def _build_role_schema(description: str) -> dict[str, Any]:
    return {
        "oneOf": [_VALUES, {"type": "string"}],
        "description": f"{description}: values, or a column's name.",
    }


POINT_PROPERTIES: dict[str, Any] = {
    "x": _build_role_schema("The predictor"),
    "y": _build_role_schema("The response"),
    "weights": _build_role_schema("Precision weights"),
    "points": {"type": "array", "items": _VALUES, "description": "Pairs of x and y."},
    "columns": {
        "type": "object",
        "additionalProperties": {"type": "array", "items": _CELL},
        "description": "Each column's values, by its name.",
    },
    "rows": {"type": "array", "items": {"type": "object"}, "description": "One record per row."},
}

SUMMARY_PROPERTY = {
    "type": "object",
    "additionalProperties": {"type": ["number", "string", "null"]},
    "description": "Instead of points: any of the statistics that `/solve` takes.",
}

_FILE = {"type": "string", "format": "binary"}

# A file's format is detected from its content, so each of these media types accepts every format.
FILE_CONTENT: dict[str, Any] = {
    "text/csv": {"schema": {"type": "string"}, "example": "hours,score\n1,52\n2,61\n3,64\n"},
    "application/octet-stream": {"schema": _FILE},
    "multipart/form-data": {
        "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
    },
}
