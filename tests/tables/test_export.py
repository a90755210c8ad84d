import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitline.tables.cell_formatting import to_labels
from fitline.tables.conform import conform_to_schema
from fitline.tables.export import iter_csv, validate_exportable
from tests.tables.helpers import (
    build_json_table,
    capture_error,
    get_schemas,
    get_values,
    read_table,
)


def export_csv(*tables):
    return b"".join(iter_csv(tables))


def test_export_several_tables_writes_one_header_and_shortest_numbers():
    tables = (
        build_json_table(x=[0.1, 1e300], y=[-2, None]),
        build_json_table(x=[0.1 + 0.2], y=[1799000000123]),
    )
    assert export_csv(*tables) == b"x,y\r\n0.1,-2\r\n1e+300,\r\n0.30000000000000004,1799000000123\r\n"


def test_export_formula_is_escaped():
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"]
    table = build_json_table(columns={"=name": formulas, "n": [1, 2, 3, 4, 5, 6, "=7"]})
    rows = list(csv.reader(io.StringIO(export_csv(table).decode(), newline="")))
    assert [row[0] for row in rows] == ["'" + text for text in ["=name", *formulas]]
    assert rows[-1][1] == "'=7"


UNSAFE_TEXTS = [
    "Total",
    "Points Possible",
    "# a",
    "'=1",
    "''-",
    "'t",
    "007",
    "1,5",
    "2026-03-01",
    "NA",
    'a"b',
    "a;b",
    "é\nb",
]
cells = st.one_of(
    st.none(), st.sampled_from(UNSAFE_TEXTS), st.text("ab1 ,;'\"=-#:", min_size=1).map(str.strip).filter(bool)
)
numbers = st.one_of(st.none(), st.floats(allow_nan=False, allow_infinity=False), st.integers(0, 2030))
days = st.one_of(st.none(), st.dates().map(str))
names = st.sampled_from(
    [
        "x",
        "2026",
        "Total",
        "a, b",
        "a;b",
        "=c",
        "m",
        "'d",
        "#",
        "a b",
        "NA",
        "e:",
        "{f}",
        "<table>",
        "Mar 2026",
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(names, min_size=3, max_size=3, unique=True),
    st.lists(st.tuples(cells, numbers, days), max_size=6),
    st.permutations(range(3)),
)
def test_export_random_table_appends_unchanged(header, rows, order):
    rows.append(("z", 1.5, "2026-03-01"))
    table = build_json_table(columns={header[index]: [row[index] for row in rows] for index in order})
    assert get_values(conform_to_schema(read_table(export_csv(table)), get_schemas(table))) == get_values(
        table
    )


@pytest.mark.parametrize(
    "file",
    [
        "d,v\n03/04/2026,1\n",
        "id,v\n007,1\n008,6O\n009,2\n",
        "v,w\nNA,\n1,2\n",
        'v,w\n"1,234",1\n',
        "v;w\n1.234;1\n",
    ],
)
def test_export_invalid_or_ambiguous_cells_keeps_schemas_and_values(file):
    table = read_table(file)
    reread = read_table(export_csv(table))
    assert (get_schemas(reread), get_values(reread)) == (get_schemas(table), get_values(table))


TEXTS = [
    "a ",
    " a",
    "a\t",
    "a\xa0",
    "NA",
    "None",
    "12 kg",
    "2024Q1",
    "1 March 2026",
    "***",
    "a\nb",
    "'",
    "",
    "z",
    None,
]


def test_export_text_columns_posts_back_unchanged():
    generator = random.Random(15)
    for _ in range(200):
        count = generator.randint(1, 4)
        columns = {name: generator.choices(TEXTS, k=count) for name in "abc"[: generator.randint(1, 3)]}
        table = build_json_table(columns=columns)
        assert get_values(read_table(export_csv(table))) == columns


def test_export_text_among_numbers_posts_back_unchanged():
    generator = random.Random(16)
    for _ in range(60):
        names = "uvw"[: generator.randint(1, 3)]
        columns = {name: [1, 2.5, *generator.choices(TEXTS, k=2), -3] for name in names}
        assert get_values(read_table(export_csv(build_json_table(columns=columns)))) == columns


@pytest.mark.parametrize(
    ("columns", "expected"), [({"v": ["a", "b\0"]}, "Row 2, column `v`"), ({"v\0": [1]}, "name `v[U+0000]`")]
)
def test_validate_exportable_nul_is_rejected(columns, expected):
    assert expected in capture_error(validate_exportable, build_json_table(columns=columns)).detail


def test_export_large_multiline_cell_posts_back_unchanged():
    columns = {"text": ["line, one\n" * 14_000 + "end", "b"], "v": [1, 2]}
    assert get_values(read_table(export_csv(build_json_table(columns=columns)))) == columns


# Each resembles a cell of a header, a unit row, a rule, a footnote or a total.
LAYOUT_TEXTS = [
    *("u", "v", "w", "kg", "(s)", "Avg", "15s", "___", "Date", "Points", "Student", "Test", "n", "Total"),
    *("Source: a", "Note: a, b", "[1]", "a b c d e f g", "a, b c d e f g", "muted", "z ", 'a"b', "a\nb"),
]


def get_labels(table):
    return {column.schema.name: to_labels(column).to_pylist() for column in table.columns}


def draw_column(generator, row_count):
    numbers = [generator.choice([1, 2, 3, 6, 2.5, None]) for _ in range(row_count)]
    text_share = generator.choice([0, 0.2, 0.4, 1])
    return [generator.choice(LAYOUT_TEXTS) if generator.random() < text_share else cell for cell in numbers]


@pytest.mark.parametrize(("table_count", "row_counts"), [(200, range(1, 15)), (30, range(125, 135))])
def test_export_rows_resembling_layout_post_back_unchanged(table_count, row_counts):
    generator = random.Random(17)
    for _ in range(table_count):
        row_count, names = generator.choice(row_counts), "uvw"[: generator.randint(1, 3)]
        rows = list(zip(*(draw_column(generator, row_count) for _ in names), strict=True))
        for index in generator.sample([0, 1, row_count // 2, row_count + 3], 2):
            text_row = generator.choices([*LAYOUT_TEXTS, *[None] * 10], k=len(names))
            rows.insert(index, generator.choice([names, text_row, text_row]))
        columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
        table = build_json_table(columns=columns)
        body = export_csv(table)
        assert get_labels(conform_to_schema(read_table(body), get_schemas(table))) == get_labels(table), body


def test_export_last_row_equal_to_column_sums_posts_back_unchanged():
    columns = {"name": ["a", "b", "c", None], "v": [1, 2, 3, 6], "w": [2, 3, 4, 9]}
    assert get_values(read_table(export_csv(build_json_table(columns=columns)))) == columns


@pytest.mark.parametrize(
    "file", ['"u","v"\n1,2\n"u","v"\n3,4\n', 'u,v\n1,2\n3,4\n"Source: a, b",\n', 'u,v\n1,2\n3,4\n"Total",6\n']
)
def test_read_quoted_row_of_another_writer_is_skipped(file):
    assert get_values(read_table(file)) == {"u": [1, 3], "v": [2, 4]}


@pytest.mark.parametrize("labels", [{}, {"name": ["a", "b", "c"]}])
def test_export_first_row_of_consecutive_years_posts_back_unchanged(labels):
    columns = labels | {"start": [2019, 3, 4], "end": [2020, 5.5, 7]}
    assert get_values(read_table(export_csv(build_json_table(columns=columns)))) == columns
