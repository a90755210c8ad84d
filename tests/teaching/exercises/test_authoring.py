"""Stories, prompts, weights, tolerances, choices, rewording and ready-made exercises."""

from decimal import localcontext

import msgspec
import pytest

from fitline.errors import FitlineError
from fitline.teaching.concepts.registry import CONCEPTS
from fitline.teaching.exercises.responses import describe_preview, describe_variant
from fitline.teaching.exercises.templates import TEMPLATES
from fitline.teaching.exercises.variants import generate_learner_variant
from fitline.teaching.exercises.wording import WordingOptions, reword_plan
from fitline.teaching.grading.grader import compute_score, grade_answers
from fitline.teaching.question_types import EXERCISE_QUESTION_TYPES
from tests.support.clients import assert_problem, assert_success
from tests.teaching.reference import SCENARIO, build_exercise_body, build_plan, compute_reference
from tests.teaching.solutions.test_worked_solution import assert_calculations_reproducible

sqlite_only = pytest.mark.parametrize("backend", ["sqlite"])


def describe_learner_variant(plan):
    return describe_variant(None, plan, generate_learner_variant(plan, "a"))


def grade_learner(plan, answers):
    variant = generate_learner_variant(plan, "a")
    return grade_answers(variant.problem_data, variant.questions, answers)


def compute_slope(plan):
    variant = describe_learner_variant(plan)
    return float(compute_reference(variant.x, variant.y, "slope")[0])


def test_score_is_weighted_mean():
    plan = build_plan({"quantity": "slope", "weight": 1.5}, {"quantity": "r", "weight": 0.5})
    assert compute_score(grade_learner(plan, [compute_slope(plan), 7])) == 0.75


@pytest.mark.parametrize(
    ("options", "factor", "offset", "correct"),
    [
        ({"tolerance": 0.1}, 1, 0.099, True),
        ({"tolerance": 0.1}, 1, -0.101, False),
        ({"relative_tolerance": 0.02}, 0.981, 0, True),
        ({"relative_tolerance": 0.02}, 1.021, 0, False),
        ({"tolerance": 1e-9}, 1, 0.005, True),
    ],
)
def test_tolerance_only_widens_accepted_range(options, factor, offset, correct):
    plan = build_plan({"quantity": "slope"} | options)
    assert grade_learner(plan, [compute_slope(plan) * factor + offset])[0].correct is correct


def test_prompt_placeholders_insert_drawn_values():
    plan = build_plan({"quantity": "residual", "prompt": "Student {row} studied for {at}."})
    (question,) = describe_learner_variant(plan).questions
    assert question.prompt.startswith(f"Student {question.row} studied for {question.at:g} hours. Round")


@sqlite_only
def test_choice_is_graded_by_letter_and_counted_in_results(authenticated_client):
    body = build_exercise_body("causation", story="First.\r\n\r\nSecond\x07.", max_attempts=2)
    exercise = authenticated_client.post("/exercises", json=body).headers["Location"]
    variant = assert_success(authenticated_client.get(f"{exercise}/variants/a"))
    assert variant["story"] == "First.\n\nSecond."

    def submit(answer):
        return authenticated_client.post(f"{exercise}/variants/a/attempts", json={"answers": [answer]})

    def find_id(phrase):
        return next(choice["id"] for choice in variant["questions"][0]["choices"] if phrase in choice["text"])

    assert "no attempt was used" in assert_problem(submit(1), "invalid_input")
    (wrong,) = assert_success(submit(find_id("significant")))["answers"]
    assert (wrong["credit"], wrong["mistake"], wrong["expected"]) == (0, "significance_as_cause", None)
    assert assert_success(submit(find_id("third variable").lower()))["answers"][0]["correct"]
    (mistake,) = assert_success(authenticated_client.get(f"{exercise}/results"))["mistakes"]
    assert mistake["description"] == "Took significance for causation"


@sqlite_only
@pytest.mark.parametrize(
    ("question", "overrides", "phrase"),
    [
        ({"quantity": "causation", "tolerance": 1}, {}, "takes no `tolerance`"),
        ({"quantity": "causation", "alpha": 0.1}, {}, "only if `randomized`"),
        ({"quantity": "slope", "randomized": True}, {}, "takes no `randomized`"),
        ({"quantity": "slope", "weight": 0}, {}, "questions.0.weight"),
        ({"quantity": "slope", "relative_tolerance": 2}, {}, "0.02 for 2%"),
        ({"quantity": "prediction", "prompt": "Predict."}, {}, "`{at}`"),
        ({"quantity": "slope_meaning"}, {"dataset": None}, "fits exactly"),
    ],
)
def test_invalid_question_option_is_rejected(authenticated_client, question, overrides, phrase):
    if overrides:
        data = {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}
        dataset = assert_success(authenticated_client.post("/datasets", json=data))["id"]
        overrides = {"scenario": None, "dataset": dataset, "n": 3, "share_rows": True}
    body = build_exercise_body(questions=[question], **overrides)
    assert phrase in assert_problem(authenticated_client.post("/exercises", json=body), "invalid_input")


@sqlite_only
@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_template_is_accepted_without_notes(authenticated_client, template):
    assert assert_success(authenticated_client.post("/exercises", json=template.body))["notes"] == []


def test_rewording_changes_text_but_no_data_answer_or_choice_id():
    plan = build_plan("prediction", "residual", *CONCEPTS, story="Old")
    prompts = ("Predict at {at}.", None, "Explain the slope.", *[None] * (len(CONCEPTS) - 1))
    wording = WordingOptions(name="New", story="", prompts=prompts, x_name="a much longer name", y_unit="")
    reworded = reword_plan(plan, wording)
    before, after = describe_learner_variant(plan), describe_learner_variant(reworded)
    assert (after.name, after.story, after.x_column, after.y_unit) == (
        "New",
        None,
        "a much longer name",
        None,
    )
    assert after.questions[0].prompt.startswith(f"Predict at {before.questions[0].at:g} hours.")
    assert after.questions[2].prompt.endswith(". Explain the slope.")
    assert (after.x, after.y) == (before.x, before.y)
    for letter in "ABCDE":
        old, new = (grade_learner(item, [0, 0, *letter * len(CONCEPTS)]) for item in (plan, reworded))
        assert [(item.expected, item.mistake) for item in new] == [
            (item.expected, item.mistake) for item in old
        ]


@pytest.mark.parametrize(("prompts", "field"), [((), "prompts"), (("Predict.",), "prompts.0")])
def test_rewording_rejects_prompts_that_do_not_fit_questions(prompts, field):
    with pytest.raises(FitlineError) as error:
        reword_plan(build_plan("prediction"), WordingOptions(prompts=prompts))
    assert list(error.value.errors) == [field]


@pytest.mark.parametrize(
    ("quantities", "titles"),
    [
        (["slope_meaning"], []),
        (["mean_x"], ["The means"]),
        (
            ["slope", "intercept", "r", "prediction"],
            ["The means", "Deviations from the means", "The line through the mean point", "The correlation r",
             "Predicting y"],
        ),
    ],
)  # fmt: skip
def test_solution_has_only_steps_that_questions_need(quantities, titles):
    solution = describe_preview(None, build_plan(*quantities)).solution
    assert [step.title for step in solution] == ["The answers", *titles]


@pytest.mark.parametrize("quantity", EXERCISE_QUESTION_TYPES)
def test_solution_of_each_question_type_is_reproducible(quantity):
    preview = describe_preview(None, build_plan(quantity, scenario=SCENARIO | {"n": 13, "r": -0.7}))
    assert (
        preview.expected[0].removeprefix(f"{preview.expected[0][0]}. ").replace("-", "−")
        in preview.solution[0].text
    )
    with localcontext(prec=120):
        assert_calculations_reproducible({"steps": msgspec.to_builtins(preview.solution)})
