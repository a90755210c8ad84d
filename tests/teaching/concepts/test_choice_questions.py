"""Each correct choice is checked by reading the question as a learner would, and refitting with NumPy."""

import hashlib
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from fitline.teaching.concepts.misconceptions import MISCONCEPTIONS
from fitline.teaching.concepts.registry import CONCEPTS
from fitline.teaching.exercises.variants import generate_learner_variant
from tests.teaching.reference import SCENARIO, build_plan, compute_inference

NUMBER = r"(-?\d+(?:\.\d+)?)"
QUESTIONS = {name: name for name in CONCEPTS} | {"experiment": {"quantity": "causation", "randomized": True}}
SCENARIOS = [
    SCENARIO | {"n": 8},
    SCENARIO | {"n": 15, "r": -0.5, "x": SCENARIO["x"] | {"min": -3, "max": 12}},
]


@pytest.fixture(scope="module")
def cases():
    """For each name in QUESTIONS, the question of each of 300 variants, with its x and y."""
    plans = [
        build_plan(*QUESTIONS.values(), scenario=scenario, secret=str(scenario)) for scenario in SCENARIOS
    ]
    variants = [generate_learner_variant(plan, str(number)) for plan in plans for number in range(150)]
    return {
        name: [(variant.questions[index], variant.frame.x, variant.frame.y) for variant in variants]
        for index, name in enumerate(QUESTIONS)
    }


def read_number(pattern, text):
    return float(re.search(pattern.replace("N", NUMBER), text.replace("−", "-"))[1])


def solve_slope_meaning(question, x, y):
    slope = np.polyfit(x, y, 1)[0]
    assert read_number("by N points", question.correct_choice.text) == pytest.approx(abs(slope), rel=1e-3)
    return f"increase of 1 in study time (hours), the predicted score {'rises' if slope > 0 else 'falls'}"


def solve_intercept_meaning(question, x, y):
    intercept = np.polyfit(x, y, 1)[1]
    assert read_number("is 0, .* is N", question.correct_choice.text) == pytest.approx(intercept, rel=1e-3)
    return "0 is within" if x.min() <= 0 <= x.max() else "0 is outside"


def solve_direction_strength(_, x, y):
    r = np.corrcoef(x, y)[0, 1]
    assert min(abs(abs(r) - 0.8), abs(abs(r) - 0.5)) >= 0.01
    strength = "strong" if abs(r) > 0.8 else "moderate" if abs(r) > 0.5 else "weak"
    return f"{strength} and {'positive' if r > 0 else 'negative'}"


def solve_r_squared_meaning(_, x, y):
    return f"accounts for {100 * np.corrcoef(x, y)[0, 1] ** 2:.3g}% of the variation"


def solve_extrapolation(question, x, _):
    at = read_number("is N hours", question.prompt)
    assert at not in (x.min(), x.max())
    return "within the range" if x.min() < at < x.max() else "outside the range"


def solve_test_conclusion(_, x, y):
    return "enough evidence" if compute_inference(x, y)["slope_p_value"] < 0.05 else "too little evidence"


def solve_experiment(_, x, y):
    return "slope is significant" if compute_inference(x, y)["slope_p_value"] < 0.05 else "not significant"


def solve_residual_pattern(question, *_):
    x, residuals = np.array(question.plot.x), np.array(question.plot.y)
    assert np.polyfit(x, residuals, 1) == pytest.approx([0, 0], abs=1e-9)
    spread_ratio = residuals[:15].std() / residuals[-15:].std()
    faults = {
        "Curvature": abs(stats.pearsonr((x - x.mean()) ** 2, residuals).statistic) > 0.5,
        "Unequal spread": max(spread_ratio, 1 / spread_ratio) > 2.5,
        "An outlier": np.abs(residuals).max() > 4 * residuals.std(),
    }
    (pattern,) = [name for name, is_present in faults.items() if is_present] or ["No fault"]
    return pattern


def refit_line(question, x, y, transform):
    return np.polyfit(*((transform(x), y) if "of study time" in question.prompt else (x, transform(y))), 1)


def solve_shift_effect(question, x, y):
    shift = read_number("by N", question.prompt) * (1 if "increased" in question.prompt else -1)
    change = refit_line(question, x, y, lambda values: values + shift) - np.polyfit(x, y, 1)
    return f"The intercept {'increases' if change[1] > 0 else 'decreases'}, and the slope stays the same"


def solve_rescale_effect(question, x, y):
    factor = read_number("by N", question.prompt) ** (1 if "multiplied" in question.prompt else -1)
    ratio = refit_line(question, x, y, lambda values: values * factor)[0] / np.polyfit(x, y, 1)[0]
    return f"{'multiplied' if ratio > 1 else 'divided'} by {max(ratio, 1 / ratio):.0f}, and r stays the same"


def solve_added_point_effect(question, x, y):
    line = np.polyfit(x, y, 1)
    at = x.mean() if "its mean" in question.prompt else read_number("is N hours", question.prompt)
    residual = read_number("lies N", question.prompt) * (1 if "above" in question.prompt else -1)
    change = np.polyfit([*x, at], [*y, np.polyval(line, at) + residual], 1)[0] - line[0]
    return "slope is the same" if abs(change) < 1e-9 else "increases" if change > 0 else "decreases"


SOLVERS = {
    "slope_meaning": solve_slope_meaning,
    "intercept_meaning": solve_intercept_meaning,
    "direction_strength": solve_direction_strength,
    "r_squared_meaning": solve_r_squared_meaning,
    "extrapolation": solve_extrapolation,
    "causation": lambda *_: "a third variable",
    "experiment": solve_experiment,
    "test_conclusion": solve_test_conclusion,
    "residual_pattern": solve_residual_pattern,
    "shift_effect": solve_shift_effect,
    "rescale_effect": solve_rescale_effect,
    "added_point_effect": solve_added_point_effect,
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_only_correct_choice_matches_independent_solution(cases, name):
    for question, x, y in cases[name]:
        phrase = SOLVERS[name](question, x, y)
        matches = [choice for choice in question.choices if phrase in choice.text]
        assert matches == [choice for choice in question.choices if not choice.misconception] != []


@pytest.mark.parametrize("name", QUESTIONS)
def test_position_and_length_do_not_predict_correct_choice(cases, name):
    positions, length_ranks = Counter(), Counter()
    for question, *_ in cases[name]:
        positions[question.correct_choice.id] += 1
        length_ranks[
            sorted(question.choices, key=lambda choice: len(choice.text)).index(question.correct_choice)
        ] += 1
    chance = np.mean([1 / len(question.choices) for question, *_ in cases[name]])
    # Three standard errors of a proportion of 300.
    assert max(*positions.values(), *length_ranks.values()) / 300 < chance + 0.075


def test_every_misconception_is_offered_with_feedback(cases):
    choices = [choice for items in cases.values() for question, *_ in items for choice in question.choices]
    assert {choice.misconception for choice in choices if choice.feedback != "Correct."} == set(
        MISCONCEPTIONS
    )


def test_question_does_not_state_value_that_exercise_asks_for():
    plan = build_plan("slope_meaning", "intercept_meaning", "r_squared_meaning", "equation", "r")
    for question in generate_learner_variant(plan, "a").questions[:3]:
        text = " ".join([question.prompt, *(choice.text for choice in question.choices)])
        assert set(re.findall("[0-9]+", text)) <= {"0", "1"}


def test_wrong_statement_that_data_make_true_is_not_offered():
    # y = 3 − x, so the line also crosses the x axis at 3.
    points = [[1, 3], [2, 0], [3, -1], [4, 0]]
    pool = {"dataset": None, "x": {"name": "x"}, "y": {"name": "y"}, "n": 4, "points": points}
    (question,) = generate_learner_variant(
        build_plan("intercept_meaning", scenario=None, pool=pool), "a"
    ).questions
    expected = {None, "range_misread", "intercept_as_rate", "intercept_as_minimum"}
    assert {choice.misconception for choice in question.choices} == expected


def test_choice_ids_match_recorded_digest(cases):
    """If this fails, live exercises have new letters. Put the change under a new GENERATOR_VERSION."""
    choices = [choice for items in cases.values() for question, *_ in items for choice in question.choices]
    digest = hashlib.sha256(repr([(choice.id, choice.misconception) for choice in choices]).encode())
    assert digest.hexdigest() == "3d191c5bbcca8a1141f85f6727a881c177f6c70b2a33920563e784692edadfc5"
