from fractions import Fraction

import pytest

from fitline.teaching.grading.equation_parser import parse_equation
from fitline.teaching.grading.number_parser import AnswerParseError
from fitline.teaching.problem import ProblemVariable

HOURS, SCORE = ProblemVariable("Study time (h)", "hours"), ProblemVariable("score", "points")


@pytest.mark.parametrize(
    ("text", "slope", "intercept"),
    [
        *[
            (text, "0.9", "11.3")
            for text in (
                "ŷ = 11.3 + .9x", "y\u0302=0.9x+11.3", "Y = 0,9*X + 11,3", "0.9x + 11.3",
                "y-hat = 11.3 + 0.9 x",
                "y^ = 0.9·x + 11.3", "f(x) = (9/10)x + 113/10", "y = 9/10x + 11.3", "y = 9x/10 + 11.3",
                "y − 14 = 0.9(x − 3)", "predicted score = 11.3 + 0.9(study time)", "Y1=.9X+11.3",
                "score = 11.3 + 0.9 × Study time (h)", "0.9x + 11.3 = y", r"\hat{y} = 0.9x + 11.3.",
            )
        ],
        ("y = -x + 3", "-1", "3"), ("y = 2x + -3", "2", "-3"), ("y = 5", "0", "5"), ("y = 2x", "2", "0"),
        ("y = 1e-3x - 2", "0.001", "-2"),
    ],
)  # fmt: skip
def test_parse_equation_accepts_common_forms(text, slope, intercept):
    (line,) = parse_equation(text, HOURS, SCORE)
    assert (line.slope, line.intercept, line.is_solved_for_x) == (Fraction(slope), Fraction(intercept), False)


@pytest.mark.parametrize(
    "text",
    ["y = x^2", "y = x*x", "y = 1/x", "y = mx + b", "y = 0.9x 11.3", "y = 0.9x +", "y = (x", "y = y", "y =",
     "1 = 2", "y = 2x = 3", "y = x/0", "(" * 90 + "x" + ")" * 90],
)  # fmt: skip
def test_parse_equation_rejects_nonlinear_or_malformed_text(text):
    with pytest.raises(AnswerParseError):
        parse_equation(text, HOURS, SCORE)
