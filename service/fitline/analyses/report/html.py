"""Render a report as one HTML page that loads nothing and runs no script."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from fitline.analyses.report.blocks import Report, split_code_spans
from fitline.formatting import replace_unprintable
from fitline.plots.chart import Chart
from fitline.plots.renderer import render_chart

# The first plot spans the page, and the others are printed two abreast.
_WIDE_PLOT_SIZE, NARROW_PLOT_SIZE = (800, 440), (500, 420)

_environment = Environment(
    loader=PackageLoader(__package__, "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: replace_unprintable(value) if type(value) is str else value,
)


def render_html(report: Report, charts: list[Chart]) -> str:
    """Each plot is an <img>, which keeps the ids and styles of its SVG out of the page."""
    images = []
    for index, chart in enumerate(charts):
        svg = render_chart(chart, "svg", *(NARROW_PLOT_SIZE if index else _WIDE_PLOT_SIZE))
        images.append((base64.b64encode(svg).decode(), chart.description))
    template = _environment.get_template("report.html")
    return template.render(report=report, images=images, split_code_spans=split_code_spans)
