import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.oracle import assert_fit, fit_line_to_inputs
from tests.support.strategies import point_lists

HOURS = {"x": [1, 2, 3, 4, 5], "y": [52, 61, 64, 75, 78]}


def request_fit(client, **body):
    return assert_success(client.post("/fit", json=body))


@given(point_lists())
def test_fit_statistics_are_nearest_doubles_to_exact_values(client, points):
    assert_fit(request_fit(client, points=points, missing=[]), fit_line_to_inputs(*zip(*points, strict=True)))


@given(point_lists(), st.randoms())
def test_shuffled_rows_give_identical_response(client, points, random):
    shuffled = random.sample(points, len(points))
    first, second = (client.post("/fit", json={"points": p, "missing": []}) for p in (points, shuffled))
    assert (first.status_code, first.text) == (200, second.text)


def test_fit_of_small_example_matches_manual_calculation(client):
    # Sxx = 10 and Sxy = 66 about the mean point (3, 66).
    result = request_fit(client, **HOURS)
    assert (result["slope"], result["intercept"], result["sse"]) == (6.6, 46.2, 14.4)
    assert (result["equation"], result["range_y"]) == ("y = 6.6x + 46.2", [52, 78])
    assert get_note_codes(result) == {"intercept_outside_data"}


@pytest.mark.parametrize(
    "body",
    [
        {"points": [[1, 52], [2, 61], [3, 64], [4, 75], [5, 78]]},
        {"columns": {"id": [9, 7, 8, 1, 2], "h": HOURS["x"], "s": HOURS["y"]}, "x": " H", "y": "s"},
        {"rows": [{"h": x, "s": y} for x, y in zip(*HOURS.values(), strict=True)]},
    ],
)
def test_every_json_form_gives_same_fit(client, body):
    assert_fit(request_fit(client, **body), fit_line_to_inputs(**HOURS))


@pytest.mark.parametrize(
    ("x", "y", "equation"),
    [
        ([0, 1], [0, -1], "y = -x"),
        ([0, 1], [-2, -1], "y = x - 2"),
        ([0, 1], [3, 3], "y = 3"),
        ([0, 1], [0, 0], "y = 0"),
        ([0, 3], [123456, 223456], "y = 33333x + 123456"),
        ([1800000000, 1800000004], [2, 7], "y = 1.25x - 2249999998"),
    ],
)
def test_equation_omits_trivial_terms_and_keeps_cancelling_digits(client, x, y, equation):
    assert request_fit(client, x=x, y=y)["equation"] == equation


@pytest.mark.parametrize(
    ("x", "y", "note", "expected"),
    [
        ([0, 1], [5, 7], "no_error_df", {"r": 1, "residual_sd": None, "p_value": None}),
        ([0, 1, 3], [0.1] * 3, "constant_y", {"slope": 0, "r": None, "p_value": None, "x_on_y": None}),
        ([0, 1, 2], [0.1, 0.2, 0.3], "perfect_fit", {"slope": 0.1, "residual_sd": 0, "p_value": 0}),
        ([0, 1, 2, 3], [k * 0.1 for k in range(4)], "near_perfect_fit", {"r": 1}),
        ([0, 1e170, 2e170], [0, 1e170, 2.01e170], "out_of_range", {"sxx": None, "syy": None}),
        ([0, 1e-170, 2e-170], [0, 1e-170, 2.01e-170], "out_of_range", {"sxx": None}),
        ([0, 1, 2], [1, 3, 2], "not_significant", {"r": 0.5}),
        ([0, 1, 2, None, 3], [0, 10, 21, 5, None], "rows_dropped", {"n": 3, "dropped_rows": 2}),
    ],
)
def test_degenerate_data_gives_nulls_and_one_note(client, x, y, note, expected):
    result = request_fit(client, x=x, y=y)
    assert get_note_codes(result) == {note}
    assert_fit(result, expected)


@pytest.mark.parametrize(
    ("body", "code", "phrase"),
    [
        ({"x": [0.1] * 3, "y": [1, 2, 4]}, "constant_x", "`x` is constant"),
        ({"x": [1, None], "y": [2, 3]}, "too_few_points", "1 usable point,"),
        ({"x": [], "y": []}, "too_few_points", "0 usable points"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "length_mismatch", "2"),
        ({"x": [1, 2, 3], "y": [1, "two", 3]}, "invalid_input", "Row 2, column `y`"),
        (HOURS | {"exclude_rows": [6]}, "invalid_input", "no row 6"),
        (HOURS | {"x_origin": "2026-01-01"}, "invalid_input", "applies to dates"),
    ],
)
def test_unfittable_data_is_rejected_with_cause(client, body, code, phrase):
    assert phrase in assert_problem(client.post("/fit", json=body), code)


def test_last_applies_before_exclude_rows_and_excluded_cells_are_not_parsed(client):
    result = request_fit(client, x=[9, 1, 2, 3, 4], y=[0, 2, "typo", 5, 9], last=4, exclude_rows=[3])
    assert_fit(result, fit_line_to_inputs([1, 3, 4], [2, 5, 9]))


def test_date_x_counts_exact_days_from_earliest_date(client):
    hours = ["2026-03-01T08:00:00Z", "2026-03-01T00:00:00Z", "2026-03-01T01:00:00Z"]
    result = request_fit(client, x=hours, y=[9, 1, 2])
    assert (result["slope"], result["intercept"], result["x_origin"]) == (24, 1, "2026-03-01")
    assert result["range_x"] == [0, 1 / 3]
    assert "perfect_fit" in get_note_codes(result)
    assert request_fit(client, x=hours, y=[9, 1, 2], x_origin="2026-03-02")["intercept"] == 25


def test_p_value_of_three_points_follows_cauchy_distribution(client):
    result = request_fit(client, x=[0, 1, 2], y=[0, 1, 5])
    t = result["slope"] / result["slope_std_error"]
    assert result["p_value"] == pytest.approx(1 - 2 * math.atan(t) / math.pi, rel=1e-13)
