from collections import Counter
from functools import reduce
from operator import add

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitline.numerics import limb_summation
from fitline.numerics.limbs import BLOCK_ROWS
from fitline.numerics.row_partitions import MIN_PARTITION_ROWS
from fitline.numerics.summation import (
    MAX_INTEGER_PATH_ROWS,
    compute_cross_products,
    compute_design_cross_products,
)
from tests.support.designs import TERMS, compute_expected_gram, expand_design, generate_design
from tests.support.oracle import to_fraction
from tests.support.strategies import any_input, cents

weighted_rows = st.one_of(
    *(st.lists(st.tuples(values, values, values), min_size=1, max_size=8) for values in (cents, any_input))
)


def compute_expected_matrix(x, y, weights, degree):
    rows = Counter(
        zip(x.tolist(), y.tolist(), [1] * len(x) if weights is None else weights.tolist(), strict=True)
    )
    terms = [
        (count * to_fraction(w), [*(to_fraction(a) ** k for k in range(degree + 1)), to_fraction(b)])
        for (a, b, w), count in rows.items()
    ]
    term_indices = range(degree + 2)
    return tuple(tuple(sum(w * t[i] * t[j] for w, t in terms) for j in term_indices) for i in term_indices)


@settings(max_examples=200)
@given(weighted_rows, st.sampled_from([1, MAX_INTEGER_PATH_ROWS + 1]), st.booleans(), st.integers(1, 3))
def test_cross_products_match_fraction_arithmetic(rows, copies, is_weighted, degree):
    x, y, weights = np.array(rows * copies).T
    weights = np.abs(weights) if is_weighted else None
    cross_products = compute_cross_products((x, y), weights, degree)
    assert (cross_products.n, cross_products.matrix) == (
        len(x),
        compute_expected_matrix(x, y, weights, degree),
    )


@pytest.mark.parametrize(
    "value",
    [2.0**19 - 1, 2.0**19, 2.0**39 + 2.0**19 - 1, 999999999999999.0, 1 - 2.0**-53, 1.7976931348623157e308],
)
def test_cross_products_of_full_block_of_maximal_limbs_are_exact(value):
    x = np.full(BLOCK_ROWS + 1, value)
    assert compute_cross_products((x, -x), x, 2).matrix == compute_expected_matrix(x, -x, x, 2)


@given(st.lists(st.tuples(any_input, any_input), min_size=1, max_size=6), st.integers(0, 2**32))
def test_cross_products_are_invariant_to_order_and_chunking(rows, seed):
    rng = np.random.default_rng(seed)
    table = np.array(rows * 60)
    chunks = np.split(rng.permutation(table), np.sort(rng.integers(0, len(table), 3)))
    assert reduce(
        add, (compute_cross_products(tuple(chunk.T)) for chunk in chunks)
    ) == compute_cross_products(tuple(table.T))


@pytest.mark.parametrize(("is_weighted", "degree"), [(False, 3), (True, 1), (True, 2)])
def test_cross_products_with_sparse_decimals_are_exact(is_weighted, degree):
    rng = np.random.default_rng(2)
    rows = rng.lognormal(0, 3, (200, 3)) * [-1, 1, 1]
    x, y, weights = np.resize(rows, (BLOCK_ROWS + 5_000, 3)).T
    weights = weights if is_weighted else None
    assert compute_cross_products((x, y), weights, degree).matrix == compute_expected_matrix(
        x, y, weights, degree
    )


def test_cross_products_across_block_layouts_are_exact():
    rng = np.random.default_rng(1)
    distributions = [
        rng.normal(size=40).round(2),
        rng.normal(size=40),
        [1e170, 1e-170, 1],
        [1e-305, 2e-305],
    ]
    x = np.concatenate([np.resize(values, BLOCK_ROWS) for values in distributions])
    assert compute_cross_products((x, x[::-1])).matrix == compute_expected_matrix(x, x[::-1], None, 1)


@pytest.mark.parametrize("terms", TERMS)
@pytest.mark.parametrize(
    ("decimals", "is_weighted", "is_mapped"), [(2, False, True), (None, False, False), (None, True, True)]
)
def test_design_cross_products_on_every_path_match_fractions(terms, decimals, is_weighted, is_mapped):
    design = generate_design(TERMS[terms], 40, decimals, is_weighted, is_mapped)
    expected = compute_expected_gram(*expand_design(design))
    # Python integers, one block, and several blocks.
    for copies in (1, 4, 500):
        matrix = compute_design_cross_products(design.take(np.tile(np.arange(40), copies))).matrix
        assert [[value / copies for value in row] for row in matrix] == expected


def test_cross_products_with_extremes_outside_sample_halve_blocks_and_stay_exact(monkeypatch):
    x = np.resize([1.0, 2.0, 7.0], 5_000)
    x[[1_001, 1_003]] = 1e150, 1e-150
    block_sizes, multiply_block = [], limb_summation.multiply_block

    def record_and_multiply(plan, variables, *args):
        block_sizes.append(sum(limbs.digits.size for limbs in variables))
        return multiply_block(plan, variables, *args)

    monkeypatch.setattr(limb_summation, "multiply_block", record_and_multiply)
    monkeypatch.setattr(limb_summation, "_MAX_SPLIT_LIMBS", 100_000)
    assert compute_cross_products((x, x[::-1])).matrix == compute_expected_matrix(x, x[::-1], None, 1)
    assert 1 < len(block_sizes) < 10
    assert max(block_sizes) <= 100_000


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([(False, 3), (True, 1), (True, 2)]), st.integers(0, 4))
def test_cross_products_of_every_pattern_of_decimals_are_exact(seed, model, max_exponent):
    """Each column has decimals of several scales. Some patterns fill a partition; the others share one."""
    rng, (is_weighted, degree) = np.random.default_rng(seed), model
    rows = rng.uniform(1, 10, (32, 3)) * 10.0 ** rng.integers(-1, max_exponent, (32, 3)) * [-1, 1, 1]
    patterns = np.arange(32) % 8
    for index, column in zip(*np.nonzero(patterns[:, None] >> np.arange(3) & 1), strict=True):
        rows[index, column] = float(f"{rows[index, column]:.15g}")
    copies = np.array([6, 2, 2, 0.1, 2, 1.1, 0.1, 0.1])[patterns] * MIN_PARTITION_ROWS / 4
    x, y, weights = rng.permutation(rows.repeat(copies.astype(int), axis=0)).T
    weights = weights if is_weighted else None
    expected = compute_expected_matrix(x, y, weights, degree)
    assert compute_cross_products((x, y), weights, degree).matrix == expected


def test_cross_products_of_decimals_beyond_one_common_scale_are_exact():
    x = np.resize([999999999999999.0, -0.123456789012345, 0.0, 1e-15, 98765.4321098765], 5_000)
    assert compute_cross_products((x, x[::-1]), abs(x), 2).matrix == compute_expected_matrix(
        x, x[::-1], abs(x), 2
    )
