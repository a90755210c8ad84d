"""Phrases about a variable's values, shared by solutions and multiple-choice questions."""

from fitline.numerics.rational import Rational, to_float
from fitline.regression.sufficient_statistics import ValueRange
from fitline.teaching.problem import ProblemVariable
from fitline.teaching.solutions.display_numbers import DATA_DIGITS, format_prose_number

# The minimum |r| for each adjective. These are conventions, and differ between disciplines.
STRENGTH_THRESHOLDS = {"strong": 0.8, "moderate": 0.5, "weak": 0.2, "very weak": 0.0}


def attach_change_unit(variable: ProblemVariable, number: str) -> str:
    """A difference between two percentages is in percentage points."""
    return f"{number} percentage points" if variable.unit == "%" else variable.attach_unit(number)


def describe_range(variable: ProblemVariable, value_range: ValueRange) -> str:
    low, high = (
        variable.attach_unit(format_prose_number(bound, DATA_DIGITS, value_range)) for bound in value_range
    )
    return f"from {low} to {high}"


def is_outside_range(value: Rational, value_range: ValueRange | None) -> bool:
    return bool(value_range and not value_range[0] <= to_float(value) <= value_range[1])
