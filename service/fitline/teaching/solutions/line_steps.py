"""The solution steps that derive the line, from points or from summary statistics."""

from fitline.teaching.precision import compute_exponent
from fitline.teaching.rendering.math_markup import (
    AlignedLine,
    add_parentheses,
    build_number,
    build_operator,
    build_power,
    build_row,
)
from fitline.teaching.solutions.builder import SolutionBuilder
from fitline.teaching.solutions.calculation import build_relation
from fitline.teaching.solutions.display_numbers import count_column_decimals
from fitline.teaching.solutions.formulas import parse_formula
from fitline.teaching.solutions.solution_input import SolutionInput
from fitline.teaching.solutions.symbols import SIGMA, SYMBOLS, TWO
from fitline.teaching.solutions.tables import PointTables

_X_DEVIATION, _Y_DEVIATION = (
    add_parentheses(parse_formula(source).symbolic_form) for source in ("x - mean_x", "y - mean_y")
)
_DEFINITIONS = {
    "sxx": build_row(SIGMA, build_power(_X_DEVIATION, TWO)),
    "syy": build_row(SIGMA, build_power(_Y_DEVIATION, TWO)),
    "sxy": build_row(SIGMA, _X_DEVIATION, _Y_DEVIATION),
}
_DIVISOR_NOTES = {
    "population": "Here we divide by n. Some books divide by n − 1, for a sample, and get the same line.",
    "sample": "Here we divide by n − 1, as for a sample. Some books divide by n, and get the same line.",
}
# A sentence is included if any of the statistics named before it is provided.
_GLOSSARY = (
    ("n", "n is the number of points."),
    ("sum_x sum_y sum_xx sum_xy sum_yy", "Σ means “the sum of”."),
    ("mean_x mean_y", "A bar marks a mean."),
    ("sxx sxy syy", "Sxx, Syy and Sxy add up the squares and the products of deviations from the means."),
    ("variance_x variance_y", "Var is a variance."),
    ("covariance", "Cov is the covariance."),
    ("sd_x sd_y", "SD is a standard deviation."),
    ("slope intercept", "In the line, m is the slope and b the intercept."),
    ("r", "r is the correlation."),
    ("r_squared", "R² is the square of the correlation."),
    ("x_on_y_slope x_on_y_intercept", "m₂ and b₂ belong to the other line, which predicts x from y."),
)


def add_means_step(builder: SolutionBuilder, inputs: SolutionInput) -> None:
    dropped_rows = inputs.problem.dropped_rows
    builder.start_step(
        "The means",
        f"{_describe_variables(inputs)} There are n = {int(builder['n']):,} points.",
        f"Rows with a missing value are excluded: here, {dropped_rows:,}." if dropped_rows else None,
        "Add up each column (Σ means “the sum of”), and divide by n. That gives the means, x̄ and ȳ.",
    )
    for name in ("n", "sum_x", "sum_y"):
        builder.state_value(name)
    builder.derive_values("mean_x", "mean_y")


def add_deviations_step(builder: SolutionBuilder, tables: PointTables) -> None:
    builder.start_step(
        "Deviations from the means",
        "In each row, subtract the mean from x and from y. Square each of the two deviations, and also "
        "multiply them together. The totals of those three columns are called Sxx, Syy and Sxy.",
    )
    tables.add_deviations_table()
    for name, definition in _DEFINITIONS.items():
        builder.state_value(name, definition)


def add_variance_step(builder: SolutionBuilder, inputs: SolutionInput, *standard_deviations: str) -> None:
    builder.start_step(
        "Variance and covariance",
        "The variance says how spread out one column is. The covariance says how the two move together: it "
        "is positive when high x tends to go with high y, and negative when high x tends to go with low y.",
        _DIVISOR_NOTES[inputs.spread or "population"],
    )
    builder.derive_values("variance_x", "variance_y", "covariance", *standard_deviations)


def add_line_step_from_points(builder: SolutionBuilder) -> None:
    has_covariance = "covariance" in builder.displayed
    ratio = "the covariance divided by the variance of x" if has_covariance else "Sxy divided by Sxx"
    _add_line_step(builder, f"The slope m is {ratio}.")


def add_raw_sums_step(builder: SolutionBuilder, tables: PointTables) -> None:
    builder.start_step(
        "The same line from raw sums",
        "Many books use this computational formula, which needs only column totals and no deviations. It "
        "always gives the same line. Take care: Σx² squares first and then adds, while (Σx)² adds first "
        "and then squares.",
    )
    tables.add_raw_sums_table()
    for name in ("sum_xx", "sum_xy"):
        builder.mark_displayed(name)
    builder.apply_formula("slope", "(n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2)")
    builder.apply_formula("intercept", "(sum_y - slope * sum_x) / n")


def add_steps_from_summary(builder: SolutionBuilder, inputs: SolutionInput) -> None:
    definitions = [
        definition
        for names, definition in _GLOSSARY
        if not set(names.split()).isdisjoint(inputs.provided_statistics)
    ]
    builder.start_step(
        "The given statistics",
        f"{_describe_variables(inputs)} We have summary statistics, not the points.",
        " ".join(definitions),
    )
    for name in inputs.provided_statistics:
        if builder.has_values(name):
            builder.state_value(name, is_input=True)
    builder.start_step("The means", "The line will pass through the mean point (x̄, ȳ), so find that first.")
    if {"sum_x", "sum_y"} & builder.displayed.keys():
        builder.derive_values("mean_x", "mean_y")
    builder.discard_step_without_math()
    if builder.has_values("slope") or builder.has_values("intercept"):
        _add_line_step(
            builder, "" if "slope" in builder.displayed else "The slope m follows from the given statistics."
        )
    else:
        builder.add_paragraphs(
            "These statistics do not determine the line. The steps below go as far as they allow."
        )


def add_line_equation(builder: SolutionBuilder, x_on_y: bool = False) -> None:
    """Display ŷ = mx + b, or the line of x on y, with enough decimals for predictions."""
    prefix, predicted, predictor, response = (
        ("x_on_y_", "predicted_x", "y", "x") if x_on_y else ("", "predicted", "x", "y")
    )
    slope, intercept = builder.displayed[f"{prefix}slope"], builder.displayed[f"{prefix}intercept"]
    if builder[f"sd_{response}"] > 0 and builder.has_values(f"mean_{predictor}"):
        decimals = count_column_decimals([builder[f"sd_{response}"]]) - 1
        intercept.require_decimals(decimals)
        slope.require_decimals(decimals + compute_exponent(builder[f"mean_{predictor}"]))
    sign = "−" if intercept.value < 0 else "+"

    def render_sentence() -> str:
        relation = "=" if slope.is_exact_decimal and intercept.is_exact_decimal else "≈"
        terms = (
            f"{slope.text}{' ' * ('e' in slope.text)}{predictor} {sign} {intercept.text.removeprefix('−')}"
        )
        return f"The line is {'x̂' if x_on_y else 'ŷ'} {relation} {terms}."

    def render_lines() -> list[AlignedLine]:
        if is_exact := slope.is_exact and intercept.is_exact:
            factor, constant = slope.render_value(), intercept.render_magnitude()
        else:
            factor = build_number(slope.ascii_text)
            constant = build_number(intercept.ascii_text.removeprefix("-"))
        right_side = build_row(
            build_relation(is_exact), factor, SYMBOLS[predictor], build_operator(sign), constant
        )
        return [(SYMBOLS[predicted], right_side)]

    builder.add_paragraphs(render_sentence)
    builder.add_math(render_lines)


def _describe_variables(inputs: SolutionInput) -> str:
    x, y = inputs.problem.x, inputs.problem.y
    if (x.label, y.label) == ("x", "y"):
        return "We want the straight line that best predicts y from x."
    return (
        f"We want the straight line that best predicts {y.name} from {x.name}. "
        f"So x is {x.label}, and y is {y.label}."
    )


def _add_line_step(builder: SolutionBuilder, slope_sentence: str) -> None:
    needs_intercept = builder.has_values("intercept") and "intercept" not in builder.displayed
    intercept_sentence = (
        "The line always passes through the mean point (x̄, ȳ), and that fixes the intercept b."
    )
    builder.start_step(
        "The line through the mean point" if needs_intercept else "The line",
        "Write the line as ŷ = mx + b, where ŷ (“y hat”) is the predicted y. The least-squares line is the "
        "one that makes the sum of the squared vertical distances to the points as small as possible.",
        f"{slope_sentence} {intercept_sentence * needs_intercept}".strip(),
    )
    builder.derive_values("slope", "intercept")
    if builder.has_values("slope", "intercept"):
        add_line_equation(builder)
    else:
        builder.add_paragraphs(
            f"The summary does not determine the {'intercept' if builder.has_values('slope') else 'slope'}."
        )
