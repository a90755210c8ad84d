"""Round arrays of balls to the nearest doubles, where their radii prove the rounding."""

import numpy as np

from fitline.numerics.ball import Ball
from fitline.numerics.double_double import BoundedApproximation, round_if_certain


class BallRounder:
    """As `Rounder`, for `count` results at once. `is_certain` marks those whose every number is proven.

    A proven number is finite and nonzero, since a ball's radius is never 0.
    """

    def __init__(self, count: int) -> None:
        self.is_certain = np.ones(count, np.bool_)

    def round(self, value: Ball) -> list[float]:
        rounded = round_if_certain(BoundedApproximation(value.high, value.low, value.radius))
        self.is_certain &= np.abs(rounded) > 0
        return rounded.tolist()  # type: ignore[no-any-return]

    def round_sqrt(self, value: Ball) -> list[float]:
        return self.round(value.sqrt())
