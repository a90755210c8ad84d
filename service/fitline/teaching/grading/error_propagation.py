"""The values that result from deriving a quantity from wrong, or from rounded, intermediate results."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from fitline.numerics.rational import Rational
from fitline.teaching.grading.derivations import DERIVATIONS, Derivation
from fitline.teaching.precision import Precision
from fitline.teaching.problem import ProblemData, Question
from fitline.teaching.quantities import QUANTITIES, compute_expected_value
from fitline.teaching.values import IntervalValue, Value, get_components, is_value_defined, matches_value

# A quantity's name, and the `at` and the `confidence` of its question where they apply.
type QuantityKey = tuple[str, Rational | None, float | None]

# Square roots are accurate to 2⁻⁶⁴, so a derivation that is valid for a model agrees to more digits.
# A p-value is a double, and agrees to fewer.
_AGREEMENT = Precision(12)
# The digits of t* in a printed table.
_TABLE_PRECISION = Precision(3, is_significant=False)
_COMMON_ROUNDINGS = [Precision(decimals, is_significant=False) for decimals in (2, 3, 1, 4)] + [Precision(3)]
_UNROUNDED_INPUTS = ("at", "observed", "n", "equation")


class DerivedValue(Struct, frozen=True):
    """The result of one derivation, from the learner's earlier answers and exact values."""

    value: Value
    # The numbers in the inputs, apart from `at` and `n`, and in those inputs that are wrong answers.
    operands: list[Rational]
    wrong_operands: list[Rational]

    def is_trivial(self, answer: Value, precision: Precision) -> bool:
        """Whether `answer` could be written without doing the step, so that matching `value` shows nothing.

        A slope of 0 makes the intercept ȳ, and the prediction the intercept. An r of 1 makes R² 1.
        """
        if 0 in self.wrong_operands:
            return True
        if isinstance(answer, IntervalValue):
            return bool(answer.lower == answer.upper)
        if isinstance(answer, tuple):
            slope, intercept = answer
            return slope in (0, intercept)
        # Squaring and taking a root leave the magnitude of ±1 unchanged.
        operands = self.operands + [-operand for operand in self.operands if abs(operand) == 1]
        # After correct answers, only a step that changes nothing at all is trivial.
        if not self.wrong_operands:
            return self.value in operands
        rounding = Precision(precision.digits, precision.is_significant)
        return not answer or any(rounding.is_within_tolerance(answer, operand) for operand in operands)


def build_quantity_key(name: str, question: Question) -> QuantityKey:
    quantity = QUANTITIES.get(name)
    at = question.at if quantity and quantity.required_argument else None
    return name, at, question.confidence if quantity and quantity.has_confidence else None


def generate_derived_values(
    problem: ProblemData,
    question: Question,
    correct_answers: Mapping[QuantityKey, Sequence[Value]],
    wrong_answers: Mapping[QuantityKey, Value],
) -> Iterator[DerivedValue]:
    """Yield the result of each derivation with each mix of exact inputs and earlier answers."""
    for derive, exact_inputs in _find_valid_derivations(problem, question):
        # For each input, its possible values, each with whether it is wrong.
        alternatives = []
        for name, exact in exact_inputs.items():
            key = build_quantity_key(name, question)
            values = [*correct_answers.get(key, ()), exact]
            values += [_TABLE_PRECISION.round_value(exact)] if name == "t_critical" else []
            alternatives.append([(value, False) for value in dict.fromkeys(values)])
            alternatives[-1] += [(wrong_answers[key], True)] if key in wrong_answers else []
        for combination in product(*alternatives):
            operands = [
                (number, is_wrong)
                for name, (value, is_wrong) in zip(exact_inputs, combination, strict=True)
                if name not in ("at", "n") or is_wrong
                for number in get_components(value)
            ]
            yield DerivedValue(
                derive(*(value for value, _ in combination)),
                [number for number, _ in operands],
                [number for number, is_wrong in operands if is_wrong],
            )


def generate_early_rounding_values(problem: ProblemData, question: Question) -> Iterator[Value]:
    """Yield each value derived with all inputs rounded, or with a single input rounded."""
    derivations = list(_find_valid_derivations(problem, question))
    for precision in dict.fromkeys([question.precision, *_COMMON_ROUNDINGS]):
        for derive, exact_inputs in derivations:
            rounded_inputs = {
                name: rounded
                for name, value in exact_inputs.items()
                if name not in _UNROUNDED_INPUTS
                # A learner does not round a small input, such as 0.04, to 0.0.
                and (rounded := precision.round_value(value)) not in (0, value)
            }
            if rounded_inputs:
                yield derive(*(exact_inputs | rounded_inputs).values())
            if len(rounded_inputs) > 1:
                for name, value in rounded_inputs.items():
                    yield derive(*(exact_inputs | {name: value}).values())


def _find_valid_derivations(
    problem: ProblemData, question: Question
) -> Iterator[tuple[Derivation, dict[str, Value]]]:
    """Yield each derivation that gives the expected value, with its exact inputs.

    A derivation can be invalid for a curve or a weighted fit, or need a statistic that a summary lacks.
    """
    expected = compute_expected_value(problem, question)
    parameters = {"at": question.at, "observed": question.observed}
    for names, derive in DERIVATIONS.get(question.quantity, {}).items():
        inputs = {
            name: parameters[name]
            if name in parameters
            else compute_expected_value(problem, replace(question, quantity=name))
            for name in names.split()
        }
        if all(map(is_value_defined, inputs.values())) and matches_value(
            derive(*inputs.values()), expected, _AGREEMENT
        ):
            yield derive, inputs
