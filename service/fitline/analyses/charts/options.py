"""The options of `plot`, and the data that its charts share."""

from dataclasses import dataclass
from typing import Literal

from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.analyses.inputs.fitted_model import Variable
from fitline.analyses.reporting.equation import format_equation
from fitline.analyses.theil_sen import MethodOptions
from fitline.analyses.trends.rolling import WindowOptions
from fitline.formula.window import Window
from fitline.plots.chart import ChartAxis
from fitline.plots.plot_data import PlotData
from fitline.plots.size import BASE_WIDTH

type Kind = Literal["scatter", "residuals", "qq", "influence", "coefficients", "added_variable", "rolling"]

# A longer formula would take the space of the data.
_MAX_FORMULA_LENGTH = 150


@dataclass(frozen=True, kw_only=True)
class PlotOptions(MethodOptions, WindowOptions):
    kind: Kind = "scatter"
    format: Literal["svg", "png"] = "svg"
    term: str | None = None
    bands: bool | None = None
    confidence: float = 0.95
    at_weight: float | None = None
    x_on_y: bool = False
    show_residuals: bool = False
    title: str | None = None
    width: int = BASE_WIDTH
    height: int | None = None

    @property
    def accepts_formula(self) -> bool:  # type: ignore[override]
        """The plots of a trend need one x, so they ignore a dataset's default formula."""
        return self.kind != "rolling" and self.method == "least_squares"

    @property
    def selection_window(self) -> Window | None:
        return None if self.kind == "rolling" else self.window


def build_axis(variable: Variable) -> ChartAxis:
    return ChartAxis(variable.name, variable.unit, variable.origin)


def build_plot_data(inputs: AnalysisInput) -> PlotData:
    frame, fitted, model = inputs.frame, inputs.fitted, inputs.model
    if fitted.is_simple:
        equation = str(format_equation(fitted.estimate)).replace("-", "−")
        return PlotData(fitted.estimate, frame, build_axis(inputs.x), build_axis(inputs.y), equation)
    count_text = f"{len(model.terms):,} term{'s' * (len(model.terms) != 1)}"
    text = model.formula if len(model.formula) <= _MAX_FORMULA_LENGTH else count_text
    return PlotData(fitted.estimate, frame, None, build_axis(inputs.y), text)
