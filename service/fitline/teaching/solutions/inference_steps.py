"""The solution steps for the t test of the slope, its confidence interval, and a prediction interval."""

from fitline.formatting import format_p_value
from fitline.teaching.inference_quantities import compute_critical_value
from fitline.teaching.problem import Question
from fitline.teaching.quantities import format_confidence
from fitline.teaching.solutions.builder import SolutionBuilder
from fitline.teaching.solutions.display_numbers import DATA_DIGITS, DisplayNumber, format_prose_number
from fitline.teaching.solutions.solution_input import SolutionInput


def add_std_error_step(builder: SolutionBuilder) -> None:
    builder.start_step(
        "The standard error of the slope",
        "Another sample would give another slope. The standard error, SE(m), is the typical size of the "
        "difference between a sample's slope and the population's.",
    )
    builder.derive_values("slope_std_error")


def add_t_test_step(builder: SolutionBuilder, inputs: SolutionInput) -> None:
    builder.start_step(
        "The t test of the slope",
        "The null hypothesis, H₀, is that the population slope is 0. t is the number of standard errors "
        "between the sample's slope and 0.",
    )
    if not builder["slope_std_error"] or inputs.p_value is None:
        builder.add_paragraphs("Here the line leaves no error at all, so t cannot be calculated.")
        return
    builder.apply_formula("t", "slope / slope_std_error")
    builder.add_paragraphs(
        f"With n − 2 = {int(builder['n']) - 2:,} degrees of freedom, the area in both tails beyond t is "
        f"{format_p_value(inputs.p_value, inputs.alpha, '≈')}."
    )


def add_interval_step(builder: SolutionBuilder, inputs: SolutionInput, question: Question) -> None:
    """`question` asks for `slope_interval` or `prediction_interval`."""
    critical_value = DisplayNumber(compute_critical_value(inputs.problem, question))

    def describe_critical_value() -> str:
        return (
            f"For {format_confidence(question.confidence)} confidence and {int(builder['n']) - 2:,} degrees "
            f"of freedom, a t table or a calculator gives t* ≈ {critical_value.text}."
        )

    if question.quantity == "slope_interval":
        builder.start_step("The confidence interval for the slope")
        center, arguments = "slope", {}
        margin = builder.apply_formula("margin", "t_critical * slope_std_error", t_critical=critical_value)
    else:
        at = DisplayNumber(question.at, DATA_DIGITS)
        builder.start_step(
            "The prediction interval",
            f"This is for one new case at x = {format_prose_number(at.value, DATA_DIGITS)}. The 1 under the "
            "root is that case's own scatter about the line. The other terms are the line's uncertainty.",
        )
        center = "predicted"
        arguments = {center: builder.apply_formula(center, "slope * x + intercept", x=at)}
        formula = "t_critical * residual_sd * sqrt(1 + 1 / n + (x - mean_x)**2 / sxx)"
        margin = builder.apply_formula("margin", formula, t_critical=critical_value, x=at)
    builder.add_paragraphs(describe_critical_value)
    builder.apply_formula("lower", f"{center} - margin", margin=margin, **arguments)
    builder.apply_formula("upper", f"{center} + margin", margin=margin, **arguments)
