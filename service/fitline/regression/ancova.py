"""Analysis of covariance: F tests between separate, parallel and pooled fits of several groups."""

from collections.abc import Sequence
from functools import reduce
from itertools import batched
from operator import add

from msgspec import Struct

from fitline.numerics.budget import Budget, Computation, estimate_rational_seconds
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.rational import UNDEFINED, Rational, count_bits, divide_or_nan
from fitline.regression.anova import FTest, ResidualSumOfSquares, compute_residual_sum_of_squares

# Summing the groups' SSEs and testing them takes this many operations on a rational of their combined size.
_SSE_OPERATION_COUNT = 3


class GroupComparison(Struct, frozen=True):
    equal_slopes: FTest
    equal_intercepts: FTest
    # The slope of the parallel lines.
    common_slope: Rational


def sum_pairwise[T: (CrossProducts, Rational)](values: Sequence[T]) -> T:
    """Pairwise summation keeps most of the operands short."""
    while len(values) > 1:
        values = [reduce(add, pair) for pair in batched(values, 2, strict=False)]
    return values[0]


def estimate_comparison_seconds(sse_bits: float) -> float:
    """Estimate the main cost of `compare_groups`, for groups whose SSEs have `sse_bits` bits in total."""
    return _SSE_OPERATION_COUNT * estimate_rational_seconds(sse_bits)


def compare_groups(
    groups: Sequence[CrossProducts], pooled: CrossProducts, through_origin: bool, budget: Budget
) -> GroupComparison:
    residuals = [compute_residual_sum_of_squares(group, through_origin, budget) for group in groups]
    sse_bits = sum(count_bits(residual.sse) for residual in residuals)
    weight_bits = sum(map(count_bits, {group.matrix[0][0] for group in groups}))
    seconds = estimate_comparison_seconds(sse_bits)
    seconds += len(pooled.matrix) ** 2 * estimate_rational_seconds(weight_bits)
    budget.spend(seconds, Computation.ANCOVA)
    separate = ResidualSumOfSquares(
        sum_pairwise([residual.sse for residual in residuals]), sum(residual.df for residual in residuals)
    )
    single = compute_residual_sum_of_squares(pooled, through_origin, budget)
    # Lines through one origin are parallel only if they are the same line.
    within = pooled if through_origin else sum_pairwise([_center_columns(group) for group in groups])
    parallel = compute_residual_sum_of_squares(within, True, budget)
    x_row = within.matrix[1]
    return GroupComparison(
        equal_slopes=FTest(parallel, separate),
        equal_intercepts=FTest(single, parallel),
        common_slope=divide_or_nan(x_row[2], x_row[1]) if len(x_row) == 3 else UNDEFINED,
    )


def _center_columns(group: CrossProducts) -> CrossProducts:
    """Subtract the group's means, which absorbs its intercept and one degree of freedom."""
    totals = group.matrix[0]
    means = [total / totals[0] for total in totals]
    matrix = tuple(
        tuple(value - row[0] * mean for value, mean in zip(row, means, strict=True)) for row in group.matrix
    )
    return CrossProducts(group.n - 1, matrix)
