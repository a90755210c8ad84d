"""What the cross-products and ranges alone prove about the largest leverage of the fitted rows."""

from collections.abc import Iterator, Mapping

from fitline.formula.contrasts import list_regressors
from fitline.formula.design import transform_value
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.rational import ONE, Rational, is_defined, to_rational
from fitline.regression.linear_regression import Regression
from fitline.regression.sufficient_statistics import ValueRange

type ColumnRanges = Mapping[str, ValueRange | None]


def bound_max_unscaled_variance(regression: Regression, ranges: ColumnRanges) -> Rational:
    """Return a leverage / weight that some fitted row reaches.

    Leverages sum to the rank. And a row's is at least its leverage in the model of any one column v:
    1/Σw + (v − v̄)²/Svv, or v²/Σwv² without an intercept.
    """
    assert regression.cross_products
    matrix, total_weight = regression.cross_products.matrix, regression.total_weight
    bounds = [regression.fit.rank / total_weight]
    has_intercept = int(regression.model.intercept)
    for index, value in iter_attained_values(regression.model, ranges):
        mean = has_intercept * matrix[0][index] / total_weight
        if sum_of_squares := matrix[index][index] - mean * matrix[0][index]:
            bounds.append(has_intercept / total_weight + (value - mean) ** 2 / sum_of_squares)
    return max(bounds)


def iter_attained_values(model: ModelSpec, ranges: ColumnRanges) -> Iterator[tuple[int, Rational]]:
    """Yield the index of a design column and a value that it has in some row, for each main effect."""
    for index, regressor in enumerate(list_regressors(model)):
        if len(regressor.factors) != 1:
            continue
        ((variable, level),) = regressor.factors
        if level is not None:
            yield index, ONE
            continue
        for bound in ranges[variable.column] or ():
            if is_defined(value := transform_value(variable.transform, to_rational(bound))):
                yield index, value**variable.power
