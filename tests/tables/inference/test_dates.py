import math
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitline.tables.inference.dates import format_timestamp, parse_timestamp
from fitline.tables.table import Conventions
from tests.tables.helpers import capture_error, get_numbers, get_schemas, get_values, read_column

seeded_settings = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def to_microseconds(timestamp):
    return (timestamp.replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "2026-03-01": "2026-03-01",
        "2026/3/1": "2026-03-01",
        "2026年3月1日": "2026-03-01",
        "2026-03": "2026-03-01",
        "03/2026": "2026-03-01",
        "March 2026": "2026-03-01",
        "01.03.2026": "2026-03-01",
        "1. März 2026": "2026-03-01",
        "1-Mar-26": "2026-03-01",
        "01MAR2026": "2026-03-01",
        "Sunday, March 1st, 2026": "2026-03-01",
        "25/12/99": "1999-12-25",
        "12/25/2026 12:05 AM": "2026-12-25T00:05:00Z",
        "Mar 1, 2026 12:05:07 p.m.": "2026-03-01T12:05:07Z",
        "2026-03-01T09:30:00.25+05:30": "2026-03-01T04:00:00.250000Z",
        "2026-03-01 09:30:00.123456789 UTC": "2026-03-01T09:30:00.123456Z",
        "2026-03-01 09:30:00 -0800": "2026-03-01T17:30:00Z",
        "2026/03/01 9:00:12 PM GMT-5": "2026-03-02T02:00:12Z",
        "Sun, 01 Mar 2026 09:30:00 GMT": "2026-03-01T09:30:00Z",
        "Sun Mar  1 09:30:00 EST 2026": "2026-03-01T14:30:00Z",
        "20260301T093000Z": "2026-03-01T09:30:00Z",
        "2024-02-29T24:00": "2024-03-01",
        "9:30": "1970-01-01T09:30:00Z",
    }.items(),
)
def test_parse_formatted_date_returns_timestamp(text, expected):
    assert get_values(read_column(text))["v"] == [expected]
    assert parse_timestamp(text, Conventions(), "at") == to_microseconds(datetime.fromisoformat(expected))


@pytest.mark.parametrize(
    "text", ["2026-02-29", "2026-13-01", "2026-03-01 25:00", "2026-03-01 9:00 IST", "17", "soon"]
)
def test_parse_invalid_date_is_rejected(text):
    assert (
        "Row 2, column `v`: expected a date"
        in capture_error(get_numbers, read_column("2026-01-01", text, "2026-01-02"), "v").detail
    )
    assert list(capture_error(parse_timestamp, text, Conventions(), "at").errors) == ["at"]


@pytest.mark.parametrize(
    ("build_table", "expected"),
    [
        (lambda: read_column("03/04/2026", "25/04/2026"), "2026-04-03"),
        (lambda: read_column("03/04/2026", "04/25/2026"), "2026-03-04"),
        (lambda: read_column("03/04/2026", other_cell="04/25/2026"), "2026-03-04"),
        (lambda: read_column("03/04/2026", date_order="dmy"), "2026-04-03"),
        (lambda: read_column("03.04.2026", date_order="mdy"), "2026-03-04"),
        (lambda: read_column("04/04/2026"), "2026-04-04"),
    ],
)
def test_parse_ambiguous_date_follows_option_then_column_then_file(build_table, expected):
    assert get_values(build_table())["v"][0] == expected


def test_parse_ambiguous_date_without_evidence_requires_date_order():
    table = read_column("03/04/2026", "", other_cell="2026-01-01")
    assert list(capture_error(get_numbers, table, "v").errors) == ["date_order"]
    day, missing_cell = get_numbers(table, "v", date_order="mdy")
    assert day == to_microseconds(datetime(2026, 3, 4))
    assert math.isnan(missing_cell)
    assert "date_order" in capture_error(parse_timestamp, "03/04/2026", Conventions(), "at").detail


def test_parse_possible_leading_short_year_requires_date_order():
    assert get_schemas(read_column("26-03-04", "26-03-05", "26-03-19"))[0].required_option == "date_order"
    assert get_values(read_column("31/12/24", "31/12/25"))["v"] == ["2024-12-31", "2025-12-31"]


def test_parse_mixed_date_orders_is_rejected():
    assert (
        "Row 3"
        in capture_error(get_numbers, read_column("25/04/2026", "26/04/2026", "04/27/2026"), "v").detail
    )


@seeded_settings
@given(
    st.lists(st.datetimes(datetime(1700, 1, 1), datetime(2250, 1, 1)), min_size=1, max_size=8),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f", "%m/%d/%Y %I:%M:%S.%f %p", "%a %d %B %Y, %H:%M:%S,%f"]),
)
def test_parse_random_timestamp_round_trips_and_formats_as_iso(timestamps, date_format):
    table = read_column(*(timestamp.strftime(date_format) for timestamp in timestamps), date_order="mdy")
    assert get_numbers(table, "v") == [to_microseconds(timestamp) for timestamp in timestamps]
    assert get_values(table)["v"] == [
        format_timestamp(to_microseconds(timestamp)) for timestamp in timestamps
    ]
    assert [
        datetime.fromisoformat(text).replace(tzinfo=None) for text in get_values(table)["v"]
    ] == timestamps
