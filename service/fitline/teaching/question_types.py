"""Every type of question: the quantities, which are calculated, and the concepts, which are chosen."""

from typing import Literal

from fitline.teaching.concepts.registry import CONCEPTS
from fitline.teaching.quantities import EXERCISE_QUANTITIES, QUANTITIES

type QuestionKind = Literal["number", "equation", "interval", "choice"]

EXERCISE_QUESTION_TYPES = (*EXERCISE_QUANTITIES, *CONCEPTS)


def get_label(name: str) -> str:
    return (CONCEPTS.get(name) or QUANTITIES[name]).label


def get_kind(name: str) -> QuestionKind:
    return "choice" if name in CONCEPTS else QUANTITIES[name].kind


def list_applicable_options(name: str) -> list[str]:
    """The options of a question of this type, besides `prompt` and `weight`."""
    if name in CONCEPTS:
        return list(CONCEPTS[name].options)
    quantity = QUANTITIES[name]
    options = ["decimals", "significant_digits", "tolerance", "relative_tolerance"]
    options += [quantity.required_argument] if quantity.required_argument else []
    return options + ["confidence"] * quantity.has_confidence
