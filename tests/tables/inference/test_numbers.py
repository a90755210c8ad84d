import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.helpers import capture_error, get_numbers, get_schemas, get_values, read_column

seeded_settings = settings(derandomize=True, max_examples=60, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "+1.5e3": 1500,
        "1,5E−03": 0.0015,
        ".5": 0.5,
        ",5": 0.5,
        "−2.5": -2.5,
        "$1,200.50": 1200.5,
        "-$5": -5,
        "$-5": -5,
        "($1,200.50)": -1200.5,
        "$ (12.00)": -12,
        "12.50-": -12.5,
        "1.234,5 €": 1234.5,
        "1\u202f234\u00a0567,5": 1234567.5,
        "CHF 1'234.50": 1234.5,
        "₹12,34,567": 1234567,
        "1.234.567": 1234567,
        "0,234": 0.234,
        "1234,567": 1234.567,
        "85 %": 85,
        "-12,5%": -12.5,
        "8 / 10": 8,
        "7,5/10": 7.5,
        "8/1000": 8,
        "\u00a012 ": 12,
        "\u200e-1.5": -1.5,
        "\u202a12\u202c\u200b": 12,
        "$0.1234567890123456789": 0.1234567890123456789,
    }.items(),
)
def test_parse_formatted_number_returns_value(text, number):
    assert get_numbers(read_column(text), "v") == [number]


@pytest.mark.parametrize(
    "text",
    [
        "6O",
        "inf",
        "1e999",
        "TRUE",
        "#DIV/0!",
        "1,2,3",
        "12,34.5",
        "1 2",
        "--5",
        "(5",
        "<5",
        "1/2",
        "5 kg",
        "3,5",
    ],
)
def test_parse_invalid_number_names_row_column_and_text(text):
    table = read_column("1.5", "2.5", text, "4")
    assert (
        f"Row 3, column `v`: expected a number, found `{text}`"
        in capture_error(get_numbers, table, "v").detail
    )
    assert get_schemas(table)[0].type == "number"
    assert get_numbers(table, "w") == [1] * 4


@pytest.mark.parametrize("mark", ["", " ", "NA", "n/a", "NaN", "#N/A", "-", "EX", "Needs Grading", "-- / 0"])
@pytest.mark.parametrize("zero", ["0", "$0"])
def test_parse_missing_mark_returns_null_and_keeps_zero(mark, zero):
    assert get_values(read_column(zero, mark))["v"] == [0, None]


@pytest.mark.parametrize(
    "cells",
    [
        ("1.5", "-2e3"),
        ("1,5", "-2,25"),
        ("2026-03-01", "2026-03-01 09:30:00.5"),
        ("2026-03-01T09:30Z", "2026-03-01T09:30:00+02:00"),
    ],
)
@pytest.mark.parametrize("missing_cell", ["", "NA", " - "])
def test_arrow_cast_uniform_column_matches_pattern_parser(cells, missing_cell):
    """One invalid cell makes the whole column use the pattern parser."""
    repeated = [*cells, missing_cell] * 200
    assert get_values(read_column(*repeated))["v"] == get_values(read_column(*repeated, "bad"))["v"][:-1]


def test_parse_null_mark_in_text_column_keeps_text():
    assert get_values(read_column("EU", "NA", ""))["v"] == ["EU", "NA", None]


@pytest.mark.parametrize(
    "cells", [("$1", "$2", "€3"), ("1/2", "3/4", "7/8"), ("85%", "70%", "0.9"), ("$1", "$2", "3%")]
)
def test_parse_mixed_notations_is_rejected(cells):
    assert capture_error(get_numbers, read_column(*cells), "v").code == "invalid_input"


def test_parse_identifiers_keeps_zeros_and_allows_fit():
    table = read_column("007", "120", "")
    assert get_values(table)["v"] == ["007", "120", None]
    assert get_numbers(table, "v")[:2] == [7, 120]


@pytest.mark.parametrize(
    ("build_table", "number"),
    [
        (lambda: read_column("1,234", "2,5"), 1.234),
        (lambda: read_column("1,234", "2.5"), 1234),
        (lambda: read_column("1,234", "1,234,567"), 1234),
        (lambda: read_column("1,234", other_cell="2,5"), 1.234),
        (lambda: read_column("1,234", other_cell="2.5"), 1234),
        (lambda: read_column("1,234", decimal_mark="comma"), 1.234),
        (lambda: read_column("1,234", decimal_mark="point", other_cell="2,5"), 1234),
        (lambda: read_column("1.234"), 1.234),
        (lambda: read_column("1.234", other_cell="2,5"), 1234),
        (lambda: read_column("1.234", decimal_mark="comma"), 1234),
        (lambda: read_column("1.234", other_cell="2.5", delimiter=";"), 1.234),
        (lambda: read_column("1.234", "2.5", other_cell="2,5"), 1.234),
        (lambda: read_column(*["1,234"] * 5000, "2,5"), 1.234),
    ],
)
def test_parse_ambiguous_number_follows_option_then_column_then_file(build_table, number):
    assert get_numbers(build_table(), "v")[0] == number


@pytest.mark.parametrize(
    ("cell", "delimiter", "point", "comma"), [("1,234", ",", 1234, 1.234), ("1.234", ";", 1.234, 1234)]
)
def test_parse_ambiguous_number_without_evidence_requires_decimal_mark(cell, delimiter, point, comma):
    table = read_column(cell, "7", delimiter=delimiter)
    assert list(capture_error(get_numbers, table, "v").errors) == ["decimal_mark"]
    assert get_numbers(table, "v", decimal_mark="point") == [point, 7]
    assert get_numbers(table, "v", decimal_mark="comma") == [comma, 7]


def test_parse_ambiguous_number_beside_date_requires_decimal_mark():
    assert get_schemas(read_column("1,234", other_cell="1.3.2026"))[0].required_option == "decimal_mark"


@seeded_settings
@given(
    st.lists(st.integers(-(10**14), 10**14), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_parse_random_amount_round_trips(cents, marks):
    cells = [f"{cent / 100:,.2f} €".translate(str.maketrans(",.", marks)) for cent in cents]
    assert get_numbers(read_column(*cells), "v") == [cent / 100 for cent in cents]


def test_parse_unprintable_character_error_shows_code_point():
    assert "`1[U+00AD]2`" in capture_error(get_numbers, read_column("3", "4", "1\u00ad2"), "v").detail


def test_read_column_repeated_section_numbers_stay_distinct():
    cells = ["1.1", "1.10", "1.2"] * 3
    table = read_column(*cells)
    assert get_values(table)["v"] == cells
    assert get_numbers(table, "v") == [1.1, 1.1, 1.2] * 3


@pytest.mark.parametrize("cells", [["1.1", "1.10", "1.2"], ["1.1", "1.10", "1.05"] * 3, ["1.10", "1.2"] * 3])
def test_read_column_measurements_with_trailing_zeros_are_numbers(cells):
    assert get_values(read_column(*cells))["v"] == list(map(float, cells))
