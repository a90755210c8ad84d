from random import Random

import pytest

from fitline.tables.readers.field_index import extract_columns
from tests.tables.helpers import capture_error, get_values, read_table

WIDTH, ROW_COUNT = 40, 1600


def generate_lines():
    rows = ([f"{row}.{column % 10}" for column in range(WIDTH)] for row in range(ROW_COUNT))
    return [",".join(f"c{column}" for column in range(WIDTH)), *map(",".join, rows)]


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize("has_last_break", [True, False])
def test_extract_columns_random_fields_matches_split(monkeypatch, line_break, has_last_break):
    monkeypatch.setattr("fitline.tables.readers.field_index._BLOCK_BYTES", 100_000)
    random = Random(1)
    rows = [["é" * random.choice([0, 1, 2, 70]) for _ in range(9)] for _ in range(4000)]
    text = "skipped\n" + line_break.join(map(";".join, rows)) + line_break * has_last_break
    columns = extract_columns(text.encode(), 8, ";", 9, [0, 3, 4, 8])
    assert [c.to_pylist() for c in columns] == [
        [row[index] or None for row in rows] for index in (0, 3, 4, 8)
    ]


@pytest.mark.parametrize("text", [b"a,b,c\nd\n", b'a,"b"\n', b"a,b\rc\n", b"a,b\n\nc,d\n"])
def test_extract_columns_irregular_text_returns_none(text):
    assert extract_columns(text, 0, ",", 2, [0]) is None


@pytest.mark.parametrize(
    "extra_line",
    [None, "", "Total" + ",1280000" * 39, "," * 39 + "7", '"5"' + ",1" * 39, "5,6", "Source: our lab"],
)
def test_read_file_wide_file_with_requested_columns_matches_full_read(extra_line):
    text = "\n".join(generate_lines() + ([] if extra_line is None else [extra_line, ""]))
    expected = get_values(read_table(text))
    assert get_values(read_table(text, required_columns=("c7", "c39"))) == {
        name: expected[name] for name in ("c7", "c39")
    }


def test_read_file_wide_file_with_late_extra_cell_is_rejected():
    lines = generate_lines()
    lines[1000] += ",9"
    assert "Row 1000" in capture_error(read_table, "\n".join(lines), required_columns=("c7", "c8")).detail
