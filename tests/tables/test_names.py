import pytest

from fitline.tables.names import find_column, select_xy_columns
from fitline.tables.table import ColumnSchema
from tests.tables.helpers import build_json_table, capture_error, get_schemas


def build_number_schemas(*names):
    return [ColumnSchema(name, "number") for name in names]


GRADEBOOK = build_number_schemas(
    "Midterm (90102)", "Homework 1 [20] |7", "Homework 10 (5)", "Quiz: Lab (Real)", "Quiz: Lab (%)", "a", "A"
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (" midterm", "Midterm (90102)"),
        ("Homework 1", "Homework 1 [20] |7"),
        ("lab (real)", "Quiz: Lab (Real)"),
        ("A", "A"),
    ],
)
def test_find_column_unique_match_returns_it(name, expected):
    assert find_column(GRADEBOOK, name, "x").name == expected


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Lab", "ambiguous_columns"),
        ("a ", "ambiguous_columns"),
        ("Mid", "unknown_column"),
        ("", "unknown_column"),
    ],
)
def test_find_column_ambiguous_or_unknown_name_raises(name, code):
    error = capture_error(find_column, GRADEBOOK, name, "group_by")
    assert (error.code, list(error.errors)) == (code, ["group_by"])


DAY, NAME, BLANK = (
    ColumnSchema("day", "date"),
    ColumnSchema("name", "text"),
    ColumnSchema("blank", "number", is_empty=True),
)


@pytest.mark.parametrize(
    ("columns", "x", "y", "expected"),
    [
        (build_number_schemas("Y", "id", "X"), None, None, ["X", "Y"]),
        ([NAME, DAY, BLANK, *build_number_schemas("b", "a")], None, None, ["b", "a"]),
        (build_number_schemas("a", "w", "b"), None, None, ["a", "b"]),
        (build_number_schemas("a", "b"), "b", None, ["b", "a"]),
        (build_number_schemas("x", "y"), "y", None, ["y", "x"]),
        ([*build_number_schemas("a"), DAY], None, None, ["day", "a"]),
        ([*build_number_schemas("a"), DAY], None, "a", ["day", "a"]),
        (get_schemas(build_json_table(columns={"t": [], "v": []})), None, None, ["t", "v"]),
    ],
)
def test_choose_columns_without_names_returns_only_candidates(columns, x, y, expected):
    assert [schema.name for schema in select_xy_columns(columns, x, y, reserved=["w"])] == expected


@pytest.mark.parametrize(
    "columns",
    [
        build_number_schemas("a", "b", "c"),
        [NAME, *build_number_schemas("a")],
        [DAY, ColumnSchema("a", "date")],
    ],
)
def test_choose_columns_ambiguous_candidates_lists_them(columns):
    error = capture_error(select_xy_columns, columns, None, None)
    assert error.code == "ambiguous_columns"
    assert "`a`" in error.detail
