"""The `plot` analysis: a scatter plot with the fit, or a plot of its coefficients, diagnostics or trend."""

from msgspec.structs import replace

from fitline.analyses.analysis import EXAMPLE_DATA, Analysis, CostModel, Document
from fitline.analyses.charts import terms, trends
from fitline.analyses.charts.options import PlotOptions, build_plot_data
from fitline.analyses.charts.scatter import build_scatter_chart
from fitline.analyses.diagnostics.checks import ModelChecker
from fitline.analyses.inputs.analysis_input import AnalysisInput
from fitline.plots.chart import Chart
from fitline.plots.diagnostic_charts import build_influence_chart, build_qq_chart, build_residual_chart
from fitline.plots.size import MAX_IMAGE_PIXELS, compute_image_height, count_category_rows
lazy from fitline.plots.renderer import render_chart

FORMATS = {"svg": "image/svg+xml", "png": "image/png"}

_DRAWING_SECONDS = 0.05
# The measured cost of drawing the two labels of a coefficient.
_CATEGORY_SECONDS = 5e-3


def run_plot(inputs: AnalysisInput, options: PlotOptions) -> Document:
    chart = build_chart(ModelChecker(inputs), options)
    category_count = len(chart.y_axis.categories)
    inputs.context.budget.spend(category_count * _CATEGORY_SECONDS, "Use a lower `height`.")
    height = options.height or compute_image_height(options.width, category_count)
    chart = replace(chart, title=options.title or chart.title)
    return Document(FORMATS[options.format], render_chart(chart, options.format, options.width, height))


def build_chart(checker: ModelChecker, options: PlotOptions) -> Chart:
    inputs = checker.inputs
    if options.kind == "rolling":
        return trends.build_rolling_chart(inputs, options)
    if options.method == "theil_sen":
        return trends.build_theil_sen_chart(inputs, options)
    data = build_plot_data(inputs)
    match options.kind:
        case "scatter":
            return build_scatter_chart(inputs, data, options)
        case "qq":
            return build_qq_chart(data, inputs.influence)
        case "residuals":
            return build_residual_chart(data, inputs.influence, checker.flags)
        case "influence":
            return build_influence_chart(data, inputs.influence, checker.flags)
        case "coefficients":
            coefficients = terms.compute_coefficients(inputs, options.confidence)
            max_rows = count_category_rows(options.width, options.height or MAX_IMAGE_PIXELS)
            return terms.build_coefficient_chart(data, coefficients, options.confidence, max_rows)
        case "added_variable":
            assert options.term, "the schema requires it"
            return terms.build_added_variable_chart(checker, data, options.term)


ANALYSIS = Analysis(
    name="plot",
    summary="A scatter plot with the fit, or a plot of its coefficients, diagnostics or rolling slope",
    options=PlotOptions,
    result=None,
    run=run_plot,
    example=EXAMPLE_DATA | {"show_residuals": True},
    formats=FORMATS,
    cost=CostModel(fixed_seconds=_DRAWING_SECONDS, row_seconds=5e-7),
)
