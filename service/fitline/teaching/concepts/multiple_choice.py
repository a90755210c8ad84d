"""A multiple-choice question, arranged so that neither position nor length reveals its answer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from string import ascii_uppercase

from msgspec import Struct

from fitline.teaching.concepts.misconceptions import MisconceptionName
from fitline.teaching.exercises.deterministic_random import DeterministicRandom
from fitline.teaching.exercises.plan import ExerciseQuestion
from fitline.teaching.problem import ProblemData


class QuestionPlot(Struct, frozen=True):
    """A residual plot. `description` is alternative text that does not reveal the answer."""

    title: str
    description: str
    x_label: str
    y_label: str
    x: list[float]
    y: list[float]


class Statement(Struct, frozen=True):
    """A choice before arrangement. It must be equally true, or false, with `optional_clause` appended."""

    text: str
    optional_clause: str
    # None for the correct statement.
    misconception: MisconceptionName | None = None
    feedback: str = "Correct."

    def mark_wrong_unless(self, is_true: bool, misconception: MisconceptionName, feedback: str) -> Statement:
        return self if is_true else Statement(self.text, self.optional_clause, misconception, feedback)


class QuestionContext(Struct, frozen=True):
    problem: ProblemData
    spec: ExerciseQuestion
    rng: DeterministicRandom
    # The exercise's other questions, whose answers this one must not state.
    asked_quantities: Collection[str]


class QuestionDraft(Struct, frozen=True):
    # The facts on which the answer depends. A custom prompt replaces only `task`.
    premise: str
    task: str
    statements: list[Statement]
    # Why the correct statement is correct, for the solution.
    explanation: str
    plot: QuestionPlot | None = None


class Choice(Struct, frozen=True):
    id: str
    text: str
    misconception: MisconceptionName | None
    feedback: str


class ChoiceQuestion(Struct, frozen=True):
    """`choices` is empty if the data leave the question without an answer."""

    quantity: str
    weight: float
    prompt: str
    choices: list[Choice] = []
    explanation: str = ""
    plot: QuestionPlot | None = None

    @property
    def correct_choice(self) -> Choice:
        return next(choice for choice in self.choices if choice.misconception is None)


def arrange_choices(statements: Sequence[Statement], rng: DeterministicRandom) -> list[Choice]:
    """Shuffle, then append the clauses that give the correct choice a uniformly random rank by length.

    The order is drawn first, so that rewording an exercise, which changes lengths, changes no choice's id.
    """
    shuffled = rng.shuffle_items(statements)
    correct_index = [statement.misconception for statement in shuffled].index(None)
    wordings_by_rank = defaultdict(list)
    for texts in product(*((f"{item.text}.", f"{item.text}{item.optional_clause}.") for item in shuffled)):
        lengths = sorted(map(len, texts))
        if lengths.count(correct_length := len(texts[correct_index])) == 1:
            wordings_by_rank[lengths.index(correct_length)].append(texts)
    texts = rng.draw_item(wordings_by_rank[rng.draw_item(sorted(wordings_by_rank))])
    return [
        Choice(letter, text, statement.misconception, statement.feedback)
        for letter, text, statement in zip(ascii_uppercase, texts, shuffled, strict=False)
    ]
