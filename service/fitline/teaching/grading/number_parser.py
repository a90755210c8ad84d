"""Parses the numbers that learners type. Nothing is evaluated as code."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from gmpy2 import mpq

from fitline.numerics.rational import Rational
from fitline.teaching.problem import ProblemVariable

MAX_ANSWER_LENGTH = 200

_ASCII_OPERATORS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙∗", "*")
    | dict.fromkeys("⁄∕÷", "/")
    | {"≈": "=", "’": "'", "[": "(", "]": ")"}
)
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")
# A three-digit exponent covers the range of a double, and bounds the size of the rationals.
_EXPONENT = r"(?:(?:e| ?[*x] ?10 ?\^ ?)(?P<exponent>[-+]?[0-9]{1,3}|\([-+]?[0-9]{1,3}\))(?![0-9]))?"
# One pattern for a decimal point, then one for a decimal comma. `1.234` is never parsed as 1234.
_NUMERAL_PATTERNS = [
    re.compile(
        rf"(?=[.,]?[0-9])(?P<integer>{grouped_digits}|[0-9]*)(?:{decimal_mark}(?P<fraction>[0-9]*))?{_EXPONENT}"
    )
    for grouped_digits, decimal_mark in (
        (r"[1-9][0-9]{0,2}(?:[, '][0-9]{3})+(?![0-9])", r"\."),
        (r"[1-9][0-9]{0,2}(?:[. '][0-9]{3})+(?=,)", ","),
    )
]
_ANSWER_PREFIX = re.compile(r"^(?:[^\W\d][^=<>!]*)?= ?|^(?:~|about|approx\.?|approximately) ?")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?[$£€¥]? ?(?P<inner_sign>-?)(?P<magnitude>[0-9.,].*?) ?(?P<percent>%|percent)?"
)
_MIXED_NUMBER = re.compile(r"([0-9]+) ([0-9]+/[0-9]+)")


class AnswerParseError(Exception):
    """The text is not a number, or not a linear equation."""


def parse_number(
    text: str, x: ProblemVariable, y: ProblemVariable, is_percent_unit: bool = False
) -> list[Rational]:
    """Return every value that `text` can denote. `1,234` is ambiguous, and has two."""
    text = _strip_units(_ANSWER_PREFIX.sub("", normalize_text(text)), x, y)
    if text.startswith("(") and text.endswith(")") and "/" in text:
        text = text[1:-1].strip()
    if not (match := _NUMBER.fullmatch(text)) or (match["sign"] and match["inner_sign"]):
        raise AnswerParseError
    sign = -1 if "-" in (match["sign"], match["inner_sign"]) else 1
    values = parse_with_each_decimal_mark(
        lambda numeral_pattern: sign * _parse_magnitude(match["magnitude"], numeral_pattern)
    )
    if not match["percent"]:
        return values
    return values * is_percent_unit + [value / 100 for value in values]


def normalize_text(text: str) -> str:
    if len(text) > MAX_ANSWER_LENGTH:
        raise AnswerParseError
    # NFKC alone would turn 10² into 102, and 1½ into 11/2.
    text = _VULGAR_FRACTION.sub(" ", _SUPERSCRIPT.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text).translate(_ASCII_OPERATORS).lower()
    return " ".join(
        "".join(character for character in text if unicodedata.category(character) != "Cf").split()
    )


def _strip_units(text: str, x: ProblemVariable, y: ProblemVariable) -> str:
    """Strip a suffix only if its words are the columns' names or units: `5 million` is not 5."""
    start = max((match.end() for match in re.finditer(r"(?<!\^)[0-9]", text)), default=0)
    if re.match(r"\^[0-9]", text[start:]):
        return text
    suffix = text[start:]
    labels = " ".join(normalize_text(f"{variable.name} {variable.unit or ''}") for variable in (x, y))
    words, allowed_words = _extract_words(suffix), _extract_words(f"{labels} per unit $ £ € ¥")
    if not words or not words <= allowed_words - {"x", "y"} or suffix.strip() == "%":
        return text
    return text[:start] + "%" * suffix.lstrip().startswith("%")


def _extract_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\s/().]+", text)}


def parse_with_each_decimal_mark[T](parse: Callable[[re.Pattern[str]], T]) -> list[T]:
    candidates = []
    for numeral_pattern in _NUMERAL_PATTERNS:
        with suppress(AnswerParseError, ZeroDivisionError):
            candidates.append(parse(numeral_pattern))
    if not candidates:
        raise AnswerParseError
    return list(dict.fromkeys(candidates))


def _parse_magnitude(text: str, numeral_pattern: re.Pattern[str]) -> Rational:
    if mixed := _MIXED_NUMBER.fullmatch(text):
        return int(mixed[1]) + _parse_magnitude(mixed[2], numeral_pattern)
    numerator, slash, denominator = (part.strip() for part in text.partition("/"))
    value = convert_numeral(numeral_pattern.fullmatch(numerator))
    if not slash:
        return value
    value /= convert_numeral(numeral_pattern.fullmatch(denominator.removeprefix("-")))
    return -value if denominator.startswith("-") else value


def convert_numeral(match: re.Match[str] | None) -> Rational:
    if not match or not (match["integer"] or match["fraction"]):
        raise AnswerParseError
    fraction, exponent = match["fraction"] or "", int((match["exponent"] or "0").strip("()"))
    return int(re.sub("[^0-9]", "", match["integer"]) + fraction) * mpq(10) ** (exponent - len(fraction))
