"""Extra sums of squares of submodels, from the full fit alone.

Omitting columns constrains the coefficients to Lb = 0, which adds (Lb)ᵀ(LVLᵀ)⁻¹(Lb) to the SSE, where V is
the unscaled covariance. That system has only as many rows as there are constraints.
"""

from collections.abc import Collection
from math import sumprod

from fitline.numerics.ball_algebra import iter_ball_solutions
from fitline.numerics.budget import Budget, Computation, estimate_rational_seconds
from fitline.numerics.exact_algebra import (
    find_null_space,
    from_flint_matrix,
    solve_exactly,
    to_flint_matrix,
)
from fitline.numerics.rational import ZERO, Rational, count_bits
from fitline.regression.least_squares import LinearModelFit


def compute_extra_sum_of_squares(
    fit: LinearModelFit, tested: Collection[int], excluded: Collection[int] = (), *, budget: Budget
) -> tuple[Rational, int]:
    """Return the SSE and the error df that omitting the columns `tested` adds, with `excluded` omitted."""
    larger, larger_df = _compute_sse_increase(fit, {*tested, *excluded}, budget)
    smaller, smaller_df = _compute_sse_increase(fit, set(excluded), budget)
    return fit.flush_to_zero(larger - smaller, larger), larger_df - smaller_df


def _compute_sse_increase(fit: LinearModelFit, omitted: set[int], budget: Budget) -> tuple[Rational, int]:
    covariance, effects = _build_constraints(fit, omitted, budget)
    df, hint = len(effects), Computation.LEAST_SQUARES
    if not any(effects):
        return ZERO, df
    if df == 1:
        return effects[0] ** 2 / covariance[0][0], df
    if fit.relative_error:
        forms = (balls.quadratic_form for balls in iter_ball_solutions(covariance, effects, budget, hint))
        return next(form.midpoint for form in forms if form.is_accurate), df
    rows = [[*row, effect] for row, effect in zip(covariance, effects, strict=True)]
    return sumprod(effects, [value for (value,) in solve_exactly(rows, budget, hint)]), df


def _build_constraints(
    fit: LinearModelFit, omitted: set[int], budget: Budget
) -> tuple[list[list[Rational]], list[Rational]]:
    """Return LVLᵀ and Lb."""
    indices = [k for k in sorted(omitted) if fit.unscaled_covariance[k][k]]
    covariance = [[fit.unscaled_covariance[i][j] for j in indices] for i in indices]
    effects = [fit.coefficients[k] for k in indices]
    # An aliased column that stays in the submodel takes over one direction of the omitted columns.
    directions = [
        [factors.get(k, ZERO) for k in indices]
        for index, factors in fit.aliases.items()
        if index not in omitted and not omitted.isdisjoint(factors)
    ]
    if not directions:
        return covariance, effects
    # The null space's entries are minors of the directions.
    rank = min(len(directions), len(indices))
    bits = rank * max(count_bits(value) for row in directions for value in row) + count_bits(fit.sse)
    seconds = len(indices) ** 2 * (4 + rank) * estimate_rational_seconds(bits)
    budget.spend(seconds, Computation.LEAST_SQUARES)
    if not (basis := find_null_space(directions)):
        return [], []
    constraints = to_flint_matrix(basis)
    return from_flint_matrix(constraints * to_flint_matrix(covariance) * constraints.transpose()), [
        fit.flush_to_zero(sumprod(row, effects), sumprod(map(abs, row), map(abs, effects))) for row in basis
    ]
