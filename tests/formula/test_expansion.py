import msgspec
import pytest

from fitline.errors import FitlineError
from fitline.formula.contrasts import count_design_columns, list_coefficient_names
from fitline.formula.expansion import expand_formula
from fitline.formula.levels import apply_levels
from fitline.formula.model_spec import ModelSpec
from fitline.formula.parser import parse_formula
from fitline.tables.table import ColumnSchema

SCHEMAS = [*(ColumnSchema(name, "number") for name in "yab"), *(ColumnSchema(name, "text") for name in "gh")]
LEVELS = {"g": ("p", "q", "r"), "h": ("u", "v")}


def build_model(formula, schemas=SCHEMAS):
    return apply_levels(expand_formula(parse_formula(formula), schemas), LEVELS)


# The column names of R 4's `model.matrix`, with each level in brackets.
@pytest.mark.parametrize(
    ("formula", "expected_names"),
    [
        ("y ~ b:a + a", "intercept a b:a"),
        ("y ~ a*g", "intercept a g[q] g[r] a:g[q] a:g[r]"),
        ("y ~ g*h", "intercept g[q] g[r] h[v] g[q]:h[v] g[r]:h[v]"),
        ("y ~ a:g", "intercept a:g[p] a:g[q] a:g[r]"),
        ("y ~ g:h", "intercept g[p]:h[u] g[q]:h[u] g[r]:h[u] g[p]:h[v] g[q]:h[v] g[r]:h[v]"),
        ("y ~ g + g:h", "intercept g[q] g[r] g[p]:h[v] g[q]:h[v] g[r]:h[v]"),
        ("y ~ a:g + a:h", "intercept a:g[p] a:g[q] a:g[r] a:h[v]"),
        ("y ~ 0 + g + h", "g[p] g[q] g[r] h[v]"),
        ("y ~ 0 + a:g + a:h", "a:g[p] a:g[q] a:g[r] a:h[v]"),
        ("y ~ a + g*h - 1", "a g[p] g[q] g[r] h[v] g[q]:h[v] g[r]:h[v]"),
        ("y ~ (a + b + h)^2", "intercept a b h[v] a:b a:h[v] b:h[v]"),
        ("y ~ (a + b + h)^3 - a:b", "intercept a b h[v] a:h[v] b:h[v] a:b:h[u] a:b:h[v]"),
        ("y ~ (a + b):(g + h)", "intercept a:g[p] a:g[q] a:g[r] a:h[v] b:g[p] b:g[q] b:g[r] b:h[v]"),
        ("y ~ a*b*h", "intercept a b h[v] a:b a:h[v] b:h[v] a:b:h[v]"),
        ("y ~ .", "intercept a b g[q] g[r] h[v]"),
        ("y ~ h + . - b", "intercept h[v] a g[q] g[r]"),
        ("y ~ -1 + a + 1", "intercept a"),
        ("y ~ a - (b - 1)", "intercept a"),
        ("y ~ a + a + a:a", "intercept a"),
        ("y ~ 1", "intercept"),
        ("y ~ log(a) + I(a^2):h + I(1/b)", "intercept log(a) I(1/b) I(a^2):h[u] I(a^2):h[v]"),
    ],
)
def test_design_columns_match_r(formula, expected_names):
    model = build_model(formula)
    names = list_coefficient_names(model)[model.first_reported_column :]
    assert names == expected_names.split()
    assert count_design_columns(model) == len(names)


def test_reference_level_is_omitted_instead_of_first():
    assert list_coefficient_names(build_model('y ~ factor(g, ref = "q")')) == ["intercept", "g[p]", "g[r]"]


def test_expanded_formula_has_exact_names_and_parses_to_same_model():
    schemas = [*SCHEMAS, ColumnSchema("Homework `1` (90102)", "number")]
    model = build_model("log(Y) ~ `homework \\`1\\`` * C(h, ref = 'v') + I(a^-2) + g - 1", schemas)
    assert model.formula == (
        'log(y) ~ 0 + `Homework \\`1\\` (90102)` + factor(h, ref = "v") + I(1/a^2) + g'
        ' + `Homework \\`1\\` (90102)`:factor(h, ref = "v")'
    )
    assert build_model(model.formula, schemas) == model


def test_spec_with_levels_round_trips_through_json():
    model = build_model('sqrt(y) ~ I(a^2) * factor(g, ref = "r") + h')
    assert msgspec.json.decode(msgspec.json.encode(model), type=ModelSpec) == model


@pytest.mark.parametrize(
    ("formula", "code", "expected_message"),
    [
        ("y ~ aa", "unknown_column", "Did you mean `a`?"),
        ("y ~ a + log(y)", "invalid_input", "`y` is the response"),
        ("y ~ g + a:factor(g, ref = 'q')", "invalid_input", "two reference levels"),
        ("y ~ factor(g, ref = 'z')", "invalid_input", "no level `z`"),
        ("y ~ .^10", "too_large", "too many terms"),
        ("y ~ .^4 - .^4", "too_large", "too many terms"),
        ("y ~ " + ":".join(f"c{k}" for k in range(11)), "too_large", "interaction of 11 variables"),
    ],
)
def test_expansion_rejects_invalid_formula(formula, code, expected_message):
    with pytest.raises(FitlineError) as caught:
        build_model(formula, [*SCHEMAS, *(ColumnSchema(f"c{k}", "number") for k in range(30))])
    assert caught.value.code == code
    assert expected_message in caught.value.detail
