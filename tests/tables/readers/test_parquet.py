from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from fitline.tables.cell_formatting import to_labels
from tests.tables.helpers import capture_error, get_numbers, get_values, read_table
from tests.tables.readers.binary_files import build_parquet


def read_frame(index):
    return get_values(read_table(pd.DataFrame({"y": [5, 7, 8]}, index=index).to_parquet()))


def test_read_parquet_column_types_keep_their_meaning():
    zone = timezone(timedelta(hours=2))
    columns = {
        "double": [0.1 + 0.2, float("inf")],
        "single": pa.array([0.1, None], pa.float32()),
        "decimal": [Decimal("1.10"), Decimal("-2.25")],
        "integer": [2**53 - 1, None],
        "date": [date(2026, 3, 1), None],
        "timestamp": pa.array([datetime(2026, 3, 1, 9, tzinfo=zone), None], pa.timestamp("ns", "+02:00")),
        "duration": [timedelta(hours=36), None],
        "group": pa.array(["a", None]).dictionary_encode(),
        "currency": ["$1.50", "NA"],
        "flag": [True, None],
        "list": [[1], None],
        "null": [None, None],
    }
    assert get_values(read_table(build_parquet(columns))) == {
        "double": [0.1 + 0.2, "inf"],
        "single": [0.1, None],
        "decimal": [1.1, -2.25],
        "integer": [2**53 - 1, None],
        "date": ["2026-03-01", None],
        "timestamp": ["2026-03-01T07:00:00Z", None],
        "duration": [1.5, None],
        "group": ["a", None],
        "currency": [1.5, None],
        "flag": ["true", None],
        "list": ["[1]", None],
        "null": [None, None],
    }


def test_read_parquet_file_without_rows_gives_empty_columns():
    file = build_parquet({"x": pa.array([], pa.int8()), "y": pa.array([], pa.string())})
    assert get_values(read_table(file)) == {"x": [], "y": []}


def test_read_parquet_truncated_file_is_malformed():
    file = build_parquet({"x": [1.0] * 99})
    assert capture_error(read_table, file[: len(file) // 3]).code == "malformed_body"


def test_read_parquet_int96_timestamps_outside_nanosecond_range_do_not_wrap():
    timestamps = pa.array([datetime(1600, 1, 2), datetime(9999, 12, 31, 3)], pa.timestamp("us"))
    file = build_parquet({"t": timestamps}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert get_values(read_table(file)) == {"t": ["1600-01-02", "9999-12-31T03:00:00Z"]}


def test_read_parquet_timestamp_that_overflows_microseconds_is_invalid():
    file = build_parquet({"t": pa.array([0, 2**61], pa.timestamp("ms"))})
    assert "Row 2, column `t`: expected a date" in capture_error(get_numbers, read_table(file), "t").detail


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.date_range("2026-03-01", periods=3), {"index": ["2026-03-01", "2026-03-02", "2026-03-03"]}),
        (
            pd.period_range("2025-12", periods=3, freq="M"),
            {"index": ["2025-12-01", "2026-01-01", "2026-02-01"]},
        ),
        (
            pd.period_range("1969Q4", periods=3, freq="Q"),
            {"index": ["1969-10-01", "1970-01-01", "1970-04-01"]},
        ),
        (pd.RangeIndex(2000, 2015, 5, name="year"), {"year": [2000, 2005, 2010]}),
        (pd.Index([1, 4, 9], name="day"), {"day": [1, 4, 9]}),
        (pd.Index([1, 4, 9]), {}),
        (pd.RangeIndex(3), {}),
    ],
)
def test_read_parquet_pandas_index_is_column_unless_unnamed_integers(index, expected):
    assert read_frame(index) == {"y": [5, 7, 8]} | expected


@pytest.mark.parametrize("other", [7, 2**62])
def test_read_parquet_two_to_the_53_is_a_large_integer_beside_any_other(other):
    assert get_values(read_table(build_parquet({"id": [2**53, other]})))["id"][0] == "9007199254740992"


@pytest.mark.parametrize("cell_type", [pa.int64(), pa.uint64(), pa.decimal128(38, 0)], ids=str)
def test_read_parquet_large_integers_keep_their_digits(cell_type):
    ids = [2**62 + 1, 2**62 + 2, 7]
    table = read_table(build_parquet({"id": pa.array(ids, cell_type)}))
    assert to_labels(table.columns[0]).to_pylist() == list(map(str, ids))
    assert get_numbers(table, "id") == list(map(float, ids))
