"""Grades answers against the expected values, with credit for errors carried forward."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fitline.numerics.rational import Rational, Rounder
from fitline.teaching.concepts.misconceptions import MisconceptionName
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion
from fitline.teaching.grading.equation_parser import parse_equation
from fitline.teaching.grading.error_propagation import (
    DerivedValue,
    QuantityKey,
    build_quantity_key,
    generate_derived_values,
    generate_early_rounding_values,
)
from fitline.teaching.grading.feedback import append_method, build_hint, describe_mistake
from fitline.teaching.grading.interval_parser import parse_interval
from fitline.teaching.grading.mistakes import MistakeName, compute_mistake_values
from fitline.teaching.grading.number_parser import MAX_ANSWER_LENGTH, AnswerParseError, parse_number
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantities import QUANTITIES, compute_expected_value, format_prompt
from fitline.teaching.question_types import get_kind
from fitline.teaching.values import Value, format_answer, get_components, is_value_defined, matches_value

type Status = Literal["correct", "wrong", "invalid", "unmarked"]

_BLANK = "No answer was given, so this was not graded."
_UNREADABLE = {
    "number": "This could not be read as one number. Type a decimal, a fraction or a percentage.",
    "equation": "This could not be read as a straight line. Type it as y = mx + b, with numbers for m and b.",
    "interval": "This could not be read as an interval. Type two numbers, as “lower to upper”.",
}
_NOT_A_CHOICE = "This is not one of the choices. Give the letter of one."
_NOT_FIRST_CHOICE = "Correct, but it earns no credit, because only your first choice counts."
_FROM_ROUNDED = "Correct. It follows from rounded values, so it differs slightly from the exact answer."
_UNDEFINED = "This is undefined for the given data, so it is excluded from the score."
_SOLVED_FOR_X = "This equation gives x. The question asks for the line that gives y."


# The class name is an OpenAPI schema name, and the field names are stored as JSON with each attempt.
class MarkedAnswer(Struct, frozen=True):
    """`correct` is null if `status` is `invalid` (blank or unparsable) or `unmarked` (undefined quantity)."""

    quantity: str
    prompt: str
    value: str | float | None
    status: Status
    correct: bool | None
    credit: float
    expected: float | str | None
    expected_text: str | None
    mistake: MistakeName | MisconceptionName | None
    feedback: str
    weight: float = 1.0

    def redact_expected(self) -> MarkedAnswer:
        return replace(self, expected=None, expected_text=None)


class _Grade(Struct, frozen=True):
    status: Status
    feedback: str
    mistake: MistakeName | MisconceptionName | None = None


def grade_answers(
    problem: ProblemData, questions: Sequence[Question | ChoiceQuestion], answers: Sequence[object]
) -> list[MarkedAnswer]:
    return list(map(_Grader(problem).grade_answer, questions, answers, strict=True))


def withhold_credit_for_elimination(
    answers: Sequence[MarkedAnswer], earlier_attempts: Sequence[Sequence[MarkedAnswer]]
) -> list[MarkedAnswer]:
    """Feedback shows that a choice is wrong, so a correct choice earns no credit if the first was wrong."""
    result = []
    for index, answer in enumerate(answers):
        outcomes = (attempt[index].correct for attempt in earlier_attempts)
        is_first_correct = next((outcome for outcome in outcomes if outcome is not None), True)
        is_withheld = get_kind(answer.quantity) == "choice" and answer.correct and not is_first_correct
        result.append(replace(answer, credit=0.0, feedback=_NOT_FIRST_CHOICE) if is_withheld else answer)
    return result


def compute_score(answers: Iterable[MarkedAnswer]) -> float:
    """The weighted mean of the credits."""
    marked = [answer for answer in answers if answer.status != "unmarked"]
    total_weight = sum(answer.weight for answer in marked)
    return sum(answer.credit * answer.weight for answer in marked) / total_weight if marked else 0.0


def is_blank(answer: object) -> bool:
    return answer is None or (isinstance(answer, str) and not answer.strip())


class _Grader:
    """Grades one learner's answers in order, recording each for use in later derivations."""

    def __init__(self, problem: ProblemData) -> None:
        self._problem = problem
        self._correct_answers: dict[QuantityKey, list[Value]] = {}
        self._wrong_answers: dict[QuantityKey, Value] = {}

    def grade_answer(self, question: Question | ChoiceQuestion, answer: object) -> MarkedAnswer:
        expected: float | str | None = None
        expected_text, grade = None, _Grade("unmarked", _UNDEFINED)
        if isinstance(question, ChoiceQuestion):
            prompt = question.prompt
            if question.choices:
                expected, grade = question.correct_choice.id, _grade_choice(question, answer)
                expected_text = f"{expected}. {question.correct_choice.text}"
        else:
            prompt = format_prompt(self._problem, question)
            if is_value_defined(value := compute_expected_value(self._problem, question)):
                expected_text = format_answer(value, question.precision)
                expected = expected_text if isinstance(value, tuple) else Rounder().round(value)
                grade = self._compute_grade(question, value, answer)
        return MarkedAnswer(
            quantity=question.quantity,
            prompt=prompt,
            value=_to_storable_value(answer),
            status=grade.status,
            correct={"correct": True, "wrong": False}.get(grade.status),
            credit=float(grade.status == "correct" or grade.mistake == "carried_forward"),
            expected=expected,
            expected_text=expected_text,
            mistake=grade.mistake,
            feedback=grade.feedback,
            weight=question.weight,
        )

    def _compute_grade(self, question: Question, expected: Value, answer: object) -> _Grade:
        if is_blank(answer):
            return _Grade("invalid", _BLANK)
        text = "" if _to_storable_value(answer) is None else str(answer)
        try:
            candidates, is_solved_for_x = self._parse_answer(question, text)
        except AnswerParseError:
            return _Grade("invalid", _UNREADABLE[QUANTITIES[question.quantity].kind])
        if is_solved_for_x:
            return self._diagnose_x_equation(question, candidates[0])
        key = build_quantity_key(question.quantity, question)
        for candidate in candidates:
            if matches_value(candidate, expected, question.precision):
                self._record_answer(key, candidate, is_correct=True)
                return _Grade("correct", "Correct.")
        derivations = self._find_derivations(question, candidates)
        for candidate, derived in derivations:
            if not derived.wrong_operands:
                self._record_answer(key, candidate, is_correct=True)
                return _Grade("correct", _FROM_ROUNDED)
        if derivations:
            grade = _Grade(
                "wrong", describe_mistake("carried_forward", self._problem, question), "carried_forward"
            )
        else:
            grade = self._diagnose_mistake(question, expected, candidates)
        # If a wrong answer is ambiguous, the candidate nearest to the expected value is the most likely.
        nearest = min(candidates, key=lambda value: _compute_distance(value, expected))
        self._record_answer(key, nearest, is_correct=False)
        return grade

    def _record_answer(self, key: QuantityKey, value: Value, is_correct: bool) -> None:
        """Keep only the latest answer for each quantity, which bounds the number of derivations."""
        if is_correct:
            self._correct_answers[key] = [value]
            self._wrong_answers.pop(key, None)
        else:
            self._wrong_answers[key] = value
            self._correct_answers.pop(key, None)

    def _parse_answer(self, question: Question, text: str) -> tuple[list[Value], bool]:
        """Return the values that `text` can denote, and whether it is an equation solved for x."""
        x, y = self._problem.x, self._problem.y
        if question.quantity == "equation":
            equations = parse_equation(text, x, y)
            return [(line.slope, line.intercept) for line in equations], equations[0].is_solved_for_x
        is_percent_unit = QUANTITIES[question.quantity].has_unit and "%" in x.label + y.label
        parse = parse_interval if QUANTITIES[question.quantity].kind == "interval" else parse_number
        return list(parse(text, x, y, is_percent_unit)), False

    def _find_derivations(
        self, question: Question, candidates: list[Value]
    ) -> list[tuple[Value, DerivedValue]]:
        """Return each candidate that follows from the learner's earlier answers, with its derivation."""
        return [
            (candidate, derived)
            for derived in generate_derived_values(
                self._problem, question, self._correct_answers, self._wrong_answers
            )
            for candidate in candidates
            if matches_value(candidate, derived.value, question.precision)
            and not derived.is_trivial(candidate, question.precision)
        ]

    def _generate_mistakes(self, question: Question) -> Iterator[tuple[MistakeName, Value]]:
        yield from compute_mistake_values(self._problem, question)
        for value in generate_early_rounding_values(self._problem, question):
            yield "rounded_early", value

    def _diagnose_mistake(self, question: Question, expected: Value, candidates: list[Value]) -> _Grade:
        for mistake, value in self._generate_mistakes(question):
            if any(matches_value(candidate, value, question.precision) for candidate in candidates):
                return _Grade("wrong", describe_mistake(mistake, self._problem, question), mistake)
        hint = build_hint(question, expected, candidates[0])
        return _Grade("wrong", append_method(hint, self._problem, question))

    def _diagnose_x_equation(self, question: Question, answer: Value) -> _Grade:
        for mistake, value in compute_mistake_values(self._problem, question):
            if mistake in ("swapped_axes", "flipped_line") and matches_value(
                answer, value, question.precision
            ):
                return _Grade("wrong", append_method(_SOLVED_FOR_X, self._problem, question), mistake)
        return _Grade("wrong", _SOLVED_FOR_X)


def _grade_choice(question: ChoiceQuestion, answer: object) -> _Grade:
    if is_blank(answer):
        return _Grade("invalid", _BLANK)
    for choice in question.choices:
        if isinstance(answer, str) and answer.strip().upper() == choice.id:
            return _Grade(
                "wrong" if choice.misconception else "correct", choice.feedback, choice.misconception
            )
    return _Grade("invalid", _NOT_A_CHOICE)


def _to_storable_value(answer: object) -> str | float | None:
    if isinstance(answer, str):
        return answer[:MAX_ANSWER_LENGTH]
    if isinstance(answer, bool) or not isinstance(answer, int | float):
        return None
    # JSON integers are unbounded, but a stored number must decode as a double.
    return answer if abs(answer) <= sys.float_info.max else None


def _compute_distance(first: Value, second: Value) -> Rational:
    return sum(abs(a - b) for a, b in zip(get_components(first), get_components(second), strict=True))
