"""Fields and validators that several schemas share."""

from collections.abc import Iterable
from typing import Any, TypeAliasType, get_args

from marshmallow import ValidationError, fields, validate

CURSOR_DESCRIPTION = "The `next` cursor of the previous page."
_MAX_LIST_LENGTH = 10_000
_MAX_SAFE_INTEGER = 2**53

POSITIVE = validate.Range(0, min_inclusive=False, error="Must be greater than 0; got {input}.")
PROBABILITY = validate.Range(
    0,
    1,
    min_inclusive=False,
    max_inclusive=False,
    error="Must be between 0 and 1, such as 0.95 for 95%; got {input}.",
)
_NO_NUL = validate.ContainsNoneOf("\0", error="Must not contain a NUL character.")


def build_range_validator(minimum: float, maximum: float) -> validate.Range:
    return validate.Range(minimum, maximum, error="Must be from {min:,.0f} to {max:,.0f}; got {input}.")


class BoundedInteger(fields.Integer):
    """Accepts 2, 2.0 and "2", but not 2.5. `Integer` truncates 2.5, or if `strict` rejects "2"."""

    def __init__(self, minimum: int, maximum: int = _MAX_SAFE_INTEGER, **kwargs: Any) -> None:
        super().__init__(validate=build_range_validator(minimum, maximum), **kwargs)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        if isinstance(value, float) and not value.is_integer():
            raise self.make_error("invalid")
        return super()._deserialize(value, *args, **kwargs)


class Text(fields.String):
    """A string of bounded length without NUL, which PostgreSQL cannot store."""

    def __init__(self, max_length: int = 1_000, min_length: int = 1, **kwargs: Any) -> None:
        super().__init__(validate=[validate.Length(min_length, max_length), _NO_NUL], **kwargs)


class Choice(fields.String):
    """One of `choices`: strings, or an alias of a `Literal` type."""

    def __init__(self, choices: TypeAliasType | Iterable[str], **kwargs: Any) -> None:
        values = get_args(choices.__value__) if isinstance(choices, TypeAliasType) else choices
        super().__init__(validate=validate.OneOf(list(values)), **kwargs)


class NumberOrDate(fields.Field[float | str]):
    """A number, or a string that is parsed later with its column's date format."""

    _number, _text = fields.Float(), Text(100)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.metadata = {"type": ["number", "string"], **self.metadata}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> float | str:
        try:
            return float(self._number.deserialize(value))
        except ValidationError:
            if isinstance(value, str):
                return self._text.deserialize(value)
            raise


class ValueList(fields.List[Any]):
    """A list or a single value, loaded as a tuple. In a query string it is a repeated parameter."""

    def __init__(
        self, inner: fields.Field[Any], max_length: int = _MAX_LIST_LENGTH, min_length: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(inner, validate=validate.Length(min_length, max_length), **kwargs)
        self.max_length = max_length

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        values = value if isinstance(value, list) else [value]
        # `validate` runs only after every item is deserialized, which is too late for a huge list.
        if len(values) > self.max_length:
            raise ValidationError(f"Must have at most {self.max_length:,} values; got {len(values):,}.")
        return tuple(super()._deserialize(values, *args, **kwargs))
