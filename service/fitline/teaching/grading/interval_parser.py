"""Parses the intervals that learners type, such as `1.2 to 3.4`, `(1,2; 3,4)` and `2.3 ± 1.1`."""

import re
from contextlib import suppress
from itertools import product

from fitline.teaching.grading.number_parser import AnswerParseError, normalize_text, parse_number
from fitline.teaching.problem import ProblemVariable
from fitline.teaching.values import IntervalValue

_PLUS_MINUS = r"±|\+/?-"
# The first delimiter that gives two numbers is used. A bare comma or a dash can also be part of a number.
_DELIMITERS = (_PLUS_MINUS, r" to | and |;|\.\.+", ", ", ",", r"(?<=[0-9]) ?-")
# Each occurrence is tried, and an interval has at most this many.
_MAX_DELIMITER_COUNT = 5


def parse_interval(
    text: str, x: ProblemVariable, y: ProblemVariable, is_percent_unit: bool = False
) -> list[IntervalValue]:
    """Return every interval that `text` can denote, with its limits in ascending order."""
    text = re.sub(r"^(?:from|between) ", "", normalize_text(text))
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    for delimiter in _DELIMITERS:
        intervals = []
        for match in list(re.finditer(delimiter, text))[:_MAX_DELIMITER_COUNT]:
            parts = (text[: match.start()], text[match.end() :])
            with suppress(AnswerParseError):
                for first, second in product(*(parse_number(part, x, y, is_percent_unit) for part in parts)):
                    limits = (first - second, first + second) if delimiter == _PLUS_MINUS else (first, second)
                    intervals.append(IntervalValue(*sorted(limits)))
        if intervals:
            return intervals
    raise AnswerParseError
