"""Split a formula into tokens."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, cast

from msgspec import Struct

from fitline.formula.variables import NAME_PATTERN

type TokenKind = Literal["name", "quoted_name", "string", "number", "symbol", "end"]

MAX_FORMULA_LENGTH = 10_000
FUNCTION_NAMES = ("log", "log10", "sqrt", "I", "factor", "C")

_TOKEN = re.compile(
    rf"""(?P<name>{NAME_PATTERN})
    |(?P<quoted_name>`(?:[^`\\]|\\.)*+`)
    |(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<symbol>\*\*|%in%|\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""\\([\\`"'])""")


class Token(Struct, frozen=True, gc=False):
    kind: TokenKind
    text: str
    # The index of its first character.
    start: int

    @property
    def value(self) -> str:
        """The text, without quotation marks and escapes."""
        return _ESCAPE.sub(r"\1", self.text[1:-1]) if self.kind in ("quoted_name", "string") else self.text


def iter_tokens(formula: str) -> Iterator[Token]:
    """Any other character is a `symbol`, which the parser rejects. The last token is `end`."""
    for match in _TOKEN.finditer(formula):
        yield Token(cast("TokenKind", match.lastgroup), "^" if match[0] == "**" else match[0], match.start())
    yield Token("end", "", len(formula))


def restore_plus_signs(formula: str) -> str:
    """Replace a space between two operands with `+`, which a query string decodes as a space."""
    if len(formula) > MAX_FORMULA_LENGTH:
        return formula
    characters = list(formula)
    for left, right in pairwise(iter_tokens(formula)):
        ends_operand = left.kind != "symbol" or left.text in ".)"
        starts_operand = right.kind not in ("symbol", "end") or right.text in (".", "(")
        is_call = right.text == "(" and left.text in FUNCTION_NAMES
        if ends_operand and starts_operand and not is_call and formula[right.start - 1] == " ":
            characters[right.start - 1] = "+"
    return "".join(characters)
