import pytest

from fitline.errors import FitlineError
from fitline.formula.parser import MAX_NESTING, parse_formula
from fitline.formula.tokens import MAX_FORMULA_LENGTH, restore_plus_signs


@pytest.mark.parametrize(
    ("formula", "position", "expected_message"),
    [
        ("y", 2, "expected `~`, found the end"),
        ("~ a", 1, "expected a column name"),
        ("y ~", 4, "expected a column name, found the end"),
        ("y ~ a +", 8, "found the end"),
        ("y ~ a b", 7, "backticks"),
        ("y ~ (a + b", 11, "or `)`, found the end"),
        ("y ~ a + b)", 10, "or the end, found `)`"),
        ("y ~ a ~ b", 7, "found `~`"),
        ("y ~ a + a^2", 10, "Write `I(a^2)`"),
        ("y ~ (a)**3", 8, "Write `I(a^3)`"),
        ("y ~ log(a)^2", 11, "Write `I(log(a)^2)`"),
        ("y ~ poly(a, 2)", 5, "Write `a + I(a^2)`"),
        ("y ~ a / b", 7, "`a:I(1/b)` for a ratio"),
        ("y ~ I(a * b)", 9, "Write a product as `a:b`"),
        ("y ~ log(a + 1)", 11, "`log` takes one column"),
        ("y ~ log(sqrt(a))", 9, "cannot be nested"),
        ("y ~ I(a^0.5)", 9, "write `sqrt(a)`"),
        ("y ~ I(a^11)", 9, "an integer from 1 to 10"),
        ("y ~ I(1/log(a))", 7, "only a column can have a reciprocal"),
        ("y ~ 2 * a", 5, "a term, `0` or `1`"),
        ("y ~ a:1", 5, "joins terms, not numbers"),
        ("y ~ `a", 5, "no closing backtick"),
        ("y ~ 'a'", 5, "with backticks"),
        ("y ~ factor(a, levels = 3)", 15, "expected `ref`"),
        ("factor(y) ~ a", 1, "must be numeric"),
        ("y ~ __import__('os')", 5, "`__import__()` is not supported"),
        ("y ~ " + "(" * 4_000, 5 + MAX_NESTING, f"more than {MAX_NESTING} deep"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_parse_formula_reports_syntax_error_with_position(formula, position, expected_message):
    with pytest.raises(FitlineError) as caught:
        parse_formula(formula)
    assert caught.value.detail.startswith(f"`formula`, position {position}: ")
    assert expected_message in caught.value.detail


def test_parse_formula_rejects_text_over_length_limit():
    with pytest.raises(FitlineError, match="the limit is 10,000"):
        parse_formula("y ~ " + "a" * MAX_FORMULA_LENGTH)


@pytest.mark.parametrize(
    "formula",
    [
        "y~a+b",
        "y ~ a + log(b) + I(b^2)",
        "y~0+a+(b+c)^2+d",
        "y~.+a:b-c",
        "y~`Homework 1`+`Homework 2`",
        'y~factor(g, ref = "a b")+h',
        "y ~ log (a) - 1",
    ],
)
def test_restore_plus_signs_recovers_formula_from_query_string(formula):
    assert parse_formula(restore_plus_signs(formula.replace("+", " "))) == parse_formula(formula)
