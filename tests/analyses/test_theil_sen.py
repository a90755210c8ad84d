import pytest

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.datasets import create_dataset

POINTS = {"x": [1, 2, 3, 4, 5], "y": [2, 3, 6, 65535, 10]}
BODY = POINTS | {"method": "theil_sen"}


def test_fit_reports_the_median_line_and_no_least_squares_statistics(client):
    fit = assert_success(client.post("/fit", json=BODY))
    # The sorted slopes are −65525, 1, 2, 2, 2, 7/3, 3, 65533/3, 32766 and 65529.
    assert (fit["method"], fit["slope"], fit["slope_interval"]) == ("theil_sen", 13 / 6, [-65525, 65529])
    assert (fit["coefficients"], fit["mean_x"]) == ([-0.5, 13 / 6], 3)
    nulls = (
        "r",
        "r_squared",
        "adjusted_r_squared",
        "residual_sd",
        "slope_std_error",
        "p_value",
        "sse",
        "x_on_y",
    )
    assert [fit[key] for key in nulls] == [None] * len(nulls)
    assert "theil_sen" in get_note_codes(fit)


def test_too_few_points_leave_the_slope_unbounded(client):
    fit = assert_success(client.post("/fit", json=BODY | {"last": 4}))
    assert fit["slope_interval"] is None
    assert "unbounded_interval" in get_note_codes(fit)


def test_dates_give_a_slope_per_day(client):
    dates = ["2026-03-01", "2026-03-01T12:00", "2026-03-02", "2026-03-02T12:00", "2026-03-03"]
    fit = assert_success(client.post("/fit", json=BODY | {"x": dates}))
    assert (fit["slope"], fit["intercept"], fit["slope_interval"]) == (13 / 3, 5 / 3, [-131050, 131058])


def test_least_squares_slope_interval_is_that_of_the_significance_test(client):
    fit, tests = (
        assert_success(client.post(f"{path}?alpha=0.2", json=POINTS)) for path in ("/fit", "/significance")
    )
    assert (fit["method"], fit["slope_interval"]) == (
        "least_squares",
        tests["terms"][1]["confidence_interval"],
    )


def test_prediction_has_no_least_squares_intervals(client):
    [prediction] = assert_success(client.post("/predictions?at=9", json=BODY))["predictions"]
    assert prediction == {
        "at": 9,
        "predicted": 19,
        "std_error": None,
        "confidence_interval": None,
        "prediction_interval": None,
        "extrapolation": True,
    }


def test_predict_x_note_points_to_crossing(client):
    notes = assert_success(client.post("/predictions?at=9&predict=x", json=POINTS))["notes"]
    assert "`crossing`" in next(note["message"] for note in notes if note["code"] == "x_on_y")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/fit?through_origin=true", "through_origin"),
        ("/fit?model=polynomial&degree=2", "degree"),
        ("/fit?weighting=inverse_x", "weighting"),
        ("/predictions?at=1&predict=x", "predict"),
        ("/crossing?at=1&confidence=0.9", "confidence"),
    ],
)
def test_least_squares_option_is_rejected(client, path, name):
    assert f"`{name}`" in assert_problem(client.post(path, json=BODY), "invalid_input")


def test_formula_of_two_predictors_is_rejected(client):
    body = {"columns": POINTS | {"z": [1, 0, 0, 1, 1]}, "formula": "y ~ x + z", "method": "theil_sen"}
    assert "`y ~ x + z`" in assert_problem(client.post("/fit", json=body), "invalid_input")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_default_weights_of_a_dataset_must_be_turned_off(authenticated_client):
    dataset = create_dataset(
        authenticated_client, {"columns": POINTS | {"w": [1, 2, 3, 4, 5]}, "weights": "w"}
    )
    url = f"{dataset}/fit?method=theil_sen"
    assert "`weights`" in assert_problem(authenticated_client.get(url), "invalid_input")
    assert assert_success(authenticated_client.get(f"{url}&weights="))["slope"] == 13 / 6
