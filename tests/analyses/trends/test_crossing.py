import math

import pytest

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.datasets import create_dataset, is_cache_hit

BODY = {"x": [1, 2, 3, 4, 5], "y": [52, 61, 64, 75, 78]}


def request_crossings(client, body=BODY, **options):
    return assert_success(client.post("/crossing", json=body | options))


def test_crossing_solves_the_equation_and_classifies_each_solution(client):
    # y = 46.2 + 6.6x
    crossings = request_crossings(client, at=[112.2, 79.2, 52.8, 46.2])["crossings"]
    assert [(item["x"], item["status"], item["date"]) for item in crossings] == [
        (10, "ahead", None),
        (5, "within_data", None),
        (1, "within_data", None),
        (0, "behind", None),
    ]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"through_origin": True},
        {"weighting": "inverse_x"},
        *({"model": m} for m in ("logarithmic", "exponential", "power")),
    ],
    ids=str,
)
def test_interval_ends_where_the_confidence_band_reaches_the_value(client, options):
    [crossing] = request_crossings(client, at=100, confidence=0.9, **options)["crossings"]
    body = BODY | options | {"at": [crossing["x"], *crossing["interval"]], "confidence": 0.9}
    center, low, high = assert_success(client.post("/predictions", json=body))["predictions"]
    reached = center["predicted"], low["confidence_interval"][1], high["confidence_interval"][0]
    assert reached == pytest.approx([100] * 3, rel=1e-13)


def test_dates_give_iso_dates(client):
    body = {"x": ["2026-03-01", "2026-03-02", "2026-03-03"], "y": [10, 8, 6]}
    near, far = request_crossings(client, body, at=[1, -1e9])["crossings"]
    assert (near["date"], near["date_interval"]) == ("2026-03-05T12:00:00Z", ["2026-03-05T12:00:00Z"] * 2)
    assert (far["date"], far["status"]) == (None, "ahead")


@pytest.mark.parametrize("body", [{"x": [1, 2, 3], "y": [4, 7, 4]}, BODY | {"model": "exponential"}])
def test_value_that_the_trend_cannot_reach_is_never(client, body):
    result = request_crossings(client, body, at=0)
    assert (result["crossings"][0]["x"], result["crossings"][0]["status"]) == (None, "never")
    assert "no_crossing" in get_note_codes(result)


def test_insignificant_slope_gives_no_interval(client):
    result = request_crossings(client, {"x": [1, 2, 3], "y": [4, 9, 5]}, at=10)
    assert (result["crossings"][0]["x"], result["crossings"][0]["interval"]) == (10, None)
    assert "unbounded_interval" in get_note_codes(result)


def test_summary_gives_the_crossing_without_a_status(client):
    summary = {"n": 5, "mean_x": 3, "mean_y": 66, "sxx": 10, "sxy": 66, "syy": 450}
    result = request_crossings(client, {"summary": summary}, at=100)
    assert result["crossings"] == [request_crossings(client, at=100)["crossings"][0] | {"status": None}]
    assert "no_ranges" in get_note_codes(result)


def test_theil_sen_crossing_ignores_an_outlier(client):
    body = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 8, 65535, 32], "model": "exponential", "method": "theil_sen"}
    [crossing] = request_crossings(client, body, at=100)["crossings"]
    assert (crossing["x"], crossing["interval"]) == (pytest.approx(math.log2(100)), None)


def test_polynomial_is_rejected(client):
    response = client.post("/crossing", json=BODY | {"at": 1, "model": "polynomial", "degree": 2})
    assert "`model`" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_stored_crossing_reads_rows_only_for_theil_sen(authenticated_client):
    dataset = create_dataset(authenticated_client, BODY)
    for method, expected_hit in (("least_squares", True), ("theil_sen", False)):
        response = authenticated_client.get(f"{dataset}/crossing?at=100&method={method}")
        assert response.json() == request_crossings(authenticated_client, at=100, method=method)
        assert is_cache_hit(response) == expected_hit
