"""The schemas of `crossing`, `trends` and `rolling`, and the `method` option."""

from typing import Any

from marshmallow import ValidationError, fields, validates_schema

from fitline.analyses.theil_sen import Method
from fitline.analyses.trends.crossing import CrossingOptions
from fitline.analyses.trends.rolling import RollingOptions
from fitline.analyses.trends.series import TrendOptions
from fitline.api.schemas.base import Params
from fitline.api.schemas.data import DataSchema
from fitline.api.schemas.fields import PROBABILITY, BoundedInteger, Choice, NumberOrDate, Text, ValueList
from fitline.api.schemas.paging import PageSchema
from fitline.api.schemas.row_selection import WindowField

# Each has no meaning for a Theil–Sen line, in the analyses that have it.
_LEAST_SQUARES_OPTIONS = (
    "degree",
    "through_origin",
    "weights",
    "weighting",
    "at_weight",
    "confidence",
    "predict",
)


class MethodSchema[Options](DataSchema[Options]):
    method = Choice(
        Method,
        metadata={
            "description": "How to fit a line. `theil_sen` takes the median of the slopes between all "
            "pairs of points, which resists outliers."
        },
    )

    @validates_schema
    def validate_options(self, data: Params, **_: Any) -> None:
        super().validate_options(data)
        if data["method"] != "theil_sen":
            return
        for name in _LEAST_SQUARES_OPTIONS:
            if data.get(name) and data[name] != self.fields[name].load_default:
                raise ValidationError("Requires `method=least_squares`; got `theil_sen`.", name)


class WindowSchema[Options](DataSchema[Options]):
    size = BoundedInteger(2, metadata={"description": "The number of rows in each trailing window."})
    step = BoundedInteger(
        1, metadata={"description": "The number of rows from one window's end to the next."}
    )


def validate_trailing_window(data: Params) -> None:
    _require_single_slope(data)
    if (data["size"] is None) == (data["window"] is None):
        raise ValidationError("Specify either `size`, a number of rows, or `window`, a width of x.", "size")


def _require_single_slope(data: Params) -> None:
    if data["model"] == "polynomial":
        raise ValidationError("Must be linear, logarithmic, exponential or power; got `polynomial`.", "model")


class CrossingSchema(MethodSchema[CrossingOptions]):
    options_class = CrossingOptions

    at = ValueList(
        fields.Float(), min_length=1, required=True, metadata={"description": "The y values to reach."}
    )
    confidence = fields.Float(
        validate=PROBABILITY, metadata={"description": "The confidence level of the intervals."}
    )

    @validates_schema
    def validate_options(self, data: Params, **_: Any) -> None:
        _require_single_slope(data)
        super().validate_options(data)


class TrendSchema(MethodSchema[TrendOptions], PageSchema[TrendOptions]):
    options_class = TrendOptions

    group_by = Text(required=True, metadata={"description": "The column whose values name the series."})
    at = NumberOrDate(metadata={"description": "The x or date at which to predict each series."})
    threshold = fields.Float(metadata={"description": "The y whose crossing to find for each series."})

    @validates_schema
    def validate_options(self, data: Params, **_: Any) -> None:
        _require_single_slope(data)
        super().validate_options(data)


class RollingSchema(WindowSchema[RollingOptions], PageSchema[RollingOptions]):
    options_class = RollingOptions

    window = WindowField(
        metadata={
            "description": "The width of each trailing window, instead of `size`: a number or, for dates, a "
            "duration such as `90s`, `15m`, `12h`, `7d` or `4w`."
        }
    )

    @validates_schema
    def validate_options(self, data: Params, **_: Any) -> None:
        validate_trailing_window(data)
        super().validate_options(data)
