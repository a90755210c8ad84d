"""The content of a chart, independent of layout and image format."""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fitline.numerics.decimals import FloatArray

type LineStyle = Literal["fit", "trace", "secondary", "reference", "threshold", "residual", "interval"]
type MarkerStyle = Literal["mean", "highlight", "estimate", "significant_estimate"]
type SeriesStyle = LineStyle | MarkerStyle
type Fill = Literal["confidence", "prediction"]

# A mark's `level` selects one of this many colors, or gray.
MAX_STYLED_LEVELS, OTHER_LEVEL = 7, -1


class ChartAxis(Struct, frozen=True):
    name: str
    unit: str | None = None
    # For dates, the origin in microseconds since 1970. Values are days from the origin.
    origin: float | None = None
    # For a y axis of rows at 0, −1, −2, …: the text to the left and to the right of each.
    categories: list[tuple[str, str]] = []

    @property
    def label(self) -> str:
        name_has_unit = self.name.rstrip(")]").endswith((f"({self.unit}", f"[{self.unit}"))
        omits_unit = not self.unit or self.origin is not None or name_has_unit
        return self.name if omits_unit else f"{self.name} ({self.unit})"


class Series(Struct, frozen=True):
    """Points in one style. A line breaks at each NaN. If `expands_axes`, the axis limits include them all."""

    x: FloatArray
    y: FloatArray
    style: SeriesStyle
    legend: str | None = None
    expands_axes: bool = True
    level: int | None = None


class Band(Struct, frozen=True):
    x: FloatArray
    low: FloatArray
    high: FloatArray
    fill: Fill
    legend: str | None
    level: int | None = None


class Annotation(Struct, frozen=True):
    """A text label next to a point."""

    x: float
    y: float
    text: str


type Mark = Series | Band | Annotation


class Chart(Struct, frozen=True, kw_only=True):
    title: str
    # Short items, such as the equation and n, shown under the title.
    subtitle_items: list[str]
    # The alternative text, for screen readers.
    description: str
    x_axis: ChartAxis
    y_axis: ChartAxis
    # The data points. Non-finite points are omitted.
    x: FloatArray = np.empty(0)
    y: FloatArray = np.empty(0)
    # Each point's level, where the points differ in color.
    point_levels: NDArray[np.int8] | None = None
    marks: list[Mark]
