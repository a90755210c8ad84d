"""Decode a JSON request body, with long arrays of numbers as NumPy arrays."""

from typing import Any

import msgspec
import numpy as np
import simdjson

from fitline.errors import FitlineError
from fitline.tables.native_numbers import EXACT_INTEGER_BOUND
from fitline.tables.size_limits import validate_json_density

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
# Below this size, creating Python floats is faster than simdjson.
_MIN_BULK_BYTES = 2_000
_MAX_BRACKETS = 1_100
_ARRAY_KEYS = ("x", "y", "weights")

_decode_json = msgspec.json.Decoder().decode


def parse_json(body: bytes, subject: str = "The body") -> Any:
    validate_json_density(body)
    try:
        return _decode_json(body.removeprefix(_BYTE_ORDER_MARK))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        detail = (
            f"{subject} is not valid JSON ({error}). JSON has no NaN or Infinity: null is a missing value."
        )
        raise FitlineError("malformed_body", detail) from None
    except RecursionError:
        raise FitlineError(
            "malformed_body", f"{subject} has JSON that is nested too deeply. Flatten it."
        ) from None


def parse_json_with_arrays(body: bytes) -> Any:
    """Like `parse_json`, but a numeric column of a large body is returned as a NumPy array."""
    if len(body) > _MIN_BULK_BYTES and (bracket_count := _count_brackets(body, b"[")):
        if _count_brackets(body, b"{") is None:
            validate_json_density(body)
        try:
            arrays: list[object] = []
            document = _convert_object(simdjson.Parser().parse(body), _ARRAY_KEYS, arrays)
        except ValueError, RuntimeError:
            return parse_json(body)
        # simdjson flattens nested arrays silently, so every bracket must be accounted for.
        if len(arrays) == bracket_count:
            return document
    return parse_json(body)


def _count_brackets(body: bytes, bracket: bytes) -> int | None:
    """Return None at _MAX_BRACKETS or more. For a few matches, `find` is much faster than `count`."""
    position = 0
    for count in range(_MAX_BRACKETS):
        if not (position := body.find(bracket, position) + 1):
            return count
    return None


def _convert_object(
    document: Any, array_keys: tuple[str, ...] | None, arrays: list[object]
) -> dict[str, Any]:
    """Append each array found to `arrays`. Without `array_keys`, every array is a column."""
    if not isinstance(document, simdjson.Object) or len(set(document)) != len(document):
        raise ValueError("not an object with distinct keys")
    converted = {}
    for key in document:
        value: Any = document[key]
        if isinstance(value, simdjson.Array):
            value = _convert_array(value) if array_keys is None or key in array_keys else value.as_list()
            arrays.append(value)
        elif isinstance(value, simdjson.Object):
            value = (
                _convert_object(value, None, arrays) if array_keys and key == "columns" else value.as_dict()
            )
        converted[key] = value
    return converted


def _convert_array(array: simdjson.Array) -> Any:
    try:
        numbers = np.frombuffer(array.as_buffer(of_type="d"))
    except TypeError:
        return array.as_list()
    may_be_rounded = len(numbers) and max(numbers.max(), -numbers.min()) >= EXACT_INTEGER_BOUND
    return array.as_list() if may_be_rounded else numbers
