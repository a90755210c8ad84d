"""The tables of a worked solution. A long table is truncated, but its totals cover all rows."""

from fitline.formula.model_frame import ModelFrame
from fitline.teaching.precision import compute_exponent
from fitline.teaching.solution_step import SolutionTable
from fitline.teaching.solutions.builder import SolutionBuilder
from fitline.teaching.solutions.display_numbers import (
    DATA_DIGITS,
    DisplayColumn,
    count_column_decimals,
    format_column,
)

_MAX_ROWS, _HEAD_ROWS, _TAIL_ROWS = 12, 5, 2


class PointTables:
    """Tables with one row for each point. Each method adds its table to the builder's current step."""

    def __init__(self, builder: SolutionBuilder, frame: ModelFrame) -> None:
        self._builder, n = builder, len(frame)
        self._is_truncated = n > _MAX_ROWS
        indices = [*range(_HEAD_ROWS), *range(n - _TAIL_ROWS, n)] if self._is_truncated else range(n)
        self._row_labels = [str(frame.rows[index]) for index in indices]
        self._points = [frame.get_rational_point(index)[:2] for index in indices]
        # Decimals follow the range, so that rounded values keep the digits in which they differ.
        self._data_columns = [
            format_column(
                values, count_column_decimals([max(values) - min(values) or values[0]]) + 1, DATA_DIGITS
            )
            for values in ([x for x, _ in self._points], [y for _, y in self._points])
        ]

    def add_deviations_table(self) -> None:
        builder = self._builder
        dx = [x - builder["mean_x"] for x, _ in self._points]
        dy = [y - builder["mean_y"] for _, y in self._points]
        x_decimals, y_decimals = count_column_decimals(dx), count_column_decimals(dy)
        builder.displayed["mean_x"].require_decimals(x_decimals)
        builder.displayed["mean_y"].require_decimals(y_decimals)
        products = [[a * b for a, b in zip(*pair, strict=True)] for pair in ((dx, dx), (dy, dy), (dx, dy))]
        self._add_table(
            ["x − x̄", "y − ȳ", "(x − x̄)²", "(y − ȳ)²", "(x − x̄)(y − ȳ)"],
            [format_column(dx, x_decimals), format_column(dy, y_decimals), *map(format_column, products)],
            ["0", "0", "sxx", "syy", "sxy"],
        )

    def add_raw_sums_table(self) -> None:
        products = [x * x for x, _ in self._points], [x * y for x, y in self._points]
        columns = [format_column(values, max_exact_digits=DATA_DIGITS) for values in products]
        self._add_table(["x²", "xy"], columns, ["sum_xx", "sum_xy"])

    def add_residuals_table(self) -> None:
        builder = self._builder
        slope, intercept = builder["slope"], builder["intercept"]
        predicted = [slope * x + intercept for x, _ in self._points]
        residuals = [y - slope * x - intercept for x, y in self._points]
        decimals = count_column_decimals(residuals if any(residuals) else predicted)
        x_exponent = compute_exponent(max(abs(x) for x, _ in self._points))
        builder.displayed["intercept"].require_decimals(decimals + 1)
        builder.displayed["slope"].require_decimals(decimals + 1 + x_exponent)
        squares = format_column([residual * residual for residual in residuals])
        self._add_table(
            ["ŷ", "y − ŷ", "(y − ŷ)²"],
            [format_column(predicted, decimals), format_column(residuals, decimals), squares],
            ["", "0", "sse"],
        )

    def _add_table(self, header: list[str], columns: list[DisplayColumn], totals: list[str]) -> None:
        """Each of `totals` is the name of a statistic, or literal text."""
        builder, columns = self._builder, [*self._data_columns, *columns]
        rows = [
            list(row) for row in zip(self._row_labels, *(column.cells for column in columns), strict=True)
        ]
        if self._is_truncated:
            rows.insert(_HEAD_ROWS, ["…"] * len(rows[0]))
            builder.add_paragraphs(
                f"The table shows only the first and last rows. Its totals are of all {int(builder['n']):,}."
            )
        if any(column.is_rounded for column in columns):
            builder.add_paragraphs("The table's entries are rounded, but its totals use every digit.")
        footer = ["Total", "sum_x", "sum_y", *totals]
        builder.set_table(
            lambda: SolutionTable(["Row", "x", "y", *header], [*rows, _substitute_values(builder, footer)])
        )


def build_anova_table(builder: SolutionBuilder) -> SolutionTable:
    n, total = int(builder["n"]), builder.mark_displayed("syy")
    if total.is_fraction:
        total.require_decimals(builder.mark_displayed("ssr").implied_decimals)
    rows = [
        ["Regression", "ssr", "1", "ssr", "f" if builder.has_values("f") else "infinite"],
        ["Residual", "sse", str(n - 2), "mse", ""],
        ["Total", "syy", str(n - 1), "", ""],
    ]
    header = ["Source", "Sum of squares", "df", "Mean square", "F"]
    return SolutionTable(header, [_substitute_values(builder, row) for row in rows])


def _substitute_values(builder: SolutionBuilder, row: list[str]) -> list[str]:
    """Replace each cell that names a statistic with its displayed value."""
    return [builder.mark_displayed(cell).text if builder.has_values(cell) else cell for cell in row]
