"""Which rows a filter selects. SQLite is the oracle for three-valued logic."""

import random
import sqlite3
from contextlib import closing

import pytest

from fitline.errors import FitlineError
from fitline.formula.filter_matching import FilterMatcher
from fitline.formula.filter_parser import parse_filter
from fitline.limits import Limits
from fitline.numerics.budget import Budget, BudgetExceededError
from fitline.tables.readers.json_forms import build_table_from_json
from fitline.tables.table import Conventions

COLUMNS = {
    "score": [1, 2.5, None, -0.0],
    "Cut (grade)": ["Ideal", "it's", None, "ideal"],
    "day": ["2026-03-01", "2026-03-02T12:00:00Z", "2026-03-03", None],
    "passed": [True, False, None, True],
    "id": [2**60, 2**60 + 1, -(2**60) - 1, 7],
}


def select_rows(text, columns=COLUMNS, missing=(), seconds=5):
    table, _ = build_table_from_json({"columns": columns}, Limits())
    schemas = [column.schema for column in table.columns]
    matcher = FilterMatcher(parse_filter(text), schemas, Conventions(missing=missing), Budget(seconds))
    return table.rows[matcher.match_rows(table)].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('cut == "Ideal"', [1]),
        ("cut = 'it''s'", [2]),
        ("not score > 1", [1, 4]),
        ("score not in (0, 1)", [2]),
        ("1 < SCORE", [2]),
        ("score = '2.50'", [2]),
        ('day > "2026-03-02" and day < "March 3, 2026"', [2]),
        ('day in ("2026-03-02T13:00:00+01:00")', [2]),
        ("passed = TRUE", [1, 4]),
        ("passed != true", [2]),
        (f"id = {2**60 + 1}", [2]),
        (f"id in (7, {2**60})", [1, 4]),
        (f"id > {2**60}.5", [2]),
        (f"id < {-(2**60)}", [3]),
    ],
)
def test_match_rows_selects_by_column_type(text, expected):
    assert select_rows(text) == expected


def test_match_rows_treats_missing_mark_as_null():
    assert select_rows("score is null or score < 1", missing=("2.5", "0")) == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scor = 1", "Did you mean `score`?"),
        ("score = 'high'", "position 9: `score` holds numbers, and `high` is not a finite number"),
        ("score < 1e999", "not a finite number"),
        ("cut = 1", 'position 7: `Cut (grade)` holds text. Quote the value: `"1"`'),
        ("day > 5", "position 7: `day` holds dates"),
        ("day > 'soon'", "position 7: expected a date"),
        ("day > score", "`day` holds dates, and `score` holds numbers"),
    ],
)
def test_match_rows_rejects_value_of_wrong_type(text, message):
    with pytest.raises(FitlineError) as caught:
        select_rows(text)
    assert message in caught.value.detail


def test_match_rows_charges_budget():
    with pytest.raises(BudgetExceededError):
        select_rows("score = 1", seconds=1e-9)


def generate_filter(rng, depth):
    if depth and rng.random() < 0.75:
        left, right = generate_filter(rng, depth - 1), generate_filter(rng, depth - 1)
        return rng.choice(
            [f"{left} and {right}", f"{left} or {right}", f"not {left}", f"not ({left})", f"({left})"]
        )
    names, values = rng.choice([("ab", ["-1", "0", "0.5", "2"]), ("st", ["'p'", "'Q'", "'é'", "'pq'"])])
    operator, negation = rng.choice(["=", "!=", "<", "<=", ">", ">="]), rng.choice(["", "not "])
    name = rng.choice(names)
    return rng.choice(
        [
            f"{name} {operator} {rng.choice([*values, *names])}",
            f"{rng.choice(values)} {operator} {name}",
            f"{name} {negation}in ({', '.join(rng.sample(values, 2))})",
            f"{name} is {negation}null",
        ]
    )


def test_match_rows_random_filters_agree_with_sqlite():
    rng = random.Random(1)
    columns = {name: rng.choices([-1, 0, 0.5, 2, None], k=40) for name in "ab"}
    columns |= {name: rng.choices(["p", "Q", "é", "pq", None], k=40) for name in "st"}
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table data (a, b, s, t)")
        connection.executemany("insert into data values (?, ?, ?, ?)", zip(*columns.values(), strict=True))
        for _ in range(300):
            text = generate_filter(rng, 4)
            expected = [row for (row,) in connection.execute(f"select rowid from data where {text}")]
            assert select_rows(text, columns) == expected, text
