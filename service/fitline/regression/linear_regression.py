"""A fitted linear model of any terms."""

from dataclasses import dataclass

from msgspec import Struct

from fitline.formula.contrasts import list_regressors
from fitline.formula.model_spec import ModelSpec
from fitline.numerics.budget import Budget
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.rational import ONE, UNDEFINED, Rational
from fitline.regression.least_squares import LinearModelFit, SingularFitError, fit_linear_model

# Inputs have 15 to 17 digits, so relative residuals below 2⁻⁵⁰ may be only their rounding.
INPUT_ROUNDING_SQUARED = ONE / 2**100
# The uncentered variance inflation of a column that a spreadsheet computed from others, or more.
_NEAR_ALIAS_INFLATION = 10**26


@dataclass
class TooFewRowsError(SingularFitError):
    row_count: int


class Regression(Struct, frozen=True):
    """On the scale of the fit. A number is UNDEFINED if a partial summary does not determine it."""

    model: ModelSpec
    n: Rational
    # Σw, which is n without weights.
    total_weight: Rational
    mean_y: Rational
    syy: Rational
    fit: LinearModelFit
    # None for a summary.
    cross_products: CrossProducts | None

    @property
    def coefficients(self) -> list[Rational]:
        """One for each design column, the constant first. UNDEFINED where aliased."""
        aliases = self.fit.aliases
        return [UNDEFINED if index in aliases else value for index, value in enumerate(self.fit.coefficients)]

    @property
    def is_within_rounding(self) -> bool:
        """Whether rounding each input in its last bits could account for the residuals."""
        assert self.cross_products
        matrix, model = self.cross_products.matrix, self.model
        # A relative error in an input is an absolute error in its logarithm.
        magnitude = matrix[-1][-1] + self.total_weight * (model.response.transform in ("log", "log10"))
        for index, regressor in enumerate(list_regressors(model)):
            if any(level is None for _, level in regressor.factors):
                magnitude += self.fit.coefficients[index] ** 2 * matrix[index][index]
        return bool(0 < self.fit.sse <= INPUT_ROUNDING_SQUARED * magnitude)

    def list_nearly_aliased_columns(self) -> list[int]:
        """Return the design columns that equal a combination of the others to about 13 digits."""
        assert self.cross_products
        matrix, covariance = self.cross_products.matrix, self.fit.unscaled_covariance
        return [k for k, row in enumerate(covariance) if row[k] * matrix[k][k] > _NEAR_ALIAS_INFLATION]


def fit_regression(cross_products: CrossProducts, model: ModelSpec, budget: Budget) -> Regression:
    """A column that depends on earlier ones is aliased, so any rows can be fitted."""
    n, matrix = cross_products.n, cross_products.matrix
    if n < 2:
        raise TooFewRowsError(n)
    fit = fit_linear_model(cross_products, model.through_origin, budget, skip_aliased=True)
    total_weight, sum_y = matrix[0][0], matrix[0][-1]
    mean_y = sum_y / total_weight
    return Regression(model, n, total_weight, mean_y, matrix[-1][-1] - sum_y * mean_y, fit, cross_products)
