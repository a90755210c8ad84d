"""With `weights`, no interval for a new point assumes a weight."""

import pytest
from statsmodels.regression.linear_model import WLS

from tests.support.clients import assert_success, get_note_codes

X, Y, WEIGHTS = [1, 3, 6, 12, 24], [0.21, 0.58, 1.22, 2.37, 4.9], [90_000, 10_000, 2_500, 625, 156]
DATA = {"x": X, "y": Y, "weights": WEIGHTS}


@pytest.mark.parametrize("options", [{}, {"predict": "x"}, {"model": "power"}])
def test_predictions_without_at_weight_have_only_the_confidence_interval(client, options):
    result = assert_success(client.post("/predictions", json=DATA | options | {"at": 3}))
    (prediction,) = result["predictions"]
    assert prediction["prediction_interval"] is None
    assert prediction["confidence_interval"][0] < prediction["predicted"]
    assert "no_weight" in get_note_codes(result)


def test_predictions_with_at_weight_match_statsmodels(client):
    result = assert_success(client.post("/predictions", json=DATA | {"at": 6, "at_weight": 2_500}))
    expected = WLS(Y, [[1, x] for x in X], WEIGHTS).fit().get_prediction([[1, 6]], weights=2_500)
    assert result["predictions"][0]["prediction_interval"] == pytest.approx(expected.conf_int(obs=True)[0])
    assert "no_weight" not in get_note_codes(result)


def test_calibration_without_at_weight_has_no_interval(client):
    result = assert_success(client.post("/calibration", json=DATA | {"at": 1.2}))
    assert result["estimates"][0]["interval"] is None
    assert get_note_codes(result) == {"no_weight"}


def test_plot_draws_the_prediction_band_only_with_at_weight(client):
    svg = client.post("/plot", json=DATA).text
    assert "band for the mean" in svg
    assert "band for a new point" not in svg
    assert "band for a new point of weight 2500" in client.post("/plot?at_weight=2500", json=DATA).text
