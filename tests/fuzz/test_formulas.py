"""Fuzzes the formula parser and expansion.

Any exception other than FitlineError is a failure, and so is an expanded formula that parses differently.
"""

from fitline.errors import FitlineError
from fitline.formula.contrasts import count_design_columns, list_regressors
from fitline.formula.design import build_design_columns
from fitline.formula.expansion import expand_formula, expand_reduced_formula
from fitline.formula.levels import apply_levels
from fitline.formula.parser import parse_formula
from fitline.formula.tokens import restore_plus_signs
from fitline.tables.table import ColumnSchema
from tests.fuzz.fuzzer import run_fuzzer

# Random bytes rarely form a formula, so most inputs are mapped to these tokens.
TOKENS = [
    *"abgyk++-*:^()().~,= 012/`'\\\"é", "`a b`", "log(", "log10(", "sqrt(", "I(", "factor(", "C(", "poly(",
    ", ref = ", '"q"', "1/", "^2", "**", "%in%", "log(a)", "I(b^2)", "factor(k)", " + g", " * a", ":b",
]  # fmt: skip
SCHEMAS = [*(ColumnSchema(name, "number") for name in ("y", "a", "b", "k", "a b")), ColumnSchema("g", "text")]
LEVELS = {schema.name: (0.0, 1.0, 2.0) for schema in SCHEMAS} | {"g": ("p", "q")}


def build_model(formula):
    return apply_levels(expand_formula(parse_formula(formula), SCHEMAS), LEVELS)


def fuzz_formulas(data):
    right_side = "".join(TOKENS[byte % len(TOKENS)] for byte in data[1:])
    text = data[1:].decode(errors="ignore") if data[:1] < b"\x20" else f"y~{right_side}"
    try:
        model = build_model(restore_plus_signs(text) if len(data) % 2 else text)
    except FitlineError:
        return False
    assert set(map(frozenset, build_model(model.formula).terms)) == set(map(frozenset, model.terms))
    assert expand_reduced_formula(". ~ .", model, SCHEMAS, "reduced_formula").intercept == model.intercept
    if (count := count_design_columns(model)) <= 200:
        assert len(list_regressors(model)) == len(build_design_columns(model)) == count + model.through_origin
    return True


def test_formula_parser_raises_only_fitline_errors():
    assert run_fuzzer(fuzz_formulas) > 0
