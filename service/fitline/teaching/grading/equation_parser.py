"""Parses the linear equations that learners type. Nothing is evaluated as code."""

import re

from msgspec import Struct

from fitline.numerics.rational import ONE, ZERO, Rational
from fitline.teaching.grading.number_parser import (
    AnswerParseError,
    convert_numeral,
    normalize_text,
    parse_with_each_decimal_mark,
)
from fitline.teaching.problem import ProblemVariable

_MAX_NESTING_DEPTH = 8
_X_PATTERN = r"x_?1(?![0-9.,])|x"
_Y_PATTERN = r"ŷ|\\hat ?\{?y\}?|\^y|y ?\^(?! ?[0-9])|y[-_ ]?hat|y'|f ?\(x\)|y ?\(x\)|y_?1(?![0-9.,])|y"


class ParsedEquation(Struct, frozen=True):
    slope: Rational
    intercept: Rational
    # True if the equation has the form x = slope·y + intercept.
    is_solved_for_x: bool = False


def parse_equation(text: str, x: ProblemVariable, y: ProblemVariable) -> list[ParsedEquation]:
    """Return every line that `text` can denote. The variables are x and y, or the columns' names."""
    text = re.sub(r"^(?:predicted|estimated|fitted) ", "", normalize_text(text)).removesuffix(".")
    names = [
        (name, axis) for axis, variable in (("x", x), ("y", y)) for name in _list_variable_names(variable)
    ]
    patterns = [(re.escape(name), axis) for name, axis in sorted(names, key=lambda entry: -len(entry[0]))]
    patterns += [(_X_PATTERN, "x"), (_Y_PATTERN, "y")]
    variables = [(re.compile(f"(?:{pattern})(?![a-z])"), axis) for pattern, axis in patterns]
    return parse_with_each_decimal_mark(
        lambda numeral_pattern: _EquationParser(text, numeral_pattern, variables).parse_equation()
    )


def _list_variable_names(variable: ProblemVariable) -> set[str]:
    """The name with and without a parenthesized suffix, unless it could be parsed as a number, x or y."""
    full_name = normalize_text(variable.name)
    names = {full_name, full_name.partition("(")[0].strip()}
    return {name for name in names if name[:1].isalpha() and name not in ("x", "y")}


class _LinearExpression(Struct, frozen=True):
    """A constant term, and the coefficients of x and y."""

    constant: Rational = ZERO
    x: Rational = ZERO
    y: Rational = ZERO

    def add_expression(self, other: _LinearExpression) -> _LinearExpression:
        return _LinearExpression(self.constant + other.constant, self.x + other.x, self.y + other.y)

    def scale_by(self, factor: Rational) -> _LinearExpression:
        return _LinearExpression(self.constant * factor, self.x * factor, self.y * factor)

    def to_constant(self) -> Rational:
        if self.x or self.y:
            raise AnswerParseError
        return self.constant

    def multiply_by(self, other: _LinearExpression) -> _LinearExpression:
        return self.scale_by(other.to_constant()) if self.x or self.y else other.scale_by(self.constant)


class _EquationParser:
    """A recursive descent parser of linear expressions. `9/10x` is (9/10)·x."""

    def __init__(
        self, text: str, numeral_pattern: re.Pattern[str], variables: list[tuple[re.Pattern[str], str]]
    ) -> None:
        self._remaining, self._numeral_pattern, self._variables = text, numeral_pattern, variables

    def parse_equation(self) -> ParsedEquation:
        first = self._parse_sum(0)
        left, right = (
            (first, self._parse_sum(0)) if self._accept_symbol("=") else (_LinearExpression(y=ONE), first)
        )
        if self._remaining:
            raise AnswerParseError
        if left == _LinearExpression(x=ONE) and not right.x:
            return ParsedEquation(right.y, right.constant, is_solved_for_x=True)
        difference = left.add_expression(right.scale_by(-1))
        return ParsedEquation(-difference.x / difference.y, -difference.constant / difference.y)

    def _accept_symbol(self, symbol: str) -> bool:
        is_present = self._remaining.startswith(symbol)
        self._remaining = self._remaining.removeprefix(symbol).lstrip()
        return is_present

    def _accept_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._remaining):
            self._remaining = self._remaining[match.end() :].lstrip()
        return match

    def _parse_sum(self, depth: int) -> _LinearExpression:
        total = self._parse_product(depth)
        while self._remaining.startswith(("+", "-")):
            total = total.add_expression(self._parse_product(depth))
        return total

    def _parse_product(self, depth: int) -> _LinearExpression:
        product = self._parse_factor(depth)
        while self._remaining and self._remaining[0] not in "+-=)":
            if self._accept_symbol("/"):
                product = product.scale_by(1 / self._parse_factor(depth).to_constant())
            elif self._accept_symbol("*") or not self._numeral_pattern.match(self._remaining):
                product = product.multiply_by(self._parse_factor(depth))
            else:
                # A numeral directly after a factor lacks its operator, as in `0.9x 11.3` and `x2`.
                raise AnswerParseError
        return product

    def _parse_factor(self, depth: int) -> _LinearExpression:
        sign = 1
        while (is_minus := self._accept_symbol("-")) or self._accept_symbol("+"):
            sign = -sign if is_minus else sign
        if depth < _MAX_NESTING_DEPTH and self._accept_symbol("("):
            inner = self._parse_sum(depth + 1)
            if not self._accept_symbol(")"):
                raise AnswerParseError
            return inner.scale_by(sign)
        for pattern, axis in self._variables:
            if self._accept_pattern(pattern):
                return _LinearExpression(**{axis: sign * ONE})
        return _LinearExpression(sign * convert_numeral(self._accept_pattern(self._numeral_pattern)))
