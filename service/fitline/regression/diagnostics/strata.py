"""Group rows by the values of their predictors."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fitline.formula.model_frame import ModelFrame
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.decimals import FloatArray
from fitline.regression.diagnostics.ranks import TieGroups

# A group index for each row.
type Stratification = NDArray[np.intp]


def group_equal_rows(columns: Iterable[FloatArray], row_count: int) -> TieGroups:
    """Group the rows that are equal in every one of `columns`."""
    groups = TieGroups(np.zeros(row_count, np.intp), np.array([row_count]))
    for values in columns:
        if len(groups.sizes) == row_count:
            break
        ties = TieGroups.from_values(values)
        if len(groups.sizes) > 1:
            ties = TieGroups.from_values(groups.group_indices * len(ties.sizes) + ties.group_indices)
        groups = ties
    return groups


def list_stratifications(frame: ModelFrame, model: ModelSpec) -> list[Stratification]:
    """Return, for each term, the cells of its factors. A predictor with two values counts as a factor."""
    factors = {
        variable: column.raw
        for variable, column in zip(model.predictors, frame.predictors, strict=True)
        if variable.is_categorical or _is_binary(column.raw)
    }
    cells = dict.fromkeys(tuple(v.base for v in term if v.base in factors) for term in model.terms)
    return [
        group_equal_rows(map(factors.__getitem__, cell), len(frame)).group_indices for cell in cells if cell
    ]


def _is_binary(values: FloatArray) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())
