import hashlib
from collections import Counter
from fractions import Fraction
from statistics import correlation

import msgspec
import pytest

from fitline.errors import FitlineError
from fitline.teaching.exercises.plan import ExercisePlan
from fitline.teaching.exercises.responses import describe_variant
from fitline.teaching.exercises.variants import generate_learner_variant
from fitline.teaching.grading.grader import compute_score, grade_answers
from fitline.teaching.grading.mistakes import MISTAKES
from tests.teaching.reference import SCENARIO, compute_reference, format_answer, solve_variant

QUANTITIES = [
    "slope", "intercept", "equation", "r", "r_squared", "prediction", "predicted_x", "residual",
    "population.covariance", "sample.sd_x",
]  # fmt: skip
# These are tested in grading/test_inference.py.
INFERENCE_MISTAKES = {"z_for_t", "no_critical_value", "mean_for_individual", "one_sided_p_value"}
POOL = {
    "dataset": "0" * 24,
    "x": {"name": "x", "unit": None},
    "y": {"name": "y", "unit": None},
    "n": 7,
    "points": [[index / 2, (index * index * 7) % 23 + index] for index in range(40)],
}


def build_column(low, high):
    return {"name": "v", "unit": None, "min": low, "max": high}


SOURCES = {
    "increasing": {"scenario": SCENARIO},
    "decreasing": {"scenario": {"x": build_column(1, 12), "y": build_column(3000, 24000), "n": 8, "r": -0.9}},
    "weak": {"scenario": {"x": build_column(-5, 35), "y": build_column(0, 4), "n": 25, "r": 0.3}},
    "small": {"scenario": {"x": build_column(0.5, 2.5), "y": build_column(10, 60), "n": 4, "r": 0.7}},
    "pool": {"pool": POOL},
}


def build_stored_plan(source, quantities=QUANTITIES):
    """Decode a plan from the first release's JSON format, which every later release must read."""
    plan = {
        "generator": 1, "secret": "5ec2e7", "name": "Study", "decimals": 3, "significant_digits": None,
        "questions": [{"quantity": name} for name in quantities], "max_attempts": None,
        "reveal": "when_finished", "scenario": None, "pool": None,
    }  # fmt: skip
    return msgspec.convert(plan | source, ExercisePlan)


def generate_variants(plan, count):
    for number in range(count):
        generated = generate_learner_variant(plan, f"learner-{number}")
        yield generated, msgspec.to_builtins(describe_variant(None, plan, generated))


def test_variants_grade_correct_answers_as_1_and_identify_each_mistake():
    mistake_counts = Counter()
    for source in SOURCES.values():
        for generated, variant in generate_variants(build_stored_plan(source), 210):
            solutions = solve_variant(variant)
            expected = [format_answer(value, 3) for value, _ in solutions]
            assert compute_score(grade_answers(generated.problem_data, generated.questions, expected)) == 1
            for question, (_, mistakes) in zip(generated.questions, solutions, strict=True):
                for mistake, value in mistakes.items():
                    (graded,) = grade_answers(generated.problem_data, [question], [format_answer(value, 3)])
                    assert (graded.credit, graded.mistake) == (0, mistake), variant
                    mistake_counts[mistake] += 1
            mistake_counts.update(
                assert_intercept_mistakes(generated, variant, solutions[0][0], solutions[1][0])
            )
    assert mistake_counts.keys() == MISTAKES.keys() - INFERENCE_MISTAKES
    assert min(mistake_counts.values()) > 500


def assert_intercept_mistakes(generated, variant, slope, intercept):
    mean_x, mean_y = (compute_reference(variant["x"], variant["y"], name)[0] for name in ("mean_x", "mean_y"))
    wrong_slope = round(slope + 1, 3)
    carried = grade_answers(
        generated.problem_data,
        generated.questions[:2],
        [format_answer(wrong_slope, 3), format_answer(mean_y - wrong_slope * mean_x, 3)],
    )
    assert (carried[1].credit, carried[1].mistake) == (1, "carried_forward")
    yield "carried_forward"
    early_rounded = mean_y - round(slope * (1 + Fraction(1, 10**12)), 2) * mean_x  # ties away from 0
    # Where rounding early makes no difference, there is no mistake to identify.
    if abs(early_rounded - intercept) > 0.0011 and early_rounded != mean_y:
        answers = [format_answer(early_rounded, 3)]
        (graded,) = grade_answers(generated.problem_data, generated.questions[1:2], answers)
        assert graded.mistake == "rounded_early"
        yield "rounded_early"


@pytest.mark.parametrize("r", [-1, -0.95, -0.5, 0, 0.3, 0.99])
@pytest.mark.parametrize("n", [3, 6, 40])
def test_scenario_variant_has_integers_in_range_and_r_within_tolerance(n, r):
    for _, variant in generate_variants(
        build_stored_plan({"scenario": SCENARIO | {"n": n, "r": r}}, ["mean_x"]), 20
    ):
        x, y = variant["x"], variant["y"]
        assert len(x) == n
        assert set(x) <= set(range(1, 11))
        assert set(y) <= set(range(40, 101))
        assert correlation(x, y) == pytest.approx(r, abs=0.0500001)
        assert n > 12 or sum(x) % n == sum(y) % n == 0


@pytest.mark.parametrize("n", [5, 8, 12])
def test_small_variant_has_distinct_points_and_few_repeated_x(n):
    scenario = {"x": build_column(4, 10), "y": build_column(200, 400), "n": n, "r": -0.8}
    for _, variant in generate_variants(build_stored_plan({"scenario": scenario}, ["slope"]), 100):
        assert len(set(zip(variant["x"], variant["y"], strict=True))) == n
        assert max(Counter(variant["x"]).values()) <= n // 7 + 2


def test_different_learners_get_different_data():
    assert (
        len({str(variant) for _, variant in generate_variants(build_stored_plan(SOURCES["increasing"]), 200)})
        == 200
    )


def test_different_secrets_give_same_learner_different_data():
    first, second = (build_stored_plan(SOURCES["increasing"] | {"secret": secret}) for secret in "ab")
    assert next(generate_variants(first, 1))[1]["y"] != next(generate_variants(second, 1))[1]["y"]


def test_pool_with_nearly_constant_x_yields_two_distinct_x():
    pool = POOL | {"n": 3, "points": [[1, index] for index in range(500)] + [[2, 7]]}
    assert all(
        set(variant["x"]) == {1, 2}
        for _, variant in generate_variants(build_stored_plan({"pool": pool}, ["slope"]), 5)
    )


def test_newer_generator_version_is_rejected():
    with pytest.raises(FitlineError, match="later release"):
        generate_learner_variant(build_stored_plan(SOURCES["increasing"] | {"generator": 2}), "a")


def test_plan_stores_undetectable_mistake_questions_under_released_key():
    plan = build_stored_plan(SOURCES["increasing"] | {"blurred_questions": [2]})
    assert plan.undetectable_mistake_questions == msgspec.to_builtins(plan)["blurred_questions"] == [2]


# If either test below fails, existing learners' data has changed. Do not update the expected values:
# keep the old behaviour for generator 1, and put the new under a new GENERATOR_VERSION.


def test_variant_matches_first_release():
    _, variant = next(generate_variants(build_stored_plan(SOURCES["increasing"]), 1))
    assert (variant["x"], variant["y"]) == ([1, 3, 5, 8, 9, 10], [59, 44, 73, 65, 97, 100])


def test_variant_digest_matches_first_release():
    digest = hashlib.sha256()
    all_quantities = [
        *QUANTITIES, "residual_sd", "sse", "f", "p_value", "slope_std_error", "adjusted_r_squared", "mean_x",
        "mean_y", "sxx", "sxy", "syy", "x_on_y.slope", "x_on_y.intercept", "sample.covariance", "n",
        "range_x.0", "population.variance_x", "population.sd_y", "sample.variance_y",
    ]  # fmt: skip
    for source in SOURCES.values():
        for plan in (build_stored_plan(source), build_stored_plan(source | {"decimals": 1}, all_quantities)):
            for _, variant in generate_variants(plan, 40 if plan.decimals == 3 else 3):
                arguments = [(question["at"], question["row"]) for question in variant["questions"]]
                digest.update(repr((variant["x"], variant["y"], arguments)).encode())
    assert digest.hexdigest() == "37294588da6dfb4bae225eb9ce97822712130e135ed248412a9c5bc58536420b"
