"""One step of a what-if, with exact arguments."""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fitline.formula.variables import Level
from fitline.numerics.rational import IDENTITY, ONE, AffineMap, Rational

type AxisName = Literal["x", "y"]
type Operation = Literal[
    "add_point", "remove_point", "move_point", "shift", "rescale", "standardize", "swap_axes"
]


class Step(Struct, frozen=True):
    """An operation ignores the arguments that it does not take."""

    op: Operation
    row: int = 0
    # One for each of the model's predictors, and then its response. `move_point` keeps a value that is None.
    values: tuple[Rational | Level | None, ...] = ()
    weight: Rational = ONE
    # A shift or a rescale applies `value_map` at these indexes into the same columns.
    indexes: tuple[int, ...] = ()
    value_map: AffineMap = IDENTITY
    # If it changes only some rows: their numbers, and the filter that selects them.
    rows: NDArray[np.int64] | None = None
    filter_text: str = ""

    @property
    def axis(self) -> AxisName:
        """In a model of one x."""
        return "x" if self.indexes == (0,) else "y"
