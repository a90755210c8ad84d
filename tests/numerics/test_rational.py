from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import example, given
from hypothesis import strategies as st

from fitline.numerics.decimals import find_decimal_values
from fitline.numerics.double_double import apply_affine_rounded
from fitline.numerics.rational import AffineMap, Rounder, compute_sqrt, to_float, to_rational
from tests.support import oracle
from tests.support.strategies import any_input, cents

BOUNDARY_VALUES = [
    sign * value
    for sign in (1, -1)
    for k in range(-17, 18)
    for value in (10.0**k, *np.nextafter(10.0**k, [0, np.inf]).tolist(), float(f"9.99999999999999e{k}"))
]


@given(any_input)
def test_to_rational_returns_short_decimal_or_binary_value(value):
    assert to_rational(value) == oracle.to_fraction(value)


def test_decimal_detection_near_powers_of_ten_matches_oracle():
    indices, significands, scales = find_decimal_values(np.array(BOUNDARY_VALUES))
    vectorized = dict(
        zip(
            indices,
            (Fraction(int(d), int(s)) for d, s in zip(significands, scales, strict=True)),
            strict=True,
        )
    )
    for index, value in enumerate(BOUNDARY_VALUES):
        assert to_rational(value) == vectorized.get(index, Fraction(value)) == oracle.to_fraction(value)


@given(st.fractions(min_value=0), st.integers(-2300, 2300))
@example(Fraction(2**53 + 1) ** 2, 0)
@example(Fraction(2**53 + 1) ** 2 + Fraction(1, 10**200), 0)
@example(Fraction(2**53 + 3) ** 2 - Fraction(1, 10**200), 0)
def test_round_sqrt_is_correctly_rounded(value, exponent):
    value *= Fraction(2) ** exponent
    assert Rounder().round_sqrt(mpq(value)) == oracle.round_sqrt(value)


def test_rational_sqrt_of_perfect_square_is_exact():
    assert compute_sqrt(mpq(81, 100)) == mpq(9, 10)


@pytest.mark.parametrize("value", [mpq(10) ** 309, -(mpq(10) ** 309), mpq(10) ** -330])
def test_rounder_out_of_range_returns_none_and_sets_flag(value):
    rounder = Rounder()
    assert rounder.round(value) is None
    assert rounder.out_of_range


@given(st.lists(any_input, min_size=1, max_size=20), st.one_of(cents, any_input), st.one_of(cents, any_input))
@example([0.1, 0.3, 2.0**53], 1.0, -0.1)
def test_apply_affine_rounded_is_correctly_rounded(values, scale, offset):
    expected = [
        to_float(oracle.to_fraction(scale) * oracle.to_fraction(v) + oracle.to_fraction(offset))
        for v in values
    ]
    assert (
        apply_affine_rounded(np.array(values), AffineMap(to_rational(scale), to_rational(offset))).tolist()
        == expected
    )
