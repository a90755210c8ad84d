"""Reject posted statistics that no data could give. Each check is a necessary condition."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from fitline.analyses.models.posted_model import reject_document
from fitline.formula.contrasts import list_coefficient_names, list_term_columns
from fitline.formula.design import build_design_columns, transform_value
from fitline.formula.variables import ModelVariable
from fitline.numerics.budget import Budget
from fitline.numerics.definiteness import compute_semidefinite_rank
from fitline.numerics.design import DesignColumn
from fitline.numerics.rational import ONE, ZERO, Rational, is_defined, to_rational
from fitline.regression.leverage_bounds import iter_attained_values
from fitline.regression.model_statistics import ModelStatistics
from fitline.tables.inference.dates import MICROSECONDS_PER_DAY, match_out_of_range

HINT = "Use a lower degree, fewer columns, or values that span fewer orders of magnitude."
# A date's range is rounded, and another machine may round a logarithm differently.
_RANGE_TOLERANCE = ONE / 2**40

type _Bounds = tuple[Rational, Rational]


def validate_statistics(statistics: ModelStatistics, budget: Budget) -> None:
    model, n, matrix = statistics.model, statistics.cross_products.n, statistics.cross_products.matrix
    names = [*list_coefficient_names(model), model.response.label]
    for i, j in product(range(len(matrix)), repeat=2):
        if matrix[i][j] != matrix[j][i]:
            reject_document(f"matrix.{i}.{j}", f"it differs from `matrix.{j}.{i}`. It must be symmetric.")
    if not matrix[0][0] > 0 or (not model.weights and matrix[0][0] != n):
        reject_document("matrix.0.0", f"it must be above 0 and, without weights, equal `n`, which is {n:,}.")
    numeric = [*(variable for variable in model.predictors if not variable.is_categorical), model.response]
    bounds = _list_variable_bounds(statistics, numeric)
    columns = [*build_design_columns(model), DesignColumn(((len(numeric) - 1, model.response.power),))]
    _validate_products(statistics, columns, names)
    _validate_level_counts(statistics)
    if (rank := compute_semidefinite_rank(matrix, budget, HINT)) is None:
        reject_document("matrix", "it is not positive semidefinite, so a sum of squares would be negative.")
    if rank > n:
        reject_document(
            "matrix", f"its rank is {rank}, and `n` is {n}. No rows give a rank above their count."
        )
    _validate_spread(statistics, [_bound_column(column, bounds) for column in columns], names)


def _list_variable_bounds(
    statistics: ModelStatistics, variables: list[ModelVariable]
) -> list[_Bounds | None]:
    """On the scale of the fit. None for a reciprocal whose range spans 0."""
    if statistics.ranges.keys() != {variable.column for variable in variables}:
        reject_document("ranges", "its keys must be the numeric predictors and the response.")
    all_bounds: list[_Bounds | None] = []
    for variable in variables:
        name, origin = variable.column, statistics.model.date_origins.get(variable.column)
        if not (ends := statistics.ranges[name]) or ends[0] > ends[1]:
            reject_document("ranges", f"`{name}` must have a minimum and a maximum, in that order.")
        if (
            origin is not None
            and match_out_of_range(np.array([origin + end * MICROSECONDS_PER_DAY for end in ends])).any()
        ):
            reject_document("ranges", f"`{name}` must be in days, within the years 1 to 9999.")
        values = [transform_value(variable.transform, to_rational(end)) for end in ends]
        if not all(map(is_defined, values)):
            reject_document("ranges", f"`{variable.base.label}` is undefined at a bound of `{name}`.")
        low, high = sorted(values)
        is_unbounded = variable.transform == "reciprocal" and low < 0 < high
        margin = _RANGE_TOLERANCE * max(abs(low), abs(high), int(variable.transform in ("log", "log10")))
        all_bounds.append(None if is_unbounded else (low - margin, high + margin))
    return all_bounds


def _validate_products(
    statistics: ModelStatistics, columns: Sequence[DesignColumn], names: list[str]
) -> None:
    """Pairs with one product have one sum, as 1·x² and x·x do. Two levels of a factor share no row."""
    matrix, sums = statistics.cross_products.matrix, dict[object, Rational]()
    powers = [Counter(dict(column.powers)) for column in columns]
    for i, left in enumerate(columns):
        for j, right in enumerate(columns[: i + 1]):
            levels, value = frozenset(left.levels + right.levels), matrix[i][j]
            monomial = frozenset((powers[i] + powers[j]).items())
            expected = ZERO if len(dict(levels)) < len(levels) else sums.setdefault((monomial, levels), value)
            is_count = not (monomial or statistics.model.weights)
            if value != expected or (is_count and value.denominator != 1) or (value < 0 and not monomial):
                message = (
                    f"the sum of `{names[i]}` times `{names[j]}` contradicts the model's terms or levels."
                )
                reject_document(f"matrix.{i}.{j}", message)


def _validate_level_counts(statistics: ModelStatistics) -> None:
    """Each level has a row, and each row has one level."""
    model, totals = statistics.model, statistics.cross_products.matrix[0]
    for (variable, *others), indices in zip(model.terms, list_term_columns(model), strict=True):
        if variable.is_categorical and not others:
            counts = [totals[index] for index in indices]
            if len(indices) < len(model.levels[variable.column]):
                counts.append(totals[0] - sum(counts))
            if min(counts) <= 0 or sum(counts) != totals[0]:
                message = f"each level of `{variable.column}` must have a row, and each row one level."
                reject_document("matrix", message)


def _bound_column(column: DesignColumn, bounds: list[_Bounds | None]) -> _Bounds | None:
    """By interval arithmetic."""
    values = [ZERO, ONE] if column.levels else [ONE]
    for variable, exponent in column.powers:
        if (ends := bounds[variable]) is None:
            return None
        factors = [end**exponent for end in ends] + [ZERO] * (ends[0] < 0 < ends[1])
        products = [value * factor for value in values for factor in factors]
        values = [min(products), max(products)]
    return min(values), max(values)


def _validate_spread(statistics: ModelStatistics, bounds: list[_Bounds | None], names: list[str]) -> None:
    model, n, matrix = statistics.model, statistics.cross_products.n, statistics.cross_products.matrix
    for k, ends in enumerate(bounds):
        # Σ w·(high − v)·(v − low) has no negative term.
        if ends and sum(ends) * matrix[0][k] - ends[0] * ends[1] * matrix[0][0] < matrix[k][k]:
            reject_document("ranges", f"the sums of `{names[k]}` need values outside these ranges.")
    if model.weights:
        return
    for k, value in iter_attained_values(model, statistics.ranges):
        # Some row has this value, and no row has a leverage above 1.
        mean, magnitude = matrix[0][k] / n, max(map(abs, bounds[k] or (value,)))
        distance = max(abs(value - mean) - 16 * _RANGE_TOLERANCE * magnitude, ZERO)
        if n * distance**2 > (n - 1) * (matrix[k][k] - mean * matrix[0][k]):
            reject_document("ranges", f"the sums of `{names[k]}` vary too little to reach these bounds.")
