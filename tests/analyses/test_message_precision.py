"""Numbers in messages have enough digits for the message to be true."""

import numpy as np
import pytest
from scipy import stats

from tests.support.clients import assert_problem, assert_success

SCORES = {"x": [1, 2, 3, 4, 5], "y": [52, 61, 64, 75, 78]}


def get_effect(client, step, **options):
    return assert_success(client.post("/what-if", json=SCORES | options | {"steps": [step]}))["steps"][0][
        "effect"
    ]


def join_notes(result):
    return " ".join(note["message"] for note in result["notes"])


def test_large_shift_reports_the_intercept_in_full(client):
    assert "goes from 46.2 to 25046.2," in get_effect(client, {"op": "shift_y", "amount": 25_000})


def test_small_shift_of_a_curve_reports_both_equations(client):
    effect = get_effect(client, {"op": "shift_y", "amount": 0.001}, model="polynomial", degree=2)
    assert "+ 44.2 to y" in effect
    assert "+ 44.201," in effect


@pytest.mark.parametrize("op", ["rescale_x", "rescale_y"])
@pytest.mark.parametrize("model", ["logarithmic", "exponential", "power"])
def test_rescaling_a_log_model_reports_no_change_of_r_squared(client, model, op):
    assert "R² stays 0.9" in get_effect(client, {"op": op, "factor": 60}, model=model)


def test_rescaling_with_weighting_reports_no_change_of_intercept(client):
    assert "the intercept stays" in get_effect(
        client, {"op": "rescale_x", "factor": 7}, weighting="inverse_x"
    )


@pytest.mark.parametrize("analysis", ["fit", "significance", "explanation"])
def test_p_value_just_above_alpha_is_not_rounded_to_alpha(client, analysis):
    # The residuals are orthogonal to x, and the slope's standard error is √(10/3 / 10).
    x, residuals = np.arange(-2, 3), np.array([1, -2, 0, 2, -1])
    y = stats.t.isf(0.05004 / 2, 3) / np.sqrt(3) * x + residuals
    response = client.post(f"/{analysis}", json={"x": x.tolist(), "y": y.tolist()})
    assert f"p {'≈' if analysis == 'explanation' else '='} 0.05004" in response.text


def test_extrapolation_by_one_ulp_names_a_value_outside_the_range(client):
    result = assert_success(
        client.post("/predictions", json={"x": [0.1, 0.2, 0.3], "y": [1, 3, 4], "at": 0.1 + 0.2})
    )
    assert "0.30000000000000004 lies outside the data, where `x` runs from 0.1 to 0.3." in join_notes(result)


def test_impossible_r_squared_is_not_rounded_to_one(client):
    response = client.post("/solve", json={"sxx": 10**8, "syy": 10**8, "sxy": 10**8 + 1})
    assert "1.00000002" in assert_problem(response, "inconsistent_facts")


def test_plot_keeps_the_digits_of_r_squared_and_of_a_narrow_range(client):
    data = {"x": [1012.41, 1012.42, 1012.43], "y": [0, 1001, 2000]}
    svg = client.post("/plot", json=data).text
    assert "R² = 0.99999967" in svg
    assert "x runs from 1012.41 to 1012.43" in svg


def test_plot_of_a_log_response_labels_its_band_as_the_median(client):
    assert "95% band for the median" in client.post("/plot?model=exponential", json=SCORES).text


def test_change_below_the_rounding_of_the_inputs_is_not_reported(client):
    steps = [{"op": "rescale_y", "factor": 1 / 3}, {"op": "add_point", "x": 6, "y": 28.6}]
    result = assert_success(client.post("/what-if", json=SCORES | {"steps": steps}))
    assert "The slope stays 2.2, the intercept stays 15.4," in result["steps"][1]["effect"]
