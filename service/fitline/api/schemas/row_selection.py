"""The fields of the `where` and `window` options."""

from typing import Any

from marshmallow import ValidationError, fields

from fitline.errors import FitlineError
from fitline.formula.filter_parser import MAX_FILTER_LENGTH, parse_filter
from fitline.formula.filter_syntax import RowFilter
from fitline.formula.window import Window, parse_window

FILTER_SYNTAX = (
    'A filter such as `cut = "Ideal" and carat < 2`, with `= != < <= > >=`, `in (…)`, `is null`, '
    "`is not null`, `not`, `and`, `or` and parentheses. A comparison with a missing value selects no row."
)
_MAX_WINDOW_LENGTH = 100


class FilterField(fields.Field[RowFilter]):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.metadata = {"type": "string", "minLength": 1, "maxLength": MAX_FILTER_LENGTH, **self.metadata}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> RowFilter:
        try:
            return parse_filter(fields.String().deserialize(value))
        except FitlineError as error:
            raise ValidationError(error.errors["where"]) from None


class WindowField(fields.Field[Window]):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.metadata = {"type": ["number", "string"], **self.metadata}

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Window:
        text = str(value) if isinstance(value, str | int | float) else ""
        if len(text) <= _MAX_WINDOW_LENGTH and (window := parse_window(text)):
            return window
        raise ValidationError("Must be a number above 0, or a duration such as 90s, 15m, 12h, 7d or 4w.")
