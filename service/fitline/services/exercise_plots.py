"""Build the plots that an exercise's questions show."""

import numpy as np

from fitline.plots.chart import Chart, ChartAxis, Series
from fitline.plots.scatter import build_points_chart
from fitline.teaching.concepts.multiple_choice import QuestionPlot
from fitline.teaching.exercises.variants import GeneratedVariant
lazy from fitline.plots.renderer import render_chart

_EXPORT_WIDTH, _EXPORT_HEIGHT = 520, 360


def build_question_chart(plot: QuestionPlot) -> Chart:
    x, y = np.array(plot.x), np.array(plot.y)
    return Chart(
        title=plot.title,
        subtitle_items=[],
        description=plot.description,
        x_axis=ChartAxis(plot.x_label),
        y_axis=ChartAxis(plot.y_label),
        x=x,
        y=y,
        marks=[Series(np.array([x.min(), x.max()]), np.zeros(2), "reference")],
    )


def render_question_png(plot: QuestionPlot) -> bytes:
    return render_chart(build_question_chart(plot), "png", _EXPORT_WIDTH, _EXPORT_HEIGHT)


def render_data_png(variant: GeneratedVariant) -> bytes:
    x, y, frame = variant.problem_data.x, variant.problem_data.y, variant.frame
    chart = build_points_chart(frame.x, frame.y, ChartAxis(x.name, x.unit), ChartAxis(y.name, y.unit))
    return render_chart(chart, "png", _EXPORT_WIDTH, _EXPORT_HEIGHT)
