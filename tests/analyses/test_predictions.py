import pytest
from hypothesis import given

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.oracle import round_to_double, solve_least_squares, to_fraction
from tests.support.strategies import any_input, point_lists

HOURS = {"x": [1, 2, 3, 4, 5], "y": [52, 61, 64, 75, 78]}


def post_predictions(client, **body):
    return assert_success(client.post("/predictions", json=body))


@given(point_lists(), any_input)
def test_prediction_is_correctly_rounded(client, points, at):
    (intercept, slope), _ = solve_least_squares(
        [[to_fraction(1), to_fraction(x)] for x, _ in points], [to_fraction(y) for _, y in points]
    )
    (row,) = post_predictions(client, points=points, at=at, missing=[])["predictions"]
    assert row["predicted"] == round_to_double(intercept + slope * to_fraction(at))


def test_prediction_at_range_endpoints_is_not_extrapolation(client):
    result = post_predictions(client, **HOURS, at=[1, 5, 5.01])
    assert [row["extrapolation"] for row in result["predictions"]] == [False, False, True]
    assert get_note_codes(result) == {"extrapolation"}


def test_extrapolate_false_rejects_value_outside_range(client):
    response = client.post("/predictions?at=2&at=9&extrapolate=false", json=HOURS)
    assert "9 lies outside the data, where `x` runs from 1 to 5" in assert_problem(response, "extrapolation")


def test_predict_x_uses_regression_of_x_on_y(client):
    result = post_predictions(client, **HOURS, at=[81], predict="x")
    assert (
        result["predictions"] == post_predictions(client, x=HOURS["y"], y=HOURS["x"], at=[81])["predictions"]
    )
    assert result["predictions"][0]["predicted"] == 5.2  # 3 + (66/450)·15
    assert "x_on_y" in get_note_codes(result)


def test_prediction_from_two_points_has_no_intervals(client):
    (row,) = post_predictions(client, x=[1, 2], y=[5, 7], at=1.5)["predictions"]
    assert (row["predicted"], row["std_error"], row["prediction_interval"]) == (6, None, None)


def test_larger_at_weight_narrows_prediction_interval(client):
    low_weight, high_weight = (
        post_predictions(client, **HOURS, weights=[1] * 5, at=3, at_weight=w)["predictions"][0]
        for w in (1, 5)
    )
    widths = [row["prediction_interval"][1] - 66 for row in (low_weight, high_weight)]
    assert (widths[0] / widths[1]) ** 2 == pytest.approx((1 + 1 / 5) / (1 / 5 + 1 / 5))


def test_prediction_accepts_date_for_date_predictor(client):
    result = post_predictions(
        client, x=["2026-03-01", "2026-03-03", "2026-03-05"], y=[1, 5, 9], at=["2026-03-10"]
    )
    assert (result["predictions"][0]["at"], result["predictions"][0]["predicted"]) == ("2026-03-10", 19)
    assert "from 2026-03-01 to 2026-03-05" in result["notes"][-1]["message"]


@pytest.mark.parametrize(
    ("options", "expected_detail"),
    [
        ({}, "`at`: Required"),
        ({"at": "soon"}, "expected a number, found `soon`"),
        ({"at": [1, True]}, "`at.1`"),
        ({"at": 3, "confidence": 95}, "0.95 for 95%"),
        ({"at": 0, "model": "power"}, "must be above 0"),
        ({"at": 3, "model": "power", "predict": "x"}, "requires `model=linear`"),
    ],
)
def test_invalid_prediction_option_is_rejected(client, options, expected_detail):
    assert expected_detail in assert_problem(
        client.post("/predictions", json=HOURS | options), "invalid_input"
    )
