"""The solution steps that predict y from x, and x from y."""

from fitline.numerics.rational import Rational, to_rational
from fitline.regression.sufficient_statistics import ValueRange
from fitline.teaching.problem import ProblemVariable
from fitline.teaching.solutions.builder import SolutionBuilder
from fitline.teaching.solutions.display_numbers import DATA_DIGITS, DisplayNumber, format_prose_number
from fitline.teaching.solutions.interpretation import format_measurement
from fitline.teaching.solutions.line_steps import add_line_equation
from fitline.teaching.solutions.phrases import describe_range, is_outside_range
from fitline.teaching.solutions.solution_input import SolutionInput


def add_prediction_step(builder: SolutionBuilder, inputs: SolutionInput) -> None:
    x, y, value_range = inputs.problem.x, inputs.problem.y, inputs.problem.range_x
    if not builder.has_values("slope", "intercept"):
        return
    range_sentence = (
        f"In the data, {x.name} runs {describe_range(x, value_range)}."
        if value_range
        else "The summary statistics do not give the data's range."
    )
    builder.start_step(
        "Predicting y",
        f"To predict {y.name}, substitute a value of {x.name} into the line.",
        f"{range_sentence} Predicting outside that range is called extrapolation, and is risky, because "
        "the pattern may not continue there.",
    )
    if inputs.is_not_significant:
        builder.add_paragraphs(
            "As the fit is not significant, the line may predict no better than the mean of y does."
        )
    for at in dict.fromkeys(inputs.at):
        result = builder.apply_formula("predicted", "slope * x + intercept", x=DisplayNumber(at, DATA_DIGITS))
        builder.add_paragraphs(_describe_prediction(x, y, value_range, at, result.value))


def add_x_on_y_step(builder: SolutionBuilder, inputs: SolutionInput) -> None:
    x, y = inputs.problem.x, inputs.problem.y
    if not (builder.has_values("slope") or builder.has_values("x_on_y_slope")):
        return
    builder.start_step("Predicting x: the regression of x on y")
    if builder["syy"] == 0:
        builder.add_paragraphs(
            f"Because {y.name} is constant, it cannot predict {x.name}, and there is no line of x on y."
        )
        return
    builder.add_paragraphs(
        f"To predict {x.name} from {y.name}, do not solve the first line for x. It was built to make the "
        "errors in y small, not those in x. Fit a second line with the roles swapped, with slope m₂ and "
        "intercept b₂."
    )
    if builder["r_squared"] == 1:
        builder.add_paragraphs(
            "Here the fit is perfect, which is the one case in which the two lines are the same."
        )
    builder.derive_values("x_on_y_slope", "x_on_y_intercept")
    if not builder.has_values("x_on_y_slope", "x_on_y_intercept"):
        builder.add_paragraphs("These statistics do not determine that line.")
        return
    add_line_equation(builder, x_on_y=True)
    for at in dict.fromkeys(inputs.at_y):
        result = builder.apply_formula(
            "predicted_x", "x_on_y_slope * y + x_on_y_intercept", y=DisplayNumber(at, DATA_DIGITS)
        )
        builder.add_paragraphs(_describe_prediction(y, x, inputs.problem.range_y, at, result.value))


def _describe_prediction(
    predictor: ProblemVariable,
    response: ProblemVariable,
    value_range: ValueRange | None,
    at: Rational,
    value: Rational,
) -> str:
    input_text = predictor.attach_unit(
        format_prose_number(at, DATA_DIGITS, distinct_from=map(to_rational, value_range or ()))
    )
    prediction = format_measurement(response, value)
    text = f"When {predictor.name} is {input_text}, the predicted {response.name} is {prediction}."
    return text + " This is extrapolation, so treat it with caution." * is_outside_range(at, value_range)
