from fractions import Fraction
from math import fsum, sumprod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fitline.numerics.design import build_polynomial_design
from fitline.regression.line_covariance import MIN_ROWS, approximate_hc3_variances
from tests.support.designs import expand_design, fit_design, solve_design

DISTINCT_ROWS = 12
# The copies fill more than one block.
COPIES = 700


def generate_design(seed, is_weighted, decimals=None, offset=0.0, noise=1.0):
    rng = np.random.default_rng(seed)
    x = np.linspace(-3, 9, DISTINCT_ROWS) + rng.uniform(0, 0.5, DISTINCT_ROWS)
    columns = np.array(
        [x + offset, 5 + 2 * x + noise * x * rng.normal(size=len(x)), rng.uniform(1, 3, len(x))]
    )
    x, y, weights = columns if decimals is None else columns.round(decimals)
    return build_polynomial_design((x, y), weights if is_weighted else None, 1)


def repeat_rows(design, copies=COPIES):
    return design.take(np.tile(np.arange(len(design)), copies))


def assert_matches_definition(design, through_origin=False):
    """Repeating the rows divides (XᵀWX)⁻¹ by `COPIES`, and leaves the coefficients unchanged."""
    repeated = repeat_rows(design)
    variances = approximate_hc3_variances(repeated, fit_design(repeated, through_origin))
    indices, coefficients, inverse, _ = solve_design(design, through_origin)
    ratios = []
    for row, weight in zip(*expand_design(design), strict=True):
        terms = [Fraction(row[k]) for k in indices]
        gains = [sumprod(line, terms) / COPIES for line in inverse]
        deleted = weight * (row[-1] - sumprod(terms, coefficients)) / (1 - weight * sumprod(terms, gains))
        ratios.append(
            [COPIES * (deleted * g) ** 2 / variances[k] for k, g in zip(indices, gains, strict=True)]
        )
    assert [fsum(column) for column in zip(*ratios, strict=True)] == pytest.approx(
        [1] * len(indices), rel=2e-15, abs=0
    )


@settings(max_examples=20)
@given(
    st.integers(0, 2**32),
    st.booleans(),
    st.sampled_from([None, 10]),
    st.sampled_from([0.0, 2000.0]),
    st.sampled_from([1.0, 1e-8]),
)
def test_hc3_variances_match_fraction_arithmetic(seed, is_weighted, decimals, offset, noise):
    assert_matches_definition(generate_design(seed, is_weighted, decimals, offset, noise))


def test_hc3_variances_without_intercept_match_fraction_arithmetic():
    assert_matches_definition(generate_design(0, True, 2), through_origin=True)


def test_hc3_variances_at_extreme_scales_match_fraction_arithmetic():
    design = generate_design(0, True)
    x, y = design.variables
    assert_matches_definition(
        replace(design, variables=(x * 1e200, y * 1e-200), weights=design.weights * 1e250)
    )


def test_hc3_variances_with_leverage_one_are_not_approximated():
    x = np.append(np.zeros(MIN_ROWS), 1.0)
    design = build_polynomial_design((x, np.resize([1.0, 2.0, 4.0], len(x))), None, 1)
    assert approximate_hc3_variances(design, fit_design(design)) is None


def test_hc3_variance_that_cancels_to_zero_is_not_approximated():
    """The intercept is the mean of y at x = 0, where every residual is 0."""
    x, y = np.array([0.0, 0.0, 0.3, 0.3, 0.3]), np.array([1.0, 1.0, 2.0, 5.0, 6.0])
    design = repeat_rows(build_polynomial_design((x, y), None, 1))
    assert approximate_hc3_variances(design, fit_design(design)) is None
