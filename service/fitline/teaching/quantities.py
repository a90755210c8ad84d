"""The quantities that a question can ask for: each one's name, exact value and method."""

from operator import attrgetter

from fitline.formatting import INPUT_DIGITS, format_number
from fitline.formula.model_spec import MAX_DEGREE
from fitline.numerics.rational import UNDEFINED, Rational, compute_sqrt, is_defined, to_rational
from fitline.regression.prediction import get_equation_coefficients, predict_x, predict_y
from fitline.teaching.inference_quantities import INFERENCE_QUANTITIES, define_slope_limit
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantity import Quantity, ValueFunction
from fitline.teaching.values import Value

SPREAD_DIVISORS = {"population": "n", "sample": "n − 1"}

_INSTRUCTIONS = {
    "number": "Round your answer",
    "equation": "Round each number",
    "interval": "Type it as “lower to upper”, and round each limit",
}


def compute_expected_value(problem: ProblemData, question: Question) -> Value:
    return QUANTITIES[question.quantity].compute_value(problem, question)


def format_prompt(problem: ProblemData, question: Question, instruction: str = "") -> str:
    """`instruction` replaces the words before the precision, such as `Round your answer`."""
    quantity = QUANTITIES[question.quantity]
    predictor = problem.y if question.quantity == "predicted_x" else problem.x
    at = predictor.attach_unit(format_number(question.at, INPUT_DIGITS)) if is_defined(question.at) else ""
    template = quantity.prompt_template or quantity.label
    level = format_confidence(question.confidence)
    phrase = template.format(x=problem.x.name, y=problem.y.name, at=at, row=question.row, level=level)
    task = question.custom_prompt or f"Find {phrase}."
    if question.custom_prompt and quantity.required_argument:
        task = task.replace("{row}", str(question.row or "{row}")).replace("{at}", at)
    instruction = instruction or _INSTRUCTIONS[quantity.kind]
    return f"{task} {instruction} to {question.precision.description}."


def format_confidence(confidence: float) -> str:
    return f"{format_number(100 * to_rational(confidence), INPUT_DIGITS)}%"


def _build_getter(path: str) -> ValueFunction:
    """`path` is the dotted path of an attribute of `SimpleRegression`."""
    return lambda problem, _: attrgetter(path)(problem.regression)


def _define_column_quantities(axis: str, mean_symbol: str) -> dict[str, Quantity]:
    column = f"{{{axis}}}"

    def define_extreme(index: int, adjective: str) -> Quantity:
        def get_extreme(problem: ProblemData, _: Question) -> Rational:
            value_range = problem.range_x if axis == "x" else problem.range_y
            return to_rational(value_range[index]) if value_range else UNDEFINED

        method = f"Find the {adjective} value in the {axis} column."
        return Quantity(f"the {adjective} {axis}", get_extreme, method, f"the {adjective} value of {column}")

    def define_dispersion(spread: str) -> dict[str, Quantity]:
        get_variance = _build_getter(f"{spread}.variance_{axis}")
        method = f"Add the squares of {axis} − {mean_symbol}, and divide by {SPREAD_DIVISORS[spread]}."
        variance, sd = f"the {spread} variance", f"the {spread} standard deviation"
        return {
            f"{spread}.variance_{axis}": Quantity(
                f"{variance} of {axis}", get_variance, method, f"{variance} of {column}"
            ),
            f"{spread}.sd_{axis}": Quantity(
                f"{sd} of {axis}",
                lambda problem, question: compute_sqrt(get_variance(problem, question)),
                f"{method} Then take the square root.",
                f"{sd} of {column}",
            ),
        }

    return {
        f"mean_{axis}": Quantity(
            f"the mean of {axis}",
            _build_getter(f"mean_{axis}"),
            f"Add the {axis} values, and divide by n.",
            f"the mean of {column}",
        ),
        f"s{axis}{axis}": Quantity(
            f"S{axis}{axis}",
            _build_getter(f"s{axis}{axis}"),
            f"Subtract the mean from each {axis}, square each difference, and add the squares.",
            f"S{axis}{axis} = Σ({axis} − {mean_symbol})², where {axis} is {column}",
        ),
        f"range_{axis}.0": define_extreme(0, "smallest"),
        f"range_{axis}.1": define_extreme(1, "largest"),
        **define_dispersion("population"),
        **define_dispersion("sample"),
    }


def _define_coefficient(index: int) -> Quantity:
    def get_coefficient(problem: ProblemData, _: Question) -> Rational:
        coefficients = get_equation_coefficients(problem.regression)
        return coefficients[index] if index < len(coefficients) else UNDEFINED

    method = "The coefficients are counted from 0: first the intercept, then the slope."
    return Quantity(f"coefficient {index} of the equation", get_coefficient, method)


_Y_ON_X_LINE = "the least-squares line that predicts {y} from {x}"
_X_ON_Y_LINE = "the least-squares line that predicts {x} from {y}"
_SLOPE_METHOD = "The slope is Sxy / Sxx: sum (x − x̄)(y − ȳ), and divide by the sum of (x − x̄)²."
_INTERCEPT_METHOD = "The line passes through the mean point, so the intercept is ȳ − slope × x̄."
_SXY_METHOD = "Multiply x − x̄ by y − ȳ in each row, keeping the signs, and add the products."

QUANTITIES: dict[str, Quantity] = {
    "slope": Quantity(
        "the slope",
        lambda problem, _: problem.regression.slope,
        _SLOPE_METHOD,
        f"the slope of {_Y_ON_X_LINE}",
    ),
    "intercept": Quantity(
        "the intercept",
        lambda problem, _: problem.regression.intercept,
        _INTERCEPT_METHOD,
        f"the intercept of {_Y_ON_X_LINE}",
    ),
    "equation": Quantity(
        "the equation of the line",
        lambda problem, _: (problem.regression.slope, problem.regression.intercept),
        f"{_SLOPE_METHOD} {_INTERCEPT_METHOD} Then write y = slope × x + intercept.",
        f"the equation of {_Y_ON_X_LINE}, in the form y = mx + b",
        kind="equation",
    ),
    "r": Quantity(
        "the correlation r",
        lambda problem, _: problem.regression.r,
        "r is Sxy / √(Sxx × Syy). It lies between −1 and 1, and has the sign of the slope.",
        "the correlation r between {x} and {y}",
        has_unit=False,
    ),
    "r_squared": Quantity(
        "R²",
        lambda problem, _: problem.regression.fit.r_squared,
        "R² is r × r: the proportion of the variation in y that the line accounts for, between 0 and 1.",
        "R², the coefficient of determination, as a decimal",
        has_unit=False,
    ),
    "prediction": Quantity(
        "a prediction of y",
        lambda problem, question: predict_y(problem.regression, question.at),
        "Substitute the given x into the equation: slope × x + intercept.",
        "the predicted value of {y} when {x} is {at}",
        "at",
    ),
    "residual": Quantity(
        "a residual",
        lambda problem, question: question.observed - predict_y(problem.regression, question.at),
        "Substitute that row's x into the equation to get ŷ. The residual is the actual y minus ŷ.",
        "the residual of row {row}, where {x} is {at}",
        "row",
    ),
    "predicted_x": Quantity(
        "a prediction of x from y",
        lambda problem, question: predict_x(problem.regression, question.at),
        "Use the line of x on y: x̄ + (Sxy / Syy) × (y − ȳ).",
        "the predicted value of {x} when {y} is {at}",
        "at",
    ),
    "residual_sd": Quantity(
        "the standard error of the estimate",
        lambda problem, _: compute_sqrt(problem.regression.fit.mse),
        "Add the squared residuals, divide by n − 2, and take the square root.",
    ),
    "sse": Quantity(
        "the sum of squared residuals",
        lambda problem, _: problem.regression.fit.sse,
        "Find each residual, y − ŷ, square it, and add the squares. Syy − Sxy² / Sxx gives the same.",
    ),
    **INFERENCE_QUANTITIES,
    "adjusted_r_squared": Quantity(
        "adjusted R²",
        lambda problem, _: problem.regression.fit.adjusted_r_squared,
        "Adjusted R² is 1 − (1 − R²)(n − 1) / (n − 2).",
        has_unit=False,
    ),
    **_define_column_quantities("x", "x̄"),
    **_define_column_quantities("y", "ȳ"),
    "sxy": Quantity("Sxy", lambda problem, _: problem.regression.sxy, _SXY_METHOD, "Sxy = Σ(x − x̄)(y − ȳ)"),
    **{
        f"{spread}.covariance": Quantity(
            f"the {spread} covariance",
            _build_getter(f"{spread}.covariance"),
            f"{_SXY_METHOD} Divide by {divisor}.",
            f"the {spread} covariance of {{x}} and {{y}}",
        )
        for spread, divisor in SPREAD_DIVISORS.items()
    },
    "x_on_y.slope": Quantity(
        "the slope of x on y",
        lambda problem, _: problem.regression.x_on_y_slope,
        "The slope of x on y is Sxy / Syy.",
        f"the slope of {_X_ON_Y_LINE}",
    ),
    "x_on_y.intercept": Quantity(
        "the intercept of x on y",
        lambda problem, _: problem.regression.x_on_y_intercept,
        "This line also passes through the mean point, so its intercept is x̄ − (Sxy / Syy) × ȳ.",
        f"the intercept of {_X_ON_Y_LINE}",
    ),
    "n": Quantity(
        "the number of points",
        lambda problem, _: problem.regression.n,
        "Count the rows that have both an x and a y.",
    ),
}
# The quantities added below are for `/check` only. They complete the numeric fields of `/fit`.
EXERCISE_QUANTITIES = tuple(QUANTITIES)

QUANTITIES["dropped_rows"] = Quantity(
    "the number of dropped rows",
    lambda problem, _: problem.dropped_rows,
    "Count the rows that have a missing value.",
)
QUANTITIES |= {f"coefficients.{index}": _define_coefficient(index) for index in range(MAX_DEGREE + 1)}
QUANTITIES |= {
    f"slope_interval.{index}": define_slope_limit(index, name)
    for index, name in enumerate(("lower", "upper"))
}
