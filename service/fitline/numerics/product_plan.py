"""Decide which sums of a design to compute, and in what form. The plan depends on no row."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from fitline.numerics.cross_products import Matrix
from fitline.numerics.design import MAX_MASKED_COLUMNS, DesignColumn, group_by_term
from fitline.numerics.rational import Rational

# From this degree, or from 2 with weights, omitting powers saves more than the symmetric product does.
_MIN_POWER_SUM_DEGREE = 4


class ProductPlan(Struct, frozen=True, eq=False):
    """The product is left·rightᵀ. Right is `columns`, and left is the first `left_count`, with weights.

    The others are the powers x¹ … xᵈ⁻¹ of a polynomial: Σ xⁱ·xʲ depends only on i + j, so the rows of 1 and
    xᵈ hold all of its power sums. A plan has either such powers or `sparse_terms`, and they come last.
    """

    columns: tuple[DesignColumn, ...]
    left_count: int
    dense_count: int
    sparse_terms: list[list[DesignColumn]]
    # For each pair of the design's columns, its index in the flattened upper triangle of the product.
    entry_indices: list[list[int]]
    # The variables that are multiplied elementwise, by each other or by the weights.
    multiplied_variables: frozenset[int]

    def arrange_matrix(self, entries: Sequence[Rational]) -> Matrix:
        return tuple([tuple([entries[index] for index in row]) for row in self.entry_indices])


@lru_cache(maxsize=16)
def build_product_plan(design_columns: tuple[DesignColumn, ...], is_weighted: bool) -> ProductPlan:
    terms = group_by_term(design_columns)
    sparse_terms = [term for term in terms if len(term) > MAX_MASKED_COLUMNS]
    powers = _list_powers(design_columns)
    degree = len(powers) - 1
    omitted = powers[1:-1] if not sparse_terms and (is_weighted or degree >= _MIN_POWER_SUM_DEGREE) else []
    dense = [c for term in terms if len(term) <= MAX_MASKED_COLUMNS for c in term if c not in omitted]
    columns = (*dense, *omitted, *[column for term in sparse_terms for column in term])
    indices = np.zeros((len(columns), len(columns)), dtype=np.intp)
    indices[np.triu_indices(len(columns))] = range(len(columns) * (len(columns) + 1) // 2)
    indices = np.maximum(indices, indices.T)
    positions = {column: index for index, column in enumerate(columns)}
    for i, a in enumerate(omitted, 1):
        for j, b in enumerate(omitted, 1):
            k = 0 if i + j <= degree else degree
            indices[positions[a], positions[b]] = indices[positions[powers[k]], positions[powers[i + j - k]]]
    order = [positions[column] for column in design_columns]
    products = [c.powers for c in columns if is_weighted or c.degree > 1]
    return ProductPlan(
        columns,
        left_count=len(columns) - len(omitted),
        dense_count=len(dense) + len(omitted),
        sparse_terms=sparse_terms,
        entry_indices=indices[np.ix_(order, order)].tolist(),
        multiplied_variables=frozenset(variable for monomial in products for variable, _ in monomial),
    )


def _list_powers(columns: Sequence[DesignColumn]) -> list[DesignColumn]:
    """Return the columns 1, x, …, xᵈ of the variable that has the highest power, as far as they exist."""
    powers = [DesignColumn()]
    _, variable = max(((e, v) for column in columns for v, e in column.powers), default=(0, 0))
    while (column := DesignColumn(((variable, len(powers)),))) in columns:
        powers.append(column)
    return powers
