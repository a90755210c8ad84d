"""What every chart of a fitted model needs."""

from msgspec import Struct

from fitline.formatting import format_correlation
from fitline.formula.model_frame import ModelFrame
from fitline.numerics.rational import is_defined
from fitline.plots.chart import ChartAxis
from fitline.regression.linear_regression import Regression


class PlotData(Struct, frozen=True):
    """A fit, and its points on the untransformed scale."""

    regression: Regression
    frame: ModelFrame
    # None unless the model is a line or curve in one x.
    predictor_axis: ChartAxis | None
    y_axis: ChartAxis
    # The equation or the formula.
    model_text: str

    @property
    def is_simple(self) -> bool:
        return self.predictor_axis is not None

    @property
    def x_axis(self) -> ChartAxis:
        return self.predictor_axis or ChartAxis(f"Fitted {self.response_name}", self.response_unit)

    @property
    def response_name(self) -> str:
        """On the scale of the fit."""
        model = self.regression.model
        return f"{'ln ' * model.logs_y}{self.y_axis.name}" if self.is_simple else model.response.label

    @property
    def has_transformed_response(self) -> bool:
        response = self.regression.model.response
        return bool(response.transform) or response.power != 1

    @property
    def response_unit(self) -> str | None:
        return None if self.has_transformed_response else self.y_axis.unit

    @property
    def center_name(self) -> str:
        """A back-transformed mean, such as exp(E[ln y]), is the median of y."""
        return "median" if self.has_transformed_response else "mean"

    @property
    def variables_text(self) -> str:
        return f"{self.y_axis.name} against {self.x_axis.name}" if self.is_simple else self.response_name

    @property
    def shape_name(self) -> str:
        if not self.is_simple:
            return "fit"
        return "line" if self.regression.model.name == "linear" else "curve"

    @property
    def subtitle_items(self) -> list[str]:
        return [self.model_text, *self.statistic_items]

    @property
    def statistic_items(self) -> list[str]:
        r_squared = self.regression.fit.r_squared
        suffix = " for ln y" if self.is_simple and self.regression.model.logs_y else ""
        items = [f"R² = {format_correlation(r_squared)}{suffix}"] if is_defined(r_squared) else []
        return [*items, f"n = {len(self.frame):,}"]
