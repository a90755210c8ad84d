"""The definition of one quantity that a question can ask for."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.values import Value

type ValueFunction = Callable[[ProblemData, Question], Value]


class Quantity(Struct, frozen=True):
    label: str
    compute_value: ValueFunction
    # How to calculate it for a straight line. It is feedback, so it contains no number from the data.
    method: str
    # Replaces `label` in a prompt. It may have the placeholders {x}, {y}, {at}, {row} and {level}.
    prompt_template: str = ""
    required_argument: Literal["at", "row"] | None = None
    has_unit: bool = True
    kind: Literal["number", "equation", "interval"] = "number"
    has_confidence: bool = False
