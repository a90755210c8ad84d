import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from msgspec.structs import replace

from fitline.numerics import exact_algebra, normal_equations
from fitline.numerics.budget import Budget
from fitline.numerics.design import CONSTANT_COLUMN, Design, DesignColumn
from fitline.numerics.rational import sqrt_to_float
from fitline.numerics.summation import compute_cross_products
from fitline.regression.least_squares import CollinearTermsError, fit_linear_model
from fitline.regression.simple_regression import fit_simple_regression
from tests.support.designs import (
    TERMS,
    X,
    Z,
    build_indicators,
    build_powers,
    fit_design,
    generate_design,
    solve_design,
)
from tests.support.oracle import round_sqrt
from tests.support.strategies import point_lists


@given(point_lists(min_size=3))
def test_closed_form_line_equals_general_solver(points):
    cross_products = compute_cross_products(tuple(np.array(points).T))
    assert repr(fit_simple_regression(cross_products).fit) == repr(fit_linear_model(cross_products))


def test_collinear_column_error_lists_dependencies():
    a, b, y = np.array([[1.0, 2, 3, 5, 8], [2, 0, 1, 7, 3], [1, 1, 2, 3, 5]])
    with pytest.raises(CollinearTermsError) as raised:
        fit_linear_model(compute_cross_products((a, b, 2 * b + 1, y)))
    assert (raised.value.index, raised.value.dependencies) == (3, [0, 2])


def assert_fit_matches_fractions(design, through_origin=False):
    indices, coefficients, inverse, sse = solve_design(design, through_origin)
    fit, mse = fit_design(design, through_origin), sse / (len(design) - len(indices))
    assert sorted([*indices, *fit.aliases]) == list(range(through_origin, len(design.columns) - 1))
    assert (fit.rank, fit.error_df, float(fit.sse)) == (len(indices), len(design) - len(indices), float(sse))
    assert [float(fit.coefficients[k]) for k in indices] == list(map(float, coefficients))
    expected_errors = [round_sqrt(mse * row[k]) for k, row in enumerate(inverse)]
    assert [sqrt_to_float(fit.variances[k]) for k in indices] == expected_errors
    return fit


@pytest.fixture
def force_balls(monkeypatch):
    """Solve a model that is small enough for the oracle as one of 200 columns is solved."""
    monkeypatch.setattr(normal_equations, "_MAX_EXACT_COLUMNS", 0)
    monkeypatch.setattr(normal_equations, "_MAX_SWEEP_SECONDS", 0)
    monkeypatch.setattr(normal_equations, "_EXACT_SOLVE_ENTRY_SECONDS", 0)


@pytest.mark.parametrize("terms", ["interaction", "polynomial", "slopes_by_level", "repeated_column"])
@pytest.mark.parametrize("through_origin", [False, True])
def test_ball_solution_rounds_as_exact_solution(terms, through_origin, force_balls):
    design = generate_design(TERMS[terms], 30, is_weighted=True)
    assert assert_fit_matches_fractions(design, through_origin).relative_error > 0


def test_ball_solution_of_ill_conditioned_design_raises_precision(force_balls):
    design = generate_design(build_powers(8), 30, 2)
    design = replace(design, variables=((design.variables[0] + 1e7).round(2), *design.variables[1:]))
    assert assert_fit_matches_fractions(design).relative_error > 0


def test_ball_solution_of_perfect_fit_has_exact_zeros(force_balls):
    design = generate_design(TERMS["interaction"], 30)
    x, z, _ = design.variables
    fit = fit_design(replace(design, variables=(x, z, z)))
    assert (fit.coefficients, fit.sse) == ((0, 0, 1, 0, 0), 0)


def test_ball_solution_with_zero_slope_and_long_coefficients_rounds_as_exact_solution(force_balls):
    design = generate_design([X, Z, *(DesignColumn(((1, k),)) for k in range(2, 7))], 20)
    x, z, y = design.variables
    design = replace(design, variables=(np.r_[x, -x], np.r_[z, z], np.r_[y, y]))
    assert assert_fit_matches_fractions(design).coefficients[1] == 0


def test_ball_solution_on_rounding_tie_rounds_to_even(force_balls):
    y = np.array([2.0**53, 2.0**53 + 2, 2.0**53 + 2, 2.0**53 + 4])
    design = Design((CONSTANT_COLUMN, X, Z), (np.array([0.0, 0, 3, 3]), y))
    assert float(assert_fit_matches_fractions(design).coefficients[0]) == 2.0**53


@pytest.mark.parametrize("row_count", [26, 60])
def test_fit_with_empty_cells_skips_aliased_columns_in_order(row_count):
    terms = [*build_indicators({1: range(1, 6)}), *build_indicators({0: range(3), 1: range(6)}), X]
    assert assert_fit_matches_fractions(generate_design(terms, row_count, 2)).aliases


def test_is_estimable_requires_relation_of_aliased_column():
    a, b, y = np.array([[1, 2, 3, 4, 5], [0.1, 0.5, 0.2, 0.7, 0.3], [3, 1, 4, 1, 5]])
    fit = fit_linear_model(compute_cross_products((a, 2 * a + 1, b, y)), skip_aliased=True)
    assert fit.aliases == {2: {0: 1, 1: 2}}
    assert (fit.is_estimable([1, 10, 21, 7]), fit.is_estimable([1, 10, 20, 7])) == (True, False)


def test_find_dependent_columns_with_prime_that_divides_minor_tries_another(monkeypatch):
    primes = iter([7, 11])
    monkeypatch.setattr(exact_algebra, "next_prime", lambda _: next(primes))
    gram = [[mpq(value) for value in row] for row in ([1, 1, 2], [1, 8, 2], [2, 2, 4])]
    assert exact_algebra.find_dependent_columns(gram, Budget(1), "") == {2: {0: 2}}
    assert next(primes, None) is None
