"""The sufficient statistics of a fit in one predictor. A stored dataset maintains those of its line."""

from msgspec import Struct

from fitline.formula.model_frame import ModelFrame
from fitline.numerics.budget import Budget
from fitline.numerics.cross_products import CrossProducts
from fitline.numerics.decimals import FloatArray
from fitline.numerics.rational import IDENTITY, AffineMap, to_float, to_rational

type ValueRange = tuple[float, float]
# Of x and of y. None when there are no rows.
type Ranges = tuple[ValueRange | None, ValueRange | None]


class SufficientStatistics(Struct, frozen=True):
    cross_products: CrossProducts
    dropped_rows: int
    # None when there are no rows.
    range_x: ValueRange | None
    range_y: ValueRange | None

    @staticmethod
    def from_frame(frame: ModelFrame, budget: Budget | None = None) -> SufficientStatistics:
        cross_products = frame.compute_cross_products(1, budget)
        return SufficientStatistics(cross_products, frame.dropped_rows, *compute_ranges(frame))

    def __add__(self, other: SufficientStatistics) -> SufficientStatistics:
        return SufficientStatistics(
            self.cross_products + other.cross_products,
            self.dropped_rows + other.dropped_rows,
            merge_ranges(self.range_x, other.range_x),
            merge_ranges(self.range_y, other.range_y),
        )


def compute_ranges(frame: ModelFrame) -> Ranges:
    return map_range(compute_range(frame.raw_x), frame.x_map), compute_range(frame.y)


def compute_range(values: FloatArray) -> ValueRange | None:
    if not len(values):
        return None
    # Adding 0.0 turns −0.0 into 0.0, so that the result does not depend on row order.
    return values.item(values.argmin()) + 0.0, values.item(values.argmax()) + 0.0


def merge_ranges(a: ValueRange | None, b: ValueRange | None) -> ValueRange | None:
    return (min(a[0], b[0]), max(a[1], b[1])) if a and b else a or b


def map_range(value_range: ValueRange | None, value_map: AffineMap) -> ValueRange | None:
    if value_range is None or value_map is IDENTITY:
        return value_range
    low, high = sorted(to_float(value_map(to_rational(bound))) for bound in value_range)
    return low, high
