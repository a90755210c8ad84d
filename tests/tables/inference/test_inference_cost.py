"""The work of matching names and inferring types is bounded."""

from itertools import islice, product

from fitline.tables import names
from fitline.tables.conform import conform_to_schema
from fitline.tables.inference import cell_patterns
from tests.tables.helpers import build_json_table, capture_error, get_schemas, get_values, read_table


def test_append_normalizes_each_name_a_constant_number_of_times(monkeypatch):
    stored = build_json_table(columns={f"Q{index} (points)": [1] for index in range(200)})
    new = build_json_table(columns={f"q{index}": [index] for index in range(200)})
    calls, normalize = [], names.normalize_name
    monkeypatch.setattr(names, "normalize_name", lambda name: calls.append(name) or normalize(name))
    assert get_values(conform_to_schema(new, get_schemas(stored)))["Q199 (points)"] == [199]
    assert len(calls) <= 3 * 200


def build_irregular_csv(row_count):
    """A column of prices in which every third cell has its own pattern."""
    words = map("".join, islice(product("abcd", repeat=6), row_count))
    return "x,y\n" + "".join(f"1,$5\n2,$6\n3,{word}\n" for word in words)


def test_read_file_past_column_pattern_limit_keeps_invalid_cells(monkeypatch):
    body = build_irregular_csv(200)
    expected = get_values(read_table(body))
    monkeypatch.setattr(cell_patterns, "_MAX_COLUMN_PATTERNS", 10)
    monkeypatch.setattr(cell_patterns, "_MAX_TABLE_PATTERNS", 50)
    assert get_values(read_table(body)) == expected


def test_read_file_past_table_pattern_limit_is_too_costly(monkeypatch):
    monkeypatch.setattr(cell_patterns, "_MAX_TABLE_PATTERNS", 50)
    assert capture_error(read_table, build_irregular_csv(200)).code == "too_costly"


def test_read_json_columns_share_one_pattern_limit(monkeypatch):
    monkeypatch.setattr(cell_patterns, "_MAX_TABLE_PATTERNS", 50)
    cells = ["2026-03-" + "".join(letters) for letters in product("abc", repeat=3)]
    assert get_values(build_json_table(columns={"a": cells})) == {"a": cells}
    assert capture_error(build_json_table, columns={"a": cells, "b": cells}).code == "too_costly"
