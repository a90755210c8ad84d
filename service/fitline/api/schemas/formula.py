"""The `formula` option, for the analyses that take one."""

import sys
from typing import Any

from marshmallow import ValidationError, pre_load

from fitline.api.schemas.base import OptionsSchema, Params
from fitline.api.schemas.fields import NumberOrDate, Text
from fitline.formula.levels import MAX_NAME_LENGTH
from fitline.formula.tokens import MAX_FORMULA_LENGTH
from fitline.tables.cell_formatting import format_excerpt

_REPLACED_OPTIONS = ("x", "y", "model", "degree", "through_origin", "weighting")


class FormulaField(Text):
    """In a query string, a space between two terms is `+`. The analysis parses it, with the columns."""

    def __init__(self, min_length: int = 1, **kwargs: Any) -> None:
        super().__init__(MAX_FORMULA_LENGTH, min_length, **kwargs)


class PointField(NumberOrDate):
    """An object with a value for each predictor or, for a model of one column, that value."""

    def __init__(self, **kwargs: Any) -> None:
        value_schema = {"type": ["number", "string", "boolean"]}
        super().__init__(
            metadata={"type": ["number", "string", "object"], "additionalProperties": value_schema}, **kwargs
        )

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(value, dict):
            return super()._deserialize(value, *args, **kwargs)
        for name, item in value.items():
            is_valid = (
                len(item) <= MAX_NAME_LENGTH
                if isinstance(item, str)
                else isinstance(item, int | float) and abs(item) <= sys.float_info.max
            )
            if not is_valid:
                raise ValidationError(f"`{format_excerpt(name)}` must be a number, a date or a level.")
        return value


class FormulaSchema[Options](OptionsSchema[Options]):
    """A mixin for a `DataSchema` whose options class sets `accepts_formula`."""

    formula = FormulaField(
        min_length=0,
        metadata={
            "description": "The model in R's notation, such as `y ~ a * b + log(c)`, instead of `x`, `y`, "
            "`model`, `degree` and `through_origin`. An empty string ignores a dataset's default."
        },
    )

    @pre_load
    def resolve_replaced_options(self, params: Any, **_: Any) -> Params | Any:
        """Only the parameters as sent show an explicit `model=linear`, which overrides a default formula."""
        if not isinstance(params, dict):
            return params
        name = next((name for name in _REPLACED_OPTIONS if params.get(name) is not None), None)
        if name and params.get("formula"):
            hint = "Put the weights in a column, and set `weights`." if name == "weighting" else "Omit one."
            raise ValidationError({name: [f"Cannot be combined with `formula`. {hint}"]})
        return params | {"formula": ""} if name else params
