"""Schemas for the what-if analysis and its steps."""

from typing import Any

from marshmallow import ValidationError, fields, pre_load, validates_schema

from fitline.analyses.what_if.analysis import WhatIfOptions
from fitline.analyses.what_if.step_options import StepOptions
from fitline.api.schemas.base import OptionsSchema, Params
from fitline.api.schemas.data import AlphaSchema
from fitline.api.schemas.fields import (
    POSITIVE,
    PROBABILITY,
    BoundedInteger,
    Choice,
    NumberOrDate,
    Text,
    ValueList,
)
from fitline.api.schemas.formula import FormulaSchema, PointField
from fitline.api.schemas.row_selection import FILTER_SYNTAX, FilterField

_MAX_STEP_FILTERS_LENGTH = 100_000

# Each op's required arguments, then its optional ones.
_ARGUMENTS_BY_OP: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "add_point": ((), ("x", "y", "values", "weight")),
    "remove_point": (("row",), ()),
    "move_point": (("row",), ("x", "y")),
    "shift_x": (("amount",), ("where",)),
    "shift_y": (("amount",), ("where",)),
    "rescale_x": (("factor",), ("where",)),
    "rescale_y": (("factor",), ("where",)),
    "shift": (("column", "amount"), ("where",)),
    "rescale": (("column", "factor"), ("where",)),
    "standardize": ((), ()),
    "swap_axes": ((), ()),
}


class _ValuesField(PointField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__()
        self.metadata = {**self.metadata, **kwargs["metadata"], "type": "object"}

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(value, dict):
            raise ValidationError('Must be an object, such as {"hours": 3, "score": 70}.')
        return super()._deserialize(value, *args, **kwargs)


class StepSchema(OptionsSchema[StepOptions]):
    options_class = StepOptions

    op = Choice(_ARGUMENTS_BY_OP, required=True, metadata={"description": "The operation to apply."})
    x = NumberOrDate(metadata={"description": "The x value, for `add_point` and `move_point`."})
    y = fields.Float(metadata={"description": "The y value, for `add_point` and `move_point`."})
    values = _ValuesField(
        metadata={
            "description": "For `add_point`, instead of `x` and `y`: a value for each column of the model."
        }
    )
    weight = fields.Float(
        validate=POSITIVE, metadata={"description": "The weight, for `add_point`. Defaults to 1."}
    )
    row = BoundedInteger(1, metadata={"description": "The row number, for `remove_point` and `move_point`."})
    amount = fields.Float(metadata={"description": "The amount that a shift adds to each value."})
    factor = fields.Float(metadata={"description": "The factor by which a rescale multiplies each value."})
    column = Text(metadata={"description": "The column of the model that `shift` or `rescale` changes."})
    where = FilterField(
        metadata={"description": f"Shift or rescale only the rows that match. {FILTER_SYNTAX}"}
    )

    @validates_schema
    def validate_arguments(self, data: Params, **_: Any) -> None:
        op = data["op"]
        required, optional = _ARGUMENTS_BY_OP[op]
        for name, value in data.items():
            if value is None and name in required:
                raise ValidationError(f"Required for `{op}`.", name)
            if value is not None and name not in ("op", *required, *optional):
                arguments = ", ".join(f"`{argument}`" for argument in required + optional) or "no arguments"
                raise ValidationError(f"`{op}` takes {arguments}.", name)
        for name in ("x", "y") if op == "add_point" else ():
            if data[name] is None and data["values"] is None:
                raise ValidationError("Required for `add_point`, unless it has `values`.", name)
            if data[name] is not None and data["values"] is not None:
                raise ValidationError("Specify `x` and `y`, or `values`, not both.", name)
        if op == "move_point" and data["x"] is None and data["y"] is None:
            raise ValidationError("`move_point` requires `x`, `y` or both.", "x")
        if data["factor"] == 0:
            raise ValidationError("Must not be 0, which would make the column constant.", "factor")


class WhatIfSchema(FormulaSchema[WhatIfOptions], AlphaSchema[WhatIfOptions]):
    options_class = WhatIfOptions

    steps = ValueList(
        fields.Nested(StepSchema), required=True, metadata={"description": "The steps to apply, in order."}
    )
    save_as = Text(200, metadata={"description": "Save the resulting data as a new dataset with this name."})
    at = ValueList(
        PointField(),
        min_length=1,
        metadata={
            "description": "Points to predict at, before and after the steps, as for `predictions`. "
            "They are on the original scale, and follow each shift or rescale of a whole predictor."
        },
    )
    confidence = fields.Float(
        validate=PROBABILITY, metadata={"description": "The confidence level for `at`. Defaults to `0.95`."}
    )
    at_weight = fields.Float(
        validate=POSITIVE, metadata={"description": "The weight of a new observation at each of `at`."}
    )

    @pre_load
    def limit_step_filters(self, params: Any, **_: Any) -> Any:
        """Loading parses each step's filter, so their total length is checked first."""
        steps = params.get("steps") if isinstance(params, dict) else None
        filters = (
            [step.get("where") for step in steps if isinstance(step, dict)] if isinstance(steps, list) else []
        )
        if (length := sum(len(text) for text in filters if isinstance(text, str))) > _MAX_STEP_FILTERS_LENGTH:
            message = f"Their filters have {length:,} characters in all."
            raise ValidationError(f"{message} The limit is {_MAX_STEP_FILTERS_LENGTH:,}.", "steps")
        return params

    @validates_schema
    def validate_options(self, data: Params, **_: Any) -> None:
        super().validate_options(data)
        for name in ("confidence", "at_weight"):
            if data[name] is not None and not data["at"]:
                raise ValidationError("Requires `at`.", name)
        if data["at"] and sum(step.op == "swap_axes" for step in data["steps"]) % 2:
            raise ValidationError("Holds values of x, and `swap_axes` makes x the response. Omit one.", "at")
