"""The 22 summary statistics of a simple linear regression, defined once for requests and responses."""

import math
from typing import Literal

from msgspec import Struct

# Whether variances, standard deviations and the covariance divide by n or by n − 1.
type SpreadName = Literal["population", "sample"]
type Bounds = tuple[float, float]

UNBOUNDED: Bounds = (-math.inf, math.inf)
_NON_NEGATIVE: Bounds = (0, math.inf)


class Statistic(Struct, frozen=True):
    """Among redundant inputs, the lowest `precedence` is used: it is the least likely to be rounded."""

    precedence: int
    description: str
    bounds: Bounds = UNBOUNDED


STATISTICS = {
    "n": Statistic(1, "The number of observations.", (2, math.inf)),
    "slope": Statistic(19, "The slope of the regression of y on x."),
    "intercept": Statistic(20, "The intercept of the regression of y on x."),
    "r": Statistic(17, "Pearson's correlation coefficient.", (-1, 1)),
    "r_squared": Statistic(18, "R², from 0 to 1.", (0, 1)),
    "mean_x": Statistic(10, "x̄"),
    "mean_y": Statistic(11, "ȳ"),
    "sd_x": Statistic(15, "The standard deviation of x; see `spread`.", _NON_NEGATIVE),
    "sd_y": Statistic(16, "The standard deviation of y; see `spread`.", _NON_NEGATIVE),
    "variance_x": Statistic(12, "The variance of x; see `spread`.", _NON_NEGATIVE),
    "variance_y": Statistic(13, "The variance of y; see `spread`.", _NON_NEGATIVE),
    "covariance": Statistic(14, "The covariance of x and y; see `spread`."),
    "sxx": Statistic(4, "Σ(x − x̄)²", _NON_NEGATIVE),
    "sxy": Statistic(5, "Σ(x − x̄)(y − ȳ)"),
    "syy": Statistic(6, "Σ(y − ȳ)²", _NON_NEGATIVE),
    "sum_x": Statistic(2, "Σx"),
    "sum_y": Statistic(3, "Σy"),
    "sum_xx": Statistic(7, "Σx²", _NON_NEGATIVE),
    "sum_xy": Statistic(8, "Σxy"),
    "sum_yy": Statistic(9, "Σy²", _NON_NEGATIVE),
    "x_on_y_slope": Statistic(21, "The slope of the regression of x on y: x = slope·y + intercept."),
    "x_on_y_intercept": Statistic(22, "The intercept of the regression of x on y."),
}
# In order of precedence.
STATISTIC_NAMES = tuple(sorted(STATISTICS, key=lambda name: STATISTICS[name].precedence))

# Each of these two sets determines the whole regression.
RAW_SUM_NAMES = ("n", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy")
CENTERED_SUM_NAMES = ("n", "mean_x", "mean_y", "sxx", "sxy", "syy")
# These all have the sign of r.
SIGNED_NAMES = ("slope", "r", "covariance", "sxy", "x_on_y_slope")
# These depend on `spread`. Where it is unknown, their common `divisor` is one more variable.
SPREAD_DEPENDENT_NAMES = ("variance_x", "variance_y", "sd_x", "sd_y", "covariance")
INTEGER_NAMES = ("n", "divisor")

_X_Y_PAIRS = [
    ("mean_x", "mean_y"), ("sd_x", "sd_y"), ("variance_x", "variance_y"), ("sxx", "syy"), ("sum_x", "sum_y"),
    ("sum_xx", "sum_yy"), ("slope", "x_on_y_slope"), ("intercept", "x_on_y_intercept"),
]  # fmt: skip
_SWAPPED_NAMES = dict(_X_Y_PAIRS) | {y_name: x_name for x_name, y_name in _X_Y_PAIRS}


def get_swapped_name(name: str) -> str:
    """Return the name of the statistic after x and y are exchanged."""
    return _SWAPPED_NAMES.get(name, name)


def get_bounds(name: str) -> Bounds:
    return (1, math.inf) if name == "divisor" else STATISTICS[name].bounds
