"""Cells as published files write them. Each case is analysed inline and as a stored dataset."""

import random

import pytest

from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.datasets import build_body_arguments, create_dataset, fetch_rows

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

ID = 1234567890123456781


@pytest.fixture(params=["inline", "stored"])
def run_analysis(request, authenticated_client):
    def send_request(body, analysis="fit", **options):
        if request.param == "inline":
            return authenticated_client.post(f"/{analysis}", params=options, **build_body_arguments(body))
        return authenticated_client.get(
            f"{create_dataset(authenticated_client, body)}/{analysis}", params=options
        )

    return send_request


def build_csv(header, *columns, delimiter=","):
    return "\n".join([header, *(delimiter.join(map(str, row)) for row in zip(*columns, strict=True))]) + "\n"


def get_labels(response):
    return [group["group"] for group in assert_success(response)["groups"]]


def test_fit_times_and_quarters_counts_days(run_analysis):
    cases = [
        ("Time (mm:ss)", ["0:00", "0:30", "61:00"], [0, 30, 3660], 86400),
        ("t_min:sec", ["12:00", "12:30", "13:00"], [0, 30, 60], 86400),
        ("t", ["1:00.5", "1:01.5", "2:00.5"], [0, 1, 60], 86400),
        ("t (hh:mm)", ["0:00", "0:30", "25:00"], [0, 30, 1500], 1440),
        ("t", ["9:30", "9:45", "11:00"], [0, 15, 90], 1440),
        ("t", ["8:00:00", "24:00:00", "132:00:00"], [0, 16, 124], 24),
        ("t", ["2024Q1", "2024-Q2", "2025 q1"], [0, 91, 366], 1),
        ("t", ["Q3 2023", "Q4-2023", "1Q2024"], [0, 92, 184], 1),
    ]
    for name, times, elapsed, slope in cases:
        fit = assert_success(run_analysis(build_csv(f"{name},v", times, elapsed)))
        assert (fit["slope"], fit["intercept"]) == (slope, 0), times


def test_fit_ambiguous_elapsed_times_requires_time_format(run_analysis):
    for times in (["0:00", "0:30", "1:00"], ["24:30", "25:00", "25:30"]):
        body = build_csv("t,v", times, [0, 30, 60])
        assert "`time_format`" in assert_problem(run_analysis(body), "invalid_input")
        assert assert_success(run_analysis(body, time_format="mm:ss"))["slope"] == 86400
        assert assert_success(run_analysis(body, time_format="h:mm"))["slope"] == 1440


def test_prediction_time_follows_the_column_time_format(run_analysis):
    body = build_csv("t (mm:ss),v", ["0:00", "0:30", "1:00"], [0, 30, 60])
    assert assert_success(run_analysis(body, "predictions", at="2:30"))["predictions"][0]["predicted"] == 150


def test_fit_clock_times_past_midnight_is_rejected(run_analysis):
    for times in (["22:00", "23:00", "00:00"], ["1:00 AM", "12:00 AM", "11:00 PM"]):
        body = build_csv("t,v", times, [1, 2, 4])
        assert "midnight" in assert_problem(run_analysis(body), "invalid_input")
        assert assert_success(run_analysis(body, time_format="time_of_day"))["n"] == 3


def test_fit_twelve_hour_times_past_noon_is_rejected(run_analysis):
    body = build_csv("t,v", ["11:00", "12:00", "1:00", "2:00"], [1, 2, 3, 4])
    assert "12-hour clock" in assert_problem(run_analysis(body), "invalid_input")
    assert assert_success(run_analysis(body, time_format="time_of_day"))["n"] == 4


def test_fit_clock_times_within_one_day_uses_all_rows(run_analysis):
    for times in (["6:00", "7:00", "21:00", "22:00"], ["21:00", "6:00", "22:00", "15:00"]):
        assert assert_success(run_analysis(build_csv("t,v", times, [1, 2, 4, 3])))["n"] == 4


def test_fit_invalid_timestamp_names_row(run_analysis):
    for cell in ("9:30", "2026Q5"):
        body = build_csv("t,v", ["2026-01-01", "2026-01-02", cell], [1, 2, 3])
        assert "Row 3, column `t`: expected a date" in assert_problem(run_analysis(body), "invalid_input")


def test_create_dataset_common_unit_becomes_column_unit(authenticated_client):
    cases = {
        "°C": (["12.5 °C", "-3°C", "NA"], [12.5, -3, None]),
        "kg/m3": (["1,5 kg/m3", "2 kg/m3", ""], [1.5, 2, None]),
        "ms": (["15ms", "7ms", "120 ms"], [15, 7, 120]),
        None: (["1A", "2A", "3A"], ["1A", "2A", "3A"]),
    }
    for unit, (cells, expected) in cases.items():
        dataset = create_dataset(authenticated_client, build_csv("x;v", [1, 2, 3], cells, delimiter=";"))
        assert assert_success(authenticated_client.get(dataset))["columns"][1]["unit"] == unit
        assert [row["v"] for row in fetch_rows(authenticated_client, dataset).values()] == expected


def test_fit_mixed_units_is_rejected(run_analysis):
    for cells in (["1 kg", "2 kg", "500 g"], ["1 kg", "2 kg", "500"], ["1", "2", "30 s"]):
        detail = assert_problem(run_analysis(build_csv("x,y", [1, 2, 3], cells)), "invalid_input")
        assert "every cell has the same one" in detail


def test_fit_eurostat_and_gistemp_marks_drops_missing_rows(run_analysis):
    eurostat = ["2 ", "4 bp", ": ", "8 e", ": c"]
    for cells in (eurostat, ["2", "4", "***", "8", "*****"]):
        fit = assert_success(run_analysis(build_csv("x\ty", [1, 2, 3, 4, 5], cells, delimiter="\t")))
        assert (fit["slope"], fit["n"], fit["dropped_rows"]) == (2, 3, 2)


def test_fit_undeclared_sentinel_requires_missing(run_analysis):
    for code in (-999, -99.99, -9999.0):
        y = [302, 304, code, 308]
        for body in (build_csv("x,y", [1, 2, 3, 4], y), {"x": [1, 2, 3, 4], "y": y}):
            assert f"`missing={code:g}`" in assert_problem(run_analysis(body), "invalid_input")
            assert assert_success(run_analysis(body, missing=f"{code:g}"))["slope"] == 2
            assert assert_success(run_analysis(body, missing=""))["n"] == 4


def test_fit_sentinel_in_dropped_row_is_ignored(run_analysis):
    assert assert_success(run_analysis(build_csv("x,y", [1, 2, 3, -9999], [2, 4, 6, "NA"])))["slope"] == 2


def test_fit_sentinel_value_within_data_range_uses_all_rows(run_analysis):
    generator = random.Random(1)
    noise = [round(generator.gauss(0, 25)) for _ in range(200)]
    for y in ([-99, 0, 99], [-99, -90, -89], [-999, -1200, 3], [999, 1, 2], [-99, *noise]):
        assert assert_success(run_analysis({"x": list(range(len(y))), "y": y}))["n"] == len(y)


def test_fit_listed_mark_in_most_cells_is_missing(run_analysis):
    body = build_csv("x,y", range(7), [0, 2, 4, "ND", "ND", "ND", "ND"])
    assert assert_success(run_analysis(body, x="x", y="y", missing="ND"))["slope"] == 2


def test_groups_na_also_in_numeric_column_is_missing(run_analysis):
    body = build_csv("x,y,g", range(6), [1, 2, 4, 5, 6, "NA"], ["a", "a", "NA", "b", "b", "b"])
    assert get_labels(run_analysis(body, "groups", group_by="g")) == ["a", "b"]
    assert get_labels(run_analysis(body, "groups", x="x", y="y", group_by="g")) == ["a", "b"]


def test_groups_na_only_in_text_column_requires_missing(run_analysis):
    body = build_csv("x,y,g", range(5), [1, 2, 4, 5, 6], ["EU", "EU", "NA", "NA", "SA"])
    assert assert_success(run_analysis(body))["n"] == 5
    assert "`missing=NA`" in assert_problem(run_analysis(body, "groups", group_by="g"), "invalid_input")
    assert get_labels(run_analysis(body, "groups", group_by="g", missing="NA")) == ["EU", "SA"]
    assert get_labels(run_analysis(body, "groups", group_by="g", missing="")) == ["EU", "NA", "SA"]


def test_groups_large_integers_remain_distinct(run_analysis):
    ids = [ID, ID, ID + 1, ID + 1, -(2**53) - 1, 7]
    columns = {"g": ids, "x": [1, 2, 3, 4, 5, 6], "y": [1, 2, 4, 5, 6, 9]}
    for body in (build_csv("g,x,y", *columns.values()), {"columns": columns}):
        labels = get_labels(run_analysis(body, "groups", group_by="g"))
        assert labels == [7, "-9007199254740993", str(ID), str(ID + 1)]


def test_fit_large_integers_uses_nearest_doubles(run_analysis):
    assert (
        assert_success(run_analysis(build_csv("x,y", [10**18, 2 * 10**18, 3 * 10**18], [1, 2, 3])))["slope"]
        == 1e-18
    )


def test_stored_fit_omits_file_read_note(authenticated_client):
    dataset = create_dataset(authenticated_client, "x;y\n1;1,5\n2;2,5\n3;4\n")
    assert "file_read" in get_note_codes(assert_success(authenticated_client.get(dataset)))
    assert "file_read" not in get_note_codes(assert_success(authenticated_client.get(f"{dataset}/fit")))
