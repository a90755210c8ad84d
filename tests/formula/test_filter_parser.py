"""The syntax of `where`. `test_filter_matching` covers what a parsed filter means."""

import pytest

from fitline.errors import FitlineError
from fitline.formula.filter_parser import MAX_FILTER_DEPTH, MAX_FILTER_LENGTH, MAX_PREDICATES, parse_filter


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("", 1, "expected a column or a value, found the end"),
        ("a", 2, "expected a comparison operator"),
        ("a = 1 b = 2", 7, "expected `and`, `or` or the end, found `b`"),
        ("(a = 1", 7, "`)`"),
        ("a = 1 && b = 2", 7, "Write `and`"),
        ("a %in% (1)", 3, "Write `in (1, 2)`"),
        ("a = null", 5, "Write `is null`"),
        ("a is 1", 6, "expected `null`"),
        ("a in ()", 7, "expected a number or a quoted value"),
        ("a in (Ideal)", 7, "quotation marks"),
        ('a = "open', 5, "not closed"),
        ("day > 2026-03-01", 7, '`"2026-03-01"`'),
        ("a * 2 > 1", 3, "no arithmetic"),
        ('"my score" > 1', 1, "backticks"),
        ("__import__('os')", 11, "found `(`"),
        ("(" * 100, MAX_FILTER_DEPTH + 2, "nested more than"),
        ("not " * 100, 4 * MAX_FILTER_DEPTH + 5, "nested more than"),
        ("a=1 or " * 300, 7 * MAX_PREDICATES + 1, "more than 200 comparisons"),
        pytest.param(" " * 10_001, MAX_FILTER_LENGTH + 1, "the limit is 10,000", id="too long"),
    ],
)
def test_parse_filter_invalid_text_reports_position_and_cause(text, position, message):
    with pytest.raises(FitlineError) as caught:
        parse_filter(text)
    assert f"At position {position}:" in caught.value.detail
    assert message in caught.value.detail


def test_parse_filter_lists_each_column_name_once():
    row_filter = parse_filter("`a ``b` > Sepal.Width OR NOT (größe is null and 2020q1 in (1)) or größe < 2")
    assert row_filter.column_names == ("a `b", "Sepal.Width", "größe", "2020q1")
