"""Converts a variant's questions to fields that an LMS can grade: one number, or one choice, in each."""

from collections.abc import Iterator
from itertools import islice

from gmpy2 import mpq
from msgspec import Struct
from msgspec.structs import replace

from fitline.numerics.rational import Rational
from fitline.teaching.concepts.multiple_choice import ChoiceQuestion
from fitline.teaching.exercises.variants import GeneratedVariant
from fitline.teaching.grading.error_propagation import (
    QuantityKey,
    build_quantity_key,
    generate_derived_values,
    generate_early_rounding_values,
)
from fitline.teaching.grading.mistakes import MistakeName, compute_mistake_values
from fitline.teaching.precision import round_half_up
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantities import QUANTITIES, compute_expected_value, format_prompt
from fitline.teaching.values import Value, get_components, is_value_defined

_MAX_EARLY_ROUNDING_VALUES = 4
# Each question can multiply the number of derived values, so only the most direct are kept.
_MAX_ROUNDED_ANSWERS, _MAX_DERIVED_VALUES = 4, 48
# In units of the last required digit. A value this close to a tie may be rounded either way.
_TIE_MARGIN = mpq(1, 100)


class NumberField(Struct, frozen=True):
    question: Question
    label: str
    prompt: str
    weight: float
    # The exact value, then those that follow from the correctly rounded answers to earlier questions.
    accepted: list[Rational]
    mistakes: list[tuple[MistakeName, Rational]]


type QuizField = NumberField | ChoiceQuestion


def build_fields(variant: GeneratedVariant) -> list[QuizField | None]:
    """Every variant of an exercise has the same number of fields. One whose answer is undefined is None."""
    problem = variant.problem_data
    fields: list[QuizField | None] = []
    rounded_answers: dict[QuantityKey, list[Value]] = {}
    for question in _split_equations(variant):
        if isinstance(question, ChoiceQuestion):
            fields.append(question if question.choices else None)
            continue
        kind = QUANTITIES[question.quantity].kind
        if not variant.is_answerable(question):
            fields += [None] * (1 + (kind == "interval"))
            continue
        accepted = _list_accepted_values(problem, question, rounded_answers)
        fields += _build_number_fields(problem, question, accepted)
        if kind == "number":
            rounded_answers[build_quantity_key(question.quantity, question)] = _round_values(
                question, accepted
            )
    return fields


def _split_equations(variant: GeneratedVariant) -> Iterator[Question | ChoiceQuestion]:
    for question in variant.questions:
        if isinstance(question, Question) and question.quantity == "equation":
            for name in ("slope", "intercept"):
                prompt = question.custom_prompt and f"{question.custom_prompt} Give its {name}."
                yield replace(question, quantity=name, custom_prompt=prompt, weight=question.weight / 2)
        else:
            yield question


def _list_accepted_values(
    problem: ProblemData, question: Question, rounded_answers: dict[QuantityKey, list[Value]]
) -> list[Value]:
    """An LMS cannot use a learner's earlier answers, so accept what each correct one would lead to."""
    derived_values = (
        derived.value
        for derived in generate_derived_values(problem, question, rounded_answers, {})
        if is_value_defined(derived.value) and not derived.is_trivial(derived.value, question.precision)
    )
    values = [compute_expected_value(problem, question), *islice(derived_values, _MAX_DERIVED_VALUES)]
    # Derivations from exact inputs differ only far beyond the required digits.
    finer = replace(question.precision, digits=question.precision.digits + 2)
    distinct: dict[tuple[Rational, ...], Value] = {}
    for value in values:
        distinct.setdefault(tuple(map(finer.round_value, get_components(value))), value)
    return list(distinct.values())


def _round_values(question: Question, values: list[Value]) -> list[Value]:
    rounded: list[Value] = []
    for (value,) in map(get_components, values):
        decimals = question.precision.count_decimals(value)
        margin = _TIE_MARGIN / mpq(10) ** decimals
        rounded += [round_half_up(value + offset, decimals) for offset in (0, -margin, margin)]
    return list(dict.fromkeys(rounded))[:_MAX_ROUNDED_ANSWERS]


def _build_number_fields(
    problem: ProblemData, question: Question, accepted: list[Value]
) -> list[NumberField]:
    quantity, precision = QUANTITIES[question.quantity], question.precision
    early_rounding_values = (
        value
        for value in generate_early_rounding_values(problem, question)
        if is_value_defined(value)
        and not precision.is_within_tolerance(
            precision.round_value(get_components(value)[0]), get_components(accepted[0])[0]
        )
    )
    mistakes = compute_mistake_values(problem, question)
    mistakes += [
        ("rounded_early", value)
        for value in islice(dict.fromkeys(early_rounding_values), _MAX_EARLY_ROUNDING_VALUES)
    ]
    limits = ["lower", "upper"] if quantity.kind == "interval" else [""]
    return [
        NumberField(
            question,
            f"{quantity.label}, {limit} limit" if limit else quantity.label,
            format_prompt(problem, question, limit and f"Give its {limit} limit, rounded"),
            question.weight / len(limits),
            [get_components(value)[index] for value in accepted],
            [(name, get_components(value)[index]) for name, value in mistakes],
        )
        for index, limit in enumerate(limits)
    ]
