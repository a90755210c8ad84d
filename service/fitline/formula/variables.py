"""The variables that a model's terms multiply, and their spelling in results and in formulas."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from fitline.formatting import format_input

type Transform = Literal["log", "log10", "sqrt", "reciprocal"]
type Level = float | str
# The product of its variables.
type ModelTerm = tuple[ModelVariable, ...]

# As in R: a letter, or a dot that no digit follows, and then letters, digits, dots and underscores.
NAME_PATTERN = r"(?:[^\W\d]|\.(?=[^\W\d]|\.))[\w.]*"
_NAME = re.compile(NAME_PATTERN)


class ModelVariable(Struct, frozen=True, gc=False, cache_hash=True):
    """transform(column) ** power, or the column's levels."""

    column: str
    transform: Transform | None = None
    power: int = 1
    is_categorical: bool = False
    # The level that treatment contrasts omit. None means the first.
    reference: Level | None = None

    @property
    def base(self) -> ModelVariable:
        """The variable that a model frame holds for this one."""
        if self.power == 1 and self.reference is None:
            return self
        return ModelVariable(self.column, self.transform, 1, self.is_categorical)

    @property
    def label(self) -> str:
        """Its name in results, such as `log(hp)`, `I(wt^2)` or `cyl`."""
        return self._format_expression(self.column)

    def format_source(self, is_text: bool = False) -> str:
        """Spell it for a formula. A column of text needs no `factor()`."""
        name = self.column if _NAME.fullmatch(self.column) else _quote_text(self.column, "`")
        if self.reference is not None:
            return f"factor({name}, ref = {_quote_text(format_level(self.reference), '"')})"
        return f"factor({name})" if self.is_categorical and not is_text else self._format_expression(name)

    def _format_expression(self, name: str) -> str:
        exponent = f"^{self.power}" if self.power != 1 else ""
        if self.transform == "reciprocal":
            return f"I(1/{name}{exponent})"
        base = f"{self.transform}({name})" if self.transform else name
        return f"I({base}{exponent})" if exponent else base


def format_level(level: Level) -> str:
    return level if isinstance(level, str) else format_input(level)


def sort_levels(levels: Iterable[Level]) -> tuple[Level, ...]:
    """Numbers by value, and then text by code point."""
    return tuple(sorted(levels, key=lambda level: (isinstance(level, str), level)))


def _quote_text(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
