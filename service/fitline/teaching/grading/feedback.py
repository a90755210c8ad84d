"""The feedback on a wrong answer. It contains no number from the data, so it never reveals the answer."""

from msgspec.structs import replace

from fitline.numerics.rational import is_defined
from fitline.teaching.grading.mistakes import MISTAKES, MistakeName
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantities import QUANTITIES
from fitline.teaching.values import IntervalValue, Value


def describe_mistake(mistake: MistakeName, problem: ProblemData, question: Question) -> str:
    feedback = MISTAKES[mistake].feedback.format(x=problem.x.name, y=problem.y.name)
    if mistake in ("carried_forward", "rounded_early"):
        return feedback
    return append_method(feedback, problem, question)


def append_method(feedback: str, problem: ProblemData, question: Question) -> str:
    """Append the textbook method if it applies, which is to an unweighted line with an intercept."""
    regression, model = problem.regression, problem.regression.model
    is_weighted = model.weighting or (is_defined(regression.n) and regression.total_weight != regression.n)
    if model.name != "linear" or model.through_origin or is_weighted:
        return feedback
    return f"{feedback} {QUANTITIES[question.quantity].method}"


def build_hint(question: Question, expected: Value, answer: Value) -> str:
    """Describe a wrong answer that matches no known mistake."""
    precision = question.precision
    if isinstance(answer, tuple):
        is_interval = isinstance(answer, IntervalValue)
        names = ("lower limit", "upper limit") if is_interval else ("slope", "intercept")
        for name, answered, exact in zip(names, answer, expected, strict=True):
            if precision.is_within_tolerance(answered, exact):
                return f"Only the {name} is correct."
        return f"The {names[0]} and the {names[1]} are both incorrect."
    if not QUANTITIES[question.quantity].has_unit and precision.is_within_tolerance(answer / 100, expected):
        return "This looks like a percentage. Add the % sign, or divide by 100."
    lower_precision = replace(precision, digits=precision.digits - 1)
    if lower_precision.digits > 0 and answer and lower_precision.round_value(expected) == answer:
        return f"This has too few digits. Give it to {precision.description}."
    return "Incorrect."
