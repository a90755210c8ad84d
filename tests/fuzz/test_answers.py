"""Fuzzes the parsing and grading of answers."""

import contextlib

import msgspec
import numpy as np

from fitline.formula.model_frame import ModelFrame
from fitline.numerics.rational import to_rational
from fitline.regression.simple_regression import fit_simple_regression
from fitline.teaching.grading.equation_parser import parse_equation
from fitline.teaching.grading.grader import grade_answers
from fitline.teaching.grading.number_parser import AnswerParseError, parse_number
from fitline.teaching.problem import ProblemData, ProblemVariable, Question
from tests.fuzz.fuzzer import run_fuzzer

# Random bytes rarely form a valid answer, so most inputs are mapped to these tokens.
TOKENS = [
    *"0123456789012+-*/=().,^%$ exy", "−", "×", "²", "⁻", "½", "ŷ", "≈", "€", "'", "\u202f", "\u0302",
    "٣", "ﷺ",
    "e999", "e-999", "000", "x10^", "y=", "hours", "score", " per ", "percent", "hat", "f(x)", "about ",
]  # fmt: skip
REGRESSION = fit_simple_regression(
    ModelFrame.from_xy(
        np.arange(1, 5), np.array([1.0, 2, 4, 7]), np.array([3.0, 1, 8, 9.5])
    ).compute_cross_products()
)
QUESTIONS = [Question(name) for name in ("slope", "r_squared", "equation", "intercept", "r", "f")]
QUESTIONS.append(Question("prediction", at=to_rational(3)))


def fuzz_answers(data):
    tokens = (TOKENS[byte % len(TOKENS)] if byte < 240 else "|" for byte in data[1:])
    text = data[1:].decode(errors="ignore") if data[:1] < b"\x20" else "".join(tokens)
    name, *answers = [*text.split("|"), *[text] * (len(QUESTIONS) + 1)]
    problem = ProblemData(
        REGRESSION,
        ProblemVariable.from_column(name if data[:1] > b"\xc0" else "hours", None),
        ProblemVariable("score", "%"),
    )
    is_parsed = False
    for parse in (parse_number, parse_equation):
        with contextlib.suppress(AnswerParseError):
            assert parse(answers[0], problem.x, problem.y)
            is_parsed = True
    # Grading is far slower than parsing, so only 1 input length in 16 is graded.
    if len(data) % 16:
        return is_parsed
    graded = grade_answers(problem, QUESTIONS, answers[: len(QUESTIONS)])
    msgspec.json.encode(graded)
    for answer in graded:
        assert answer.feedback
        assert answer.credit == (answer.correct is True or answer.mistake == "carried_forward")
    return is_parsed


def test_answer_parsers_raise_only_parse_errors():
    assert run_fuzzer(fuzz_answers) > 0
