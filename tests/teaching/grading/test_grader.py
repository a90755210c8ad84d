"""Expected values are calculated by hand. The data sets are named for their coefficients' decimals.

For TERMINATING: x̄ = 3, ȳ = 14, Sxx = Syy = 10, Sxy = 9, so y = 11.3 + 0.9x, and x = 0.9y − 9.6.
For REPEATING: x̄ = 5.2, ȳ = 2.2, Sxx = 46.8, Syy = 14.8, Sxy = 23.8, so y = −4/9 + (119/234)x.
"""

import re

import pytest

from fitline.teaching.quantities import QUANTITIES
from tests.support.clients import assert_problem, assert_success, get_note_codes

TERMINATING = {"x": [1, 2, 3, 4, 5], "y": [12, 13, 15, 14, 16]}
REPEATING = {"x": [2, 2, 10, 7, 5], "y": [1, 0, 5, 2, 3]}
DECREASING = {"x": REPEATING["x"], "y": [-y for y in REPEATING["y"]]}


def build_answer(quantity, value, **overrides):
    return {"quantity": quantity, "value": value, **overrides}


def post_check(client, data, *answers, **options):
    options = options or {"decimals": 2}
    return assert_success(client.post("/check", json=data | {"answers": answers} | options))


def grade_last_answer(client, data, *answers, **options):
    return post_check(client, data, *answers, **options)["answers"][-1]


def flatten_numeric_fields(value, path=""):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flatten_numeric_fields(inner, f"{path}.{key}".lstrip("."))
    elif isinstance(value, int | float):
        yield path, value


@pytest.mark.parametrize(
    "model",
    [{}, {"through_origin": True}, {"model": "polynomial", "degree": 2}, {"model": "power"},
     {"weights": [1, 2, 3, 1, 2]}],
)  # fmt: skip
def test_check_grades_every_numeric_field_of_fit(client, model):
    fields = dict(flatten_numeric_fields(assert_success(client.post("/fit", json=TERMINATING | model))))
    result = post_check(
        client,
        TERMINATING | model,
        *(build_answer(*field) for field in fields.items()),
        significant_digits=12,
    )
    assert [answer["expected"] for answer in result["answers"]] == list(fields.values())
    assert result["score"] == 1
    wrong_result = post_check(client, TERMINATING | model, *(build_answer(name, 987.6) for name in fields))
    assert {answer["status"] for answer in wrong_result["answers"]} == {"wrong"}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (build_answer("f", "12.79"), 243 / 19),
        (build_answer("prediction", "16.7", at=6), 16.7),
        (build_answer("predicted_x", "3.9", at=15), 3.9),
        (build_answer("residual", "-0.9", row=4), -0.9),
        (build_answer("equation", "ŷ = 11.3 + .9x"), "y = 0.90x + 11.30"),
    ],
)
def test_check_grades_quantities_outside_fit_response(client, answer, expected):
    result = grade_last_answer(client, TERMINATING, answer)
    assert (result["correct"], result["credit"], result["expected"]) == (True, 1, expected)


@pytest.mark.parametrize(
    ("value", "options", "correct"),
    [
        ("0.9051", {"decimals": 2}, True), ("0.90511", {"decimals": 2}, False),
        ("0.8949", {"decimals": 2}, True), ("0.89489", {"decimals": 2}, False),
        ("0.90051", {"decimals": None}, True), ("0.90052", {"decimals": None}, False),
        ("0.951", {"significant_digits": 1}, True), ("1", {"decimals": 0}, True),
    ],
)  # fmt: skip
def test_tolerance_is_051_of_last_required_digit(client, value, options, correct):
    assert (
        grade_last_answer(client, TERMINATING, build_answer("slope", value), **options)["correct"] is correct
    )


def test_answer_precision_overrides_request_precision(client):
    assert grade_last_answer(
        client, REPEATING, build_answer("slope", "0.5", significant_digits=1), decimals=4
    )["correct"]


MISTAKE_CASES = [
    (REPEATING, build_answer("slope", "1.61"), "swapped_axes"),
    (REPEATING, build_answer("intercept", "1.66"), "swapped_axes"),
    (REPEATING, build_answer("equation", "y = 1.61x + 1.66"), "swapped_axes"),
    (REPEATING, build_answer("equation", "x = 1.61y + 1.66"), "swapped_axes"),
    (REPEATING, build_answer("prediction", "8.09", at=4), "swapped_axes"),
    (TERMINATING, build_answer("intercept", "0.9"), "slope_for_intercept"),
    (TERMINATING, build_answer("equation", "y = 11.3x + 0.9"), "slope_for_intercept"),
    (TERMINATING, build_answer("slope", "11.3"), "intercept_for_slope"),
    (TERMINATING, build_answer("coefficients.1", "11.3"), "intercept_for_slope"),
    (REPEATING, build_answer("r_squared", "0.90"), "r_for_r_squared"),
    (DECREASING, build_answer("r_squared", "0.90"), "r_for_r_squared"),
    (DECREASING, build_answer("r_squared", "-0.90"), "r_for_r_squared"),
    (DECREASING, build_answer("r", "0.82"), "r_squared_for_r"),
    (DECREASING, build_answer("r", "0.90"), "wrong_sign"),
    (REPEATING, build_answer("equation", "y = 0.51x + 0.44"), "wrong_sign"),
    (REPEATING, build_answer("residual", "1.12", row=4), "residual_reversed"),
    (TERMINATING, build_answer("predicted_x", "4.11", at=15), "flipped_line"),
    (TERMINATING, build_answer("x_on_y.slope", "1.11"), "flipped_line"),
    (TERMINATING, build_answer("population.covariance", "2.25"), "sample_for_population"),
    (TERMINATING, build_answer("sample.sd_x", "1.41"), "population_for_sample"),
    (REPEATING, build_answer("intercept", "-0.45"), "rounded_early"),  # 2.2 − 0.51 × 5.2
    (REPEATING, build_answer("prediction", "9.76", at=20), "rounded_early"),  # −0.44 + 0.51 × 20
    (REPEATING, build_answer("r_squared", "0.81"), "rounded_early"),  # 0.90²
    (REPEATING, build_answer("equation", "y = 0.51x - 0.45"), "rounded_early"),
    (REPEATING, build_answer("slope", "7"), None),
]


@pytest.mark.parametrize(("data", "answer", "mistake"), MISTAKE_CASES)
def test_mistake_is_identified_and_feedback_reveals_no_value(client, data, answer, mistake):
    result = grade_last_answer(client, data, answer)
    assert (result["status"], result["credit"], result["mistake"]) == ("wrong", 0, mistake)
    assert set(re.findall(r"[0-9.]*[0-9]", result["feedback"])) <= {"0", "1", "2"}


@pytest.mark.parametrize(
    "answers",
    [
        [build_answer("slope", 1.2), build_answer("intercept", 10.4)],
        [build_answer("slope", 1.2), build_answer("prediction", 17.6, at=6)],
        [build_answer("slope", 1.2), build_answer("intercept", 11.3), build_answer("prediction", 18.5, at=6)],
        [
            build_answer("slope", 1.2),
            build_answer("intercept", 10),
            build_answer("equation", "y = 1.2x + 10"),
        ],
        [build_answer("equation", "y = 2x + 1"), build_answer("residual", 5, row=4)],
        [build_answer("prediction", 15.5, at=4), build_answer("residual", -1.5, row=4)],
        [build_answer("r", 0.7), build_answer("r_squared", "49%")],
        [build_answer("sxy", 8), build_answer("slope", 0.8)],
        [build_answer("population.variance_x", 9), build_answer("population.sd_x", 3)],
        [build_answer("sse", 12), build_answer("residual_sd", 2)],
    ],
)
def test_error_carried_forward_earns_credit(client, answers):
    result = grade_last_answer(client, TERMINATING, *answers)
    assert (result["correct"], result["credit"], result["mistake"]) == (False, 1, "carried_forward")


@pytest.mark.parametrize(
    "answers",
    [
        [build_answer("slope", 1.2), build_answer("slope", 1.2)],
        [build_answer("slope", ""), build_answer("intercept", 14)],
        [build_answer("prediction", 15.5, at=2), build_answer("residual", -1.5, row=4)],
    ],
)
def test_repeated_blank_or_unrelated_answer_is_not_carried_forward(client, answers):
    assert post_check(client, TERMINATING, *answers)["score"] == 0


@pytest.mark.parametrize("value", ["", "  ", None, "no idea", True, [1], {"a": 1}, "1" * 5000])
def test_blank_or_unparsable_answer_is_invalid(client, value):
    result = grade_last_answer(client, TERMINATING, build_answer("slope", value))
    assert (result["status"], result["correct"], result["mistake"]) == ("invalid", None, None)


def test_undefined_quantity_is_excluded_from_score(client):
    result = post_check(
        client, {"x": [1, 2, 3], "y": [5, 5, 5]}, build_answer("slope", 0), build_answer("r", 0)
    )
    assert (result["score"], result["answers"][1]["status"]) == (1, "unmarked")
    assert "constant_y" in get_note_codes(result)


def test_partial_summary_grades_only_determined_quantities(client):
    answers = (
        build_answer("r", 0.5),
        build_answer("slope", 5),
        build_answer("prediction", 71, at=3),
        build_answer("intercept", 4),
    )
    result = post_check(client, {"summary": {"slope": 4, "intercept": 56}}, *answers)
    assert [(answer["status"], answer["mistake"]) for answer in result["answers"]] == [
        ("unmarked", None),
        ("wrong", None),
        ("wrong", "carried_forward"),
        ("wrong", "slope_for_intercept"),
    ]
    assert "partial_summary" in get_note_codes(result)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_stored_dataset_grades_same_as_inline_data(authenticated_client):
    dataset = assert_success(authenticated_client.post("/datasets", json=REPEATING))["id"]
    answers = [build_answer("slope", "1.61"), build_answer("residual", "1.12", row=4)]
    stored = authenticated_client.post(f"/datasets/{dataset}/check", json={"answers": answers, "decimals": 2})
    assert assert_success(stored) == post_check(authenticated_client, REPEATING, *answers)


def test_residual_with_dropped_rows_uses_original_row_number(client):
    data = {"x": [None, *TERMINATING["x"]], "y": [1, *TERMINATING["y"]]}
    assert grade_last_answer(client, data, build_answer("residual", -0.9, row=5))["correct"]
    response = client.post("/check", json=data | {"answers": [build_answer("residual", 0, row=1)]})
    assert "no row 1" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize(
    ("overrides", "phrase"),
    [
        ({"answers": [build_answer("slop", 1)]}, "Did you mean `slope`"),
        ({"answers": [build_answer("covariance", 1)]}, "`population.covariance` or `sample.covariance`"),
        ({"answers": [build_answer("prediction", 1)]}, "answers.0.at"),
        ({"answers": [build_answer("slope", 1, row=2)]}, "takes no `row`"),
        ({"answers": []}, "answers"),
        ({"answers": [build_answer("slope", 1)], "decimals": 2, "significant_digits": 2}, "not both"),
        ({"answers": [build_answer("equation", "y = x")], "model": "power"}, "straight line"),
    ],
)
def test_invalid_question_is_rejected(client, overrides, phrase):
    assert phrase in assert_problem(client.post("/check", json=TERMINATING | overrides), "invalid_input")


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_magnitudes_are_graded_with_out_of_range_note(client, scale):
    data = {"x": [x / scale for x in REPEATING["x"]], "y": [y * scale for y in REPEATING["y"]]}
    answers = [
        build_answer(
            name, "1e-999", **({quantity.required_argument: 1} if quantity.required_argument else {})
        )
        for name, quantity in QUANTITIES.items()
    ]
    result = post_check(client, data, *answers, significant_digits=3)
    assert "out_of_range" in get_note_codes(result)
    assert result["answers"][0]["expected_text"] == ("5.09e599" if scale > 1 else "5.09e-601")
