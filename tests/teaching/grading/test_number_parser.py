from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitline.teaching.grading.number_parser import AnswerParseError, parse_number
from fitline.teaching.precision import Precision
from fitline.teaching.problem import ProblemVariable

HOURS, SCORE = ProblemVariable("Study time (h)", "hours"), ProblemVariable("score", "points")


def parse_fractions(text, **options):
    return [Fraction(str(value)) for value in parse_number(text, HOURS, SCORE, **options)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.9", "0.9"), (" .90 ", "0.9"), ("0,9", "0.9"), (",9", "0.9"), ("9/10", "0.9"), ("9 / 10", "0.9"),
        ("(9/10)", "0.9"), ("-9/10", "-0.9"), ("9/-10", "-0.9"), ("+3", "3"), ("3.", "3"), ("−0.9", "-0.9"),
        ("– 0.9", "-0.9"), ("81%", "0.81"), ("81,5 %", "0.815"), ("81 percent", "0.81"), ("1.234", "1.234"),
        ("0,900", "0.9"), ("1,234.5", "1234.5"), ("1.234,5", "1234.5"), ("1\u202f234,5", "1234.5"),
        ("1'234.5", "1234.5"), ("1,234,567", "1234567"), ("1 1/2", "1.5"), ("-1½", "-1.5"), ("¾", "0.75"),
        ("1.2E-3", "0.0012"), ("1.2×10⁻³", "0.0012"), ("1.2 x 10^3", "1200"), ("5*10^(-2)", "0.05"),
        ("b = 0.9", "0.9"), ("R² ≈ 0.81", "0.81"), ("b1=0.9", "0.9"), ("=0.9", "0.9"), ("about 3", "3"),
        ("$12.50", "12.5"), ("-$12.50", "-12.5"), ("$-12.50", "-12.5"), ("12,50 €", "12.5"),
        ("０．９", "0.9"), ("\u200e0.9", "0.9"), ("14 points", "14"), ("0.9 points per hour", "0.9"),
        ("0.9 point/h", "0.9"),
    ],
)  # fmt: skip
def test_parse_number_accepts_common_notations(text, value):
    assert parse_fractions(text) == [Fraction(value)]


def test_parse_number_with_comma_before_three_digits_returns_both_values():
    assert parse_fractions("1,234") == [1234, Fraction("1.234")]


def test_parse_number_with_percent_unit_returns_both_values():
    assert parse_fractions("85%", is_percent_unit=True) == [85, Fraction("0.85")]


@pytest.mark.parametrize(
    "text",
    [
        "abc", "-", ".", "1/0", "1/", "1/2/3", "1.2.3", "1 2", "--1", "0.45*2", "1+1", "9**9**9", "10²",
        "1e10000000", "nan", "inf", "0x10", "1_000", "5 million", "5k", "0.9x", "0.8 or 0.9", "< 0.05", "(3)",
        "p <= 0.05", "r != 0.9", "__import__('os').getcwd()", "9" * 201, "1\x002", "3 points or 4 points",
        "2^3",
    ],
)  # fmt: skip
def test_parse_number_rejects_other_text(text):
    with pytest.raises(AnswerParseError):
        parse_fractions(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_parse_number_round_trips_repr_of_any_double(value):
    assert parse_fractions(repr(value)) == [Fraction(repr(value))]


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(1, 15), st.booleans())
def test_formatted_value_parses_within_tolerance(value, digits, significant):
    precision, (exact,) = Precision(digits, significant), parse_number(repr(value), HOURS, SCORE)
    assert precision.is_within_tolerance(parse_number(precision.format_value(exact), HOURS, SCORE)[0], exact)
