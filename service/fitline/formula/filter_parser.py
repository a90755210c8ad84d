"""Parse a `where` filter by recursive descent. From loosest to tightest: `or`, `and`, `not`, predicates."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from fitline.errors import FitlineError
from fitline.formula.filter_syntax import (
    ColumnName,
    Comparison,
    Condition,
    Constant,
    InList,
    IsNull,
    Junction,
    Negation,
    Operator,
    RowFilter,
    build_filter_error,
)
from fitline.tables.cell_formatting import format_excerpt

MAX_FILTER_LENGTH = 10_000
MAX_FILTER_DEPTH = 32
MAX_PREDICATES = 200

_TOKEN = re.compile(
    r"""
      (?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})
    | (?P<number>[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]{1,4})?(?![\w.]))
    | (?P<word>\w[\w.]*+)
    | (?P<string>"(?:[^"]|"")*+"|'(?:[^']|'')*+')
    | (?P<name>`(?:[^`]|``)++`)
    | (?P<symbol>[<>!=]=|<>|%in%|\S)
    """,
    re.VERBOSE,
)
_KEYWORDS = frozenset({"and", "or", "not", "in", "is", "null", "true", "false"})
_OPERATORS: dict[str, Operator] = {
    "=": "=", "==": "=", "!=": "!=", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=",
}  # fmt: skip
_MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNCLOSED_HINT = "The quotation is empty or is not closed."
_HINTS = {
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
    "%in%": "Write `in (1, 2)`.",
    "between": "Write `a >= 1 and a <= 2`.",
    "null": "Write `is null` or `is not null`.",
    **dict.fromkeys("\"'`", _UNCLOSED_HINT),
    **dict.fromkeys("+-*/^", "A filter has no arithmetic. Put a name with symbols in backticks."),
}


class _Token(NamedTuple):
    # A group name of `_TOKEN`, `keyword` or `end`.
    kind: str
    text: str
    position: int


def parse_filter(text: str) -> RowFilter:
    if len(text) > MAX_FILTER_LENGTH:
        message = f"the filter has {len(text):,} characters, and the limit is {MAX_FILTER_LENGTH:,}."
        raise build_filter_error(MAX_FILTER_LENGTH + 1, message)
    return RowFilter(text, _FilterParser(text).parse_all())


def _tokenize_filter(text: str) -> list[_Token]:
    tokens = [
        _Token("keyword", match[0].lower(), match.start() + 1)
        if match[0].lower() in _KEYWORDS
        else _Token(str(match.lastgroup), match[0], match.start() + 1)
        for match in _TOKEN.finditer(text)
    ]
    return [*tokens, _Token("end", "", len(text) + 1)]


class _FilterParser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokenize_filter(text)
        self._index = self._predicate_count = 0

    @property
    def _token(self) -> _Token:
        return self._tokens[self._index]

    def parse_all(self) -> Condition:
        condition = self._parse_junction("or", 0)
        if self._token.kind != "end":
            raise self._build_error("`and`, `or` or the end")
        return condition

    def _parse_junction(self, operator: Literal["and", "or"], depth: int) -> Condition:
        operands: list[Condition] = []
        while not operands or self._accept_token(operator):
            operands.append(
                self._parse_junction("and", depth) if operator == "or" else self._parse_unary(depth)
            )
        return operands[0] if len(operands) == 1 else Junction(operator, tuple(operands))

    def _parse_unary(self, depth: int) -> Condition:
        if depth > MAX_FILTER_DEPTH:
            message = f"parentheses and `not` are nested more than {MAX_FILTER_DEPTH} deep."
            raise build_filter_error(self._token.position, message)
        if self._accept_token("not"):
            return Negation(self._parse_unary(depth + 1))
        if self._accept_token("("):
            condition = self._parse_junction("or", depth + 1)
            self._expect_token(")", "`and`, `or` or `)`")
            return condition
        self._predicate_count += 1
        if self._predicate_count > MAX_PREDICATES:
            message = f"the filter has more than {MAX_PREDICATES} comparisons. List values with `in (…)`."
            raise build_filter_error(self._token.position, message)
        return self._parse_predicate()

    def _parse_predicate(self) -> Condition:
        left = self._parse_operand()
        if operator := _OPERATORS.get(self._token.text):
            self._index += 1
            right = self._parse_operand()
            if isinstance(left, ColumnName):
                return Comparison(left, operator, right)
            if isinstance(right, ColumnName):
                return Comparison(right, _MIRRORED.get(operator, operator), left)
        if isinstance(left, Constant):
            message = "a comparison needs a column. Quotation marks make a value; put a name in backticks."
            raise build_filter_error(left.position, message)
        predicate: Condition
        if self._accept_token("is"):
            is_negated = self._accept_token("not")
            self._expect_token("null", "`null`")
            predicate = IsNull(left)
        else:
            is_negated = self._accept_token("not")
            self._expect_token("in", "`in`" if is_negated else "a comparison operator, `in` or `is`")
            predicate = InList(left, self._parse_list())
        return Negation(predicate) if is_negated else predicate

    def _parse_list(self) -> tuple[Constant, ...]:
        self._expect_token("(", "`(`")
        values: list[Constant] = []
        while not values or self._accept_token(","):
            values.append(self._parse_constant("a number or a quoted value"))
        self._expect_token(")", "`,` or `)`")
        return tuple(values)

    def _parse_operand(self) -> ColumnName | Constant:
        kind, text, position = self._token
        if kind not in ("word", "name"):
            return self._parse_constant("a column or a value")
        self._index += 1
        return ColumnName(text if kind == "word" else _unquote_text(text), position)

    def _parse_constant(self, expected: str) -> Constant:
        kind, text, position = self._token
        if kind == "date":
            raise build_filter_error(position, f'a date needs quotation marks: `"{text}"`.')
        if kind not in ("number", "string") and text not in ("true", "false"):
            raise self._build_error(expected)
        self._index += 1
        if kind == "keyword":
            return Constant(text == "true", position)
        return Constant(Decimal(text) if kind == "number" else _unquote_text(text), position)

    def _accept_token(self, text: str) -> bool:
        is_match = self._token.text == text
        self._index += is_match
        return is_match

    def _expect_token(self, text: str, expected: str) -> None:
        if not self._accept_token(text):
            raise self._build_error(expected)

    def _build_error(self, expected: str) -> FitlineError:
        kind, text, position = self._token
        found = "the end" if kind == "end" else f"`{format_excerpt(text)}`"
        hint = _HINTS.get(text.lower(), "")
        if not hint and kind == "word":
            hint = "Put a text value in quotation marks, and a name with spaces in backticks."
        return build_filter_error(position, f"expected {expected}, found {found}. {hint}".rstrip())


def _unquote_text(text: str) -> str:
    """As in SQL, a doubled quotation mark stands for one."""
    return text[1:-1].replace(text[0] * 2, text[0])
