"""The data of a regression problem, and a question about it."""

import re

from msgspec import Struct

from fitline.numerics.rational import UNDEFINED, Rational
from fitline.regression.simple_regression import SimpleRegression
from fitline.regression.sufficient_statistics import ValueRange
from fitline.teaching.precision import DEFAULT_PRECISION, Precision

DEFAULT_CONFIDENCE = 0.95

_MAX_NAME_LENGTH = 80


class ProblemVariable(Struct, frozen=True):
    """Stored as JSON in an exercise's plan, so the field names must not change."""

    name: str
    unit: str | None = None

    @staticmethod
    def from_column(name: str, unit: str | None) -> ProblemVariable:
        """Sanitize and truncate `name` and `unit` for use in sentences."""
        return ProblemVariable(_shorten_name(name), _shorten_name(unit or "") or None)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def attach_unit(self, number: str) -> str:
        if self.unit in ("$", "£", "€", "¥"):
            return f"{number[0]}{self.unit}{number[1:]}" if number[0] in "-−" else self.unit + number
        return f"{number}{' ' * (self.unit != '%')}{self.unit}" if self.unit else number


class ProblemData(Struct, frozen=True):
    regression: SimpleRegression
    x: ProblemVariable
    y: ProblemVariable
    # None when the input is summary statistics.
    range_x: ValueRange | None = None
    range_y: ValueRange | None = None
    dropped_rows: int = 0


class Question(Struct, frozen=True):
    quantity: str
    precision: Precision = DEFAULT_PRECISION
    # The x of a prediction or a residual, or the y of `predicted_x`.
    at: Rational = UNDEFINED
    # The row number and the observed y of a residual.
    row: int | None = None
    observed: Rational = UNDEFINED
    # The instructor's text, which replaces the generated prompt.
    custom_prompt: str | None = None
    confidence: float = DEFAULT_CONFIDENCE
    weight: float = 1.0


def sanitize_text(text: str) -> str:
    """Collapse whitespace, and remove the control characters that XML and TeX reject."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def split_paragraphs(text: str | None) -> list[str]:
    """Split at blank lines, and sanitize each paragraph."""
    return list(filter(None, map(sanitize_text, re.split(r"\n\s*\n", text or ""))))


def _shorten_name(text: str) -> str:
    text = sanitize_text(text[: 10 * _MAX_NAME_LENGTH])
    return text if len(text) <= _MAX_NAME_LENGTH else text[: _MAX_NAME_LENGTH - 1] + "…"
