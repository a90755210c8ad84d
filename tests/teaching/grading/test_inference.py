"""Expected values are from R's lm, confint and predict, on every seventh row of its `cars` data."""

import pytest

from tests.support.clients import assert_problem, assert_success

DATA = {"x": [4, 10, 12, 14, 17, 19, 20, 25], "y": [2, 26, 28, 60, 32, 36, 64, 85], "decimals": 3}
PREDICTION_INTERVAL = {"quantity": "prediction_interval", "at": 21}


def grade_last_answer(client, *answers):
    return assert_success(client.post("/check", json=DATA | {"answers": answers}))["answers"][-1]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"quantity": "t"}, "4.161385"),
        ({"quantity": "slope_p_value"}, "0.005935"),
        ({"quantity": "t_critical"}, "2.446912"),
        ({"quantity": "slope_interval"}, "1.424612 to 5.491051"),
        ({"quantity": "slope_interval", "confidence": 0.9}, "1.843179 to 5.072484"),
        (PREDICTION_INTERVAL, "22.671770 to 101.207748"),
    ],
)
def test_inference_quantity_matches_r(client, question, expected):
    graded = grade_last_answer(client, question | {"value": expected, "decimals": 6})
    assert (graded["correct"], graded["expected_text"]) == (True, expected)


@pytest.mark.parametrize(
    "text",
    [
        "(1.425, 5.491)", "[1,425; 5,491]", "1.425,5.491", "1,425,5,491", "1,425, 5,491", "1.425 – 5.491",
        "between 1.425 and 5.491", "5.491 to 1.425", "3.4578 ± 2.0332", "3.4578 +/- 2.0332",
    ],
)  # fmt: skip
def test_interval_is_read_in_each_notation(client, text):
    assert grade_last_answer(client, {"quantity": "slope_interval", "value": text})["correct"]


@pytest.mark.parametrize("value", [1.425, "1.425 to", "1 to 2 to 3", "wide", "," * 200])
def test_value_that_is_not_two_numbers_is_invalid(client, value):
    assert grade_last_answer(client, {"quantity": "slope_interval", "value": value})["status"] == "invalid"


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ({"quantity": "slope_interval", "value": "1.829 to 5.086"}, "z_for_t"),
        ({"quantity": "t_critical", "value": "1.96"}, "z_for_t"),
        ({"quantity": "slope_interval", "value": "2.627 to 4.289"}, "no_critical_value"),
        (PREDICTION_INTERVAL | {"value": "44.672 to 79.207"}, "mean_for_individual"),
        ({"quantity": "slope_p_value", "value": "0.003"}, "one_sided_p_value"),
        ({"quantity": "slope_interval", "value": "1.425 to 6"}, None),
    ],
)
def test_inference_mistake_is_identified(client, answer, mistake):
    graded = grade_last_answer(client, answer)
    assert (graded["credit"], graded["mistake"]) == (0, mistake)


def test_interval_from_table_critical_value_is_correct(client):
    # 61.93976 ± 2.447 × 16.04798
    assert grade_last_answer(client, PREDICTION_INTERVAL | {"value": "22.670 to 101.209"})["correct"]


@pytest.mark.parametrize(
    "answers",
    [
        {"slope_std_error": 0.5, "t": 6.916},
        {"t": 2.447, "slope_p_value": 0.05},
        {"slope_std_error": 0.5, "slope_interval": "2.234 to 4.681"},
        {"t_critical": 2, "slope_interval": "1.796 to 5.120"},
    ],
)
def test_inference_error_is_carried_forward(client, answers):
    items = [{"quantity": name, "value": value} for name, value in answers.items()]
    assert grade_last_answer(client, *items)["mistake"] == "carried_forward"


@pytest.mark.parametrize(
    ("overrides", "phrase"),
    [
        ({"answers": [{"quantity": "t", "confidence": 0.9}]}, "takes no `confidence`"),
        ({"answers": [PREDICTION_INTERVAL], "weights": [1, 2] * 4}, "unweighted"),
        ({"answers": [PREDICTION_INTERVAL], "model": "power"}, "straight line"),
    ],
)
def test_inapplicable_inference_question_is_rejected(client, overrides, phrase):
    assert phrase in assert_problem(client.post("/check", json=DATA | overrides), "invalid_input")


def test_too_many_prediction_intervals_are_rejected_as_too_costly(client):
    response = client.post("/check", json=DATA | {"answers": [PREDICTION_INTERVAL] * 100})
    assert "fewer `answers`" in assert_problem(response, "too_costly")


@pytest.mark.parametrize("n", ["1e999", "1e308", "2", "-3"])
def test_p_value_after_impossible_n_is_graded_as_wrong(client, n):
    answers = [{"quantity": "n", "value": n}, {"quantity": "slope_p_value", "value": 0.4}]
    assert grade_last_answer(client, *answers)["credit"] == 0
