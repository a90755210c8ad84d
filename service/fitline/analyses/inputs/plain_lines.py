"""Fit an unweighted line to two arrays of numbers, without a table or a model frame."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fitline.analyses.inputs.data_source import DataSource
from fitline.analyses.inputs.fitted_model import FittedModel, Variable
from fitline.formula.model_spec import LINEAR_MODEL
from fitline.limits import Limits
from fitline.numerics.decimals import FloatArray
from fitline.numerics.line_sums import sum_line
from fitline.regression.simple_regression import try_fit_simple_regression
from fitline.regression.sufficient_statistics import compute_range
from fitline.tables.inference.sentinels import may_have_sentinel
from fitline.tables.readers.json_forms import XY_ROLES, build_table_from_arrays

# With magnitudes from _MIN_MAGNITUDE to 2⁵³, so few rows take too little time to need a slot or a budget.
MAX_PLAIN_ROWS = 8_192
_MIN_MAGNITUDE = 2.0**-64

X, Y = Variable("x"), Variable("y")


class PlainPoints(Struct, frozen=True, gc=False):
    # Two rows, x and y, of 1 to MAX_PLAIN_ROWS values. Each is NaN, or below 2⁵³ in magnitude.
    values: FloatArray

    def to_source(self, limits: Limits) -> DataSource:
        x, y = self.values
        return DataSource.from_table(build_table_from_arrays({"x": x, "y": y}, limits), XY_ROLES)


def fit_plain_line(points: PlainPoints) -> FittedModel | None:
    """Return what `TableInput` fits with the default options, or None if the points need it.

    They do with a missing value, a tiny value, a possible sentinel or a singular fit.
    """
    values = points.values
    if np.count_nonzero(find_ordinary_values(values)) < values.size:
        return None
    range_x, range_y = compute_range(values[0]), compute_range(values[1])
    if not (range_x and range_y) or may_have_sentinel(*range_x) or may_have_sentinel(*range_y):
        return None
    regression = try_fit_simple_regression(sum_line(values), LINEAR_MODEL)
    return FittedModel(regression, X, Y, range_x, range_y) if regression else None


def find_ordinary_values(values: FloatArray) -> NDArray[np.bool_]:
    """Return a mask of the values that are neither NaN nor tiny."""
    is_ordinary: NDArray[np.bool_] = (np.abs(values) >= _MIN_MAGNITUDE) | (values == 0)
    return is_ordinary
