"""Build the coefficient plot: a row for each estimate, with its confidence interval."""

import numpy as np
from msgspec import Struct

from fitline.formatting import format_list, format_number, format_percentage
from fitline.plots.chart import Chart, ChartAxis, Mark, Series
from fitline.plots.plot_data import PlotData

_MAX_DESCRIBED_ROWS = 10


class CoefficientRow(Struct, frozen=True):
    """A number is NaN where it is undefined."""

    name: str
    estimate: float
    low: float
    high: float
    t: float
    is_aliased: bool

    @property
    def value_text(self) -> str:
        if not np.isfinite(self.estimate):
            return "aliased" if self.is_aliased else "undefined"
        estimate, low, high = (format_number(value, 3) for value in (self.estimate, self.low, self.high))
        return f"{estimate} ({low}, {high})" if np.isfinite([self.low, self.high]).all() else estimate


def build_coefficient_chart(
    data: PlotData, rows: list[CoefficientRow], confidence: float, max_rows: int
) -> Chart:
    """Beyond `max_rows`, the rows with the largest |t| are drawn, still in the model's order."""
    subtitle_items = data.statistic_items
    if len(rows) > max_rows:
        subtitle_items.append(f"the {max_rows:,} of {len(rows):,} coefficients with the largest |t|")
        ranking = np.argsort([-abs(row.t) for row in rows], kind="stable")
        rows = [rows[index] for index in np.sort(ranking[:max_rows])]
    estimate, low, high = np.array([(row.estimate, row.low, row.high) for row in rows]).T
    y, gaps = -np.arange(len(rows), dtype=float), np.full(len(rows), np.nan)
    excludes_zero, interval_name = (low > 0) | (high < 0), f"{format_percentage(confidence)} interval"
    marks: list[Mark] = [Series(np.zeros(2), np.array([0.5, 0.5 - len(rows)]), "reference")]
    if np.isfinite(low).any():
        bounds = np.column_stack([low, high, gaps]).ravel()
        marks.append(Series(bounds, np.repeat(y, 3), "interval", interval_name))
    if excludes_zero.any():
        marks.append(Series(estimate[excludes_zero], y[excludes_zero], "significant_estimate", "Excludes 0"))
    legend = "Includes 0" if (np.isfinite(low) & ~excludes_zero).any() else None
    marks.append(Series(estimate[~excludes_zero], y[~excludes_zero], "estimate", legend))
    values_text = format_list([f"{row.name}: {row.value_text}" for row in rows], _MAX_DESCRIBED_ROWS)
    return Chart(
        title=f"Coefficients for {data.response_name}",
        subtitle_items=subtitle_items,
        description=f"Coefficients for {data.response_name}, each with its {interval_name}. {values_text}.",
        x_axis=ChartAxis("Estimate"),
        y_axis=ChartAxis("", categories=[(row.name, row.value_text.replace("-", "−")) for row in rows]),
        marks=marks,
    )
