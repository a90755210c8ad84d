"""Schemas for grading a learner's answers, and the parts that exercise questions share with them."""

import difflib
from collections.abc import Collection
from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from fitline.analyses.check import AnswerOptions, CheckOptions
from fitline.api.schemas.base import MAX_NAME_LENGTH, OptionsSchema, Params
from fitline.api.schemas.data import DataSchema
from fitline.api.schemas.fields import PROBABILITY, BoundedInteger, NumberOrDate, ValueList
from fitline.teaching.quantities import QUANTITIES
from fitline.teaching.question_types import list_applicable_options

# An answer has no validator: the grader reports an unparsable one as `invalid`.
ANSWER_METADATA = {"type": ["string", "number"]}

_MAX_ANSWERS = 100
_MAX_DIGITS = 15


class QuantityName(fields.String):
    """One of `names`. The error suggests the closest."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = list(names)
        description = "The quantity that the question asks for, such as `slope`."
        metadata = {"enum": self.names, "description": description}
        super().__init__(required=True, validate=self._validate_name, metadata=metadata)

    def _validate_name(self, name: str) -> None:
        if name in self.names:
            return
        matches = [valid_name for valid_name in self.names if valid_name.endswith(f".{name}")]
        if matches := matches or difflib.get_close_matches(name[:MAX_NAME_LENGTH].lower(), self.names, n=1):
            raise ValidationError(f"Unknown quantity. Did you mean `{'` or `'.join(matches)}`?")
        raise ValidationError(f"Unknown quantity. Valid quantities: {', '.join(self.names)}.")


class PrecisionMixin(Schema):
    decimals = BoundedInteger(
        0, _MAX_DIGITS, metadata={"description": "The decimal places required of an answer."}
    )
    significant_digits = BoundedInteger(
        1,
        _MAX_DIGITS,
        metadata={"description": "The significant digits required, instead of `decimals`. With neither, 3."},
    )

    @validates_schema
    def validate_precision(self, data: Params, **_: Any) -> None:
        if data["decimals"] is not None and data["significant_digits"] is not None:
            raise ValidationError("Specify `decimals` or `significant_digits`, not both.", "decimals")


class QuestionMixin(PrecisionMixin):
    confidence = fields.Float(
        validate=PROBABILITY,
        metadata={"description": "The confidence level of an interval or of `t_critical`. Defaults to 0.95."},
    )

    @validates_schema
    def reject_inapplicable_options(self, data: Params, **_: Any) -> None:
        quantity = data["quantity"]
        applicable = ("quantity", "value", "prompt", "weight", *list_applicable_options(quantity))
        for name, value in data.items():
            if value is not None and name not in applicable:
                raise ValidationError(f"`{quantity}` takes no `{name}`. Omit it.", name)


class AnswerSchema(OptionsSchema[AnswerOptions], QuestionMixin):
    options_class = AnswerOptions

    quantity = QuantityName(QUANTITIES)
    value = fields.Raw(
        metadata=ANSWER_METADATA | {"description": "A number, or the text that the learner typed."}
    )
    at = NumberOrDate(
        metadata={
            "description": "The x value of a prediction or its interval, or the y value of `predicted_x`."
        }
    )
    row = BoundedInteger(1, metadata={"description": "The row number of a `residual`."})

    @validates_schema
    def validate_arguments(self, data: Params, **_: Any) -> None:
        argument = QUANTITIES[data["quantity"]].required_argument
        if argument and data[argument] is None:
            raise ValidationError(f"Required for `{data['quantity']}`.", argument)


class CheckSchema(DataSchema[CheckOptions], PrecisionMixin):
    options_class = CheckOptions

    answers = ValueList(
        fields.Nested(AnswerSchema),
        _MAX_ANSWERS,
        min_length=1,
        required=True,
        metadata={"description": "The answers, in the order in which the learner computed them."},
    )
