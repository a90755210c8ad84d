"""Fuzzes the parsing and matching of `where`."""

from fitline.errors import FitlineError
from fitline.formula.filter_matching import FilterMatcher
from fitline.formula.filter_parser import parse_filter
from fitline.limits import Limits
from fitline.numerics.budget import Budget
from fitline.tables.readers.json_forms import build_table_from_json
from fitline.tables.table import Conventions
from tests.fuzz.fuzzer import run_fuzzer

COLUMNS = {
    "a": [1, -0.0, None, 2.5],
    "id": [2**60, 2**60 + 1, -(2**70), None],
    "s t": ["p", None, "é", "007"],
    "d": ["2026-03-01", None, "2026-03-02T12:00:00Z", "1900-01-01"],
    "b": [True, False, None, True],
    "e": [None] * 4,
    "m": [1, 2, 3, "none yet"],
}
TABLE, _ = build_table_from_json({"columns": COLUMNS}, Limits())
# Random bytes rarely form a valid filter, so most inputs are mapped to these tokens.
TOKENS = [
    *"aidbem()(),'\"`01-.", " id ", " `s t` ", " = ", " != ", " < ", " >= ", " in (", " is null",
    " is not null", " not ", " and ", " or ", " true ", "1e999", "1e-9999", str(2**60), "'p'", "''",
    "'nan'", "'1e9999999999'", "'2026-03-01'", "'03/04/2026'", "'12:30'", "\0", "٣",
]  # fmt: skip


def match_rows(text):
    schemas = [column.schema for column in TABLE.columns]
    return FilterMatcher(parse_filter(text), schemas, Conventions(), Budget(5)).match_rows(TABLE)


def fuzz_filter(data):
    tokens = (TOKENS[byte % len(TOKENS)] for byte in data[1:])
    text = data[1:].decode(errors="ignore") if data[:1] < b"\x20" else "".join(tokens)
    text = f"a > {text}" if data[:1] > b"\xa0" else text
    try:
        is_true, is_false = match_rows(text), match_rows(f"not ({text})")
    except FitlineError as error:
        error.detail.encode()
        return False
    assert len(is_true) == len(TABLE.rows)
    assert not (is_true & is_false).any()
    return True


def test_filter_parser_raises_only_fitline_errors():
    assert run_fuzzer(fuzz_filter) > 0
