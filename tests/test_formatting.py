import random
from decimal import ROUND_HALF_UP, Context, Decimal

import pytest
from gmpy2 import mpq

from fitline.formatting import (
    format_correlation,
    format_input,
    format_list,
    format_number,
    format_p_value,
    format_range,
)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (25046.2, "25046"),
        (mpq(2, 3), "0.6667"),
        (mpq(-12345, 100_000), "-0.1235"),
        (9999.96, "10000"),
        (-0.0, "0"),
        (0.0000174, "0.0000174"),
        (1.23456e-7, "1.235e-7"),
        (mpq(10) ** 400 / 3, "3.333e399"),
        (float("inf"), "inf"),
    ],
)
def test_format_number_keeps_four_digits_and_the_integer_part(value, expected):
    assert format_number(value) == expected


@pytest.mark.parametrize(
    ("p_value", "alpha", "expected"),
    [
        (0.0500412, 0.05, "p = 0.05004"),
        (0.0499987, 0.05, "p = 0.049999"),
        (0.05, 0.05, "p = 0.05"),
        (0.31234, 0.05, "p = 0.312"),
        (0.0, 0.05, "p < 0.0001"),
        (1e-12, 1e-9, "p < 1e-9"),
    ],
)
def test_format_p_value_stays_on_its_side_of_alpha(p_value, alpha, expected):
    assert format_p_value(p_value, alpha) == expected


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (46.2, 25046.2, "from 46.2 to 25046.2"),
        (1012.4321, 1012.9444, "from 1012.43 to 1012.94"),
        (0.99994, 0.99996, "from 0.99994 to 0.99996"),
        (0.0, 1 / 3, "from 0 to 0.3333"),
        (1e-9, 1000 / 3, "from 1e-9 to 333.3333"),
    ],
)
def test_format_range_shows_the_difference(start, end, expected):
    assert format_range(start, end) == expected


def test_format_correlation_never_rounds_to_one():
    assert list(map(format_correlation, [-0.99999912, 0.81, 1.0])) == ["-0.99999912", "0.81", "1"]


def test_format_input_keeps_every_digit():
    assert list(map(format_input, [0.1 + 0.2, 0.01234567, 5.0])) == ["0.30000000000000004", "0.01234567", "5"]


def test_format_list_counts_the_items_beyond_max_items():
    assert [format_list("abcd"[:count], 3) for count in (1, 3, 4)] == [
        "a",
        "a, b and c",
        "a, b, c and 1 more",
    ]


@pytest.mark.parametrize("digits", [3, 4, 7, 14, 15])
def test_format_number_of_a_double_rounds_its_shortest_decimal_half_up(digits):
    rng = random.Random(digits)
    for _ in range(3_000):
        value = float(f"{rng.uniform(-10, 10):.{rng.choice([1, digits, digits, 16])}f}e{rng.randint(-5, 2)}")
        expected = Context(digits, ROUND_HALF_UP).normalize(Decimal(repr(value)))
        assert Decimal(format_number(value, digits)) == expected
