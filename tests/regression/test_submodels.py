from math import inf

import numpy as np
import pytest

from fitline.numerics.budget import Budget
from fitline.numerics.design import CONSTANT_COLUMN, Design
from fitline.regression.submodels import compute_extra_sum_of_squares
from tests.support.designs import (
    X,
    build_indicators,
    compute_expected_gram,
    expand_design,
    find_independent_columns,
    fit_design,
    generate_design,
)


@pytest.mark.parametrize(("level_count", "is_exact"), [(3, True), (12, False)])
def test_extra_sum_of_squares_with_aliased_columns_matches_two_refits(level_count, is_exact):
    terms = [
        X,
        *build_indicators({1: range(level_count)}),
        *build_indicators({0: range(2), 1: range(level_count)}),
    ]
    design = generate_design(terms, 60, 2, is_weighted=True)
    fit, gram = fit_design(design), compute_expected_gram(*expand_design(design))
    assert fit.aliases
    assert (fit.relative_error == 0) == is_exact
    rng = np.random.default_rng(0)
    for _ in range(12):
        roles = np.r_[0, rng.integers(3, size=len(terms))]
        kept, tested, excluded = (np.flatnonzero(roles == role).tolist() for role in range(3))
        smaller, smaller_sse = find_independent_columns(gram, kept)
        larger, larger_sse = find_independent_columns(gram, kept + tested)
        ss, df = compute_extra_sum_of_squares(fit, tested, excluded, budget=Budget(inf))
        assert (float(ss), df) == (float(smaller_sse - larger_sse), len(larger) - len(smaller))


def test_extra_sum_of_squares_of_absent_main_effect_in_wide_model_is_zero():
    rows, columns = np.tile(np.indices((3, 12)).reshape(2, -1), 2)
    y = np.r_[(rows[:36] + columns[:36]) % 3, (rows[:36] + columns[:36]) % 3 + 0.1] + columns
    a, b = build_indicators({0: range(1, 3)}), build_indicators({1: range(1, 12)})
    interaction = build_indicators({0: range(1, 3), 1: range(1, 12)})
    fit = fit_design(Design((CONSTANT_COLUMN, *a, *b, *interaction, X), (y.round(1),), (rows, columns)))
    assert fit.relative_error > 0
    assert compute_extra_sum_of_squares(fit, [1, 2], range(14, 36), budget=Budget(inf)) == (0, 2)
