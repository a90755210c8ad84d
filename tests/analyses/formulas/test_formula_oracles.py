"""Random formulas against formulaic with statsmodels, and against least squares in fractions."""

import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest
lazy import pandas as pd
lazy from formulaic import model_matrix
lazy from statsmodels.regression.linear_model import WLS
lazy from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.support.clients import assert_success
from tests.support.oracle import round_sqrt, solve_least_squares, to_fraction


def generate_columns(rng, row_count, digits=2):
    columns = {name: [round(rng.uniform(1, 9), digits) for _ in range(row_count)] for name in "yabw"}
    return columns | {
        "g": ["pqr"[index % 3] for index in range(row_count)],
        "h": ["uv"[index // 3 % 2] for index in range(row_count)],
    }


def generate_right_side(rng, variables):
    """Every term comes with its margins, where formulaic's contrasts are R's."""
    first, second, third, fourth = rng.sample(variables, 4)
    shapes = ["{} + {} + {}", "{} * {} + {}", "({} + {} + {})^2", "({} + {}) * {}", "{} * {} + {} + {} - {}"]
    return rng.choice(["", "", "0 + "]) + rng.choice(shapes).format(first, second, third, fourth, third)


def normalize_name(name):
    """The same for Fitline's `a:g[q]` and formulaic's `g[T.q]:a`."""
    return frozenset(name.lower().replace("[t.", "[").replace(" ", "").replace("**", "^").split(":"))


def get_term_columns(names, labels):
    """Return the indices of the design columns of each term."""
    terms = [normalize_name(re.sub(r"\[.*?\]", "", name)) for name in names]
    return {
        term: [k for k, other in enumerate(terms) if other == term] for term in map(normalize_name, labels)
    }


@pytest.mark.parametrize("seed", range(20))
def test_random_formula_matches_formulaic_and_statsmodels(client, seed):
    rng = random.Random(seed)
    columns, response = generate_columns(rng, 60), rng.choice(["y", "log(y)"])
    formula = f"{response} ~ {generate_right_side(rng, ['a', 'log(b)', 'I(b^2)', 'log10(a)', 'g', 'h'])}"
    body = {"columns": columns, "formula": formula} | ({"weights": "w"} if seed % 2 else {})
    result = assert_success(client.post("/significance", json=body))
    robust = assert_success(client.post("/significance", json=body | {"robust": True}))

    y, matrix = model_matrix(formula.replace("b^2", "b**2"), pd.DataFrame(columns))
    by_name = {normalize_name(name): np.array(values, float) for name, values in matrix.items()}
    names = [term["term"] for term in result["terms"]]
    assert set(map(normalize_name, names)) == set(by_name)
    design, y = np.column_stack([by_name[normalize_name(name)] for name in names]), np.ravel(y)
    weights = np.array(columns["w"]) if seed % 2 else np.ones(len(y))
    expected = WLS(y, design, weights).fit()
    for terms, key, values in (
        (result["terms"], "estimate", expected.params),
        (result["terms"], "std_error", expected.bse),
        (result["terms"], "p_value", expected.pvalues),
        (robust["terms"], "std_error", expected.HC3_se),
    ):
        assert [term[key] for term in terms] == pytest.approx(values, rel=1e-6)
    # R counts the error variance as a parameter, and statsmodels does not.
    assert (result["log_likelihood"], result["aic"], result["bic"]) == pytest.approx(
        (expected.llf, expected.aic + 2, expected.bic + math.log(len(y)))
    )
    leverage = weights * np.einsum("ij,jk,ik->i", design, expected.normalized_cov_params, design)
    assert result["press"] == pytest.approx(np.sum(weights * (expected.resid / (1 - leverage)) ** 2))
    if names[0] == "intercept" and not seed % 2:
        inflations = [variance_inflation_factor(design, k) for k in range(1, len(names))]
        assert [term["variance_inflation"] for term in result["terms"]] == pytest.approx([None, *inflations])

    def compute_sse_without(indices):
        return WLS(y, np.delete(design, indices, 1), weights).fit().ssr

    term_columns = get_term_columns(names, [test["term"] for test in result["term_tests"]])
    for test, (term, tested) in zip(result["term_tests"], term_columns.items(), strict=True):
        containing = [k for other, indices in term_columns.items() if term < other for k in indices]
        expected_ss = compute_sse_without(containing + tested) - compute_sse_without(containing)
        assert (test["df"], test["ss"]) == (len(tested), pytest.approx(expected_ss, rel=1e-6))
        assert test["f"] == pytest.approx(expected_ss / len(tested) / expected.scale, rel=1e-6)


def evaluate_column(name, row):
    """Compute a design column from its name alone."""
    value = Fraction(1)
    for factor in name.split(":") if name != "intercept" else ():
        column, power, level = re.fullmatch(r"(?:I\()?(\w)(?:\^(\d)\))?(?:\[(\w)\])?", factor).groups()
        value *= row[column] == level if level else to_fraction(row[column]) ** int(power or 1)
    return value


@pytest.mark.parametrize("seed", range(12))
def test_random_formula_matches_fractions_bit_for_bit(client, seed):
    rng = random.Random(seed)
    # More than 128 rows are summed in limbs, and 17 digits are not short decimals.
    columns = generate_columns(rng, (42, 132)[seed % 2], (2, 17)[seed % 3 == 0])
    formula = f"y ~ {generate_right_side(rng, ['a', 'b', 'I(b^3)', 'g', 'h'])}"
    is_weighted = seed % 4 > 1
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]

    body = {"columns": columns, "formula": formula} | ({"weights": "w"} if is_weighted else {})
    fit, significance = (assert_success(client.post(path, json=body)) for path in ("/fit", "/significance"))

    design = [[evaluate_column(name, row) for name in fit["term_names"]] for row in rows]
    y = list(map(to_fraction, columns["y"]))
    weights = list(map(to_fraction, columns["w"])) if is_weighted else [1] * len(y)
    coefficients, inverse = solve_least_squares(design, y, weights)
    fitted = [math.sumprod(row, coefficients) for row in design]
    sse = sum(weight * (a - b) ** 2 for weight, a, b in zip(weights, y, fitted, strict=True))
    mse = sse / (len(y) - len(coefficients))
    assert (fit["coefficients"], fit["sse"]) == (list(map(float, coefficients)), float(sse))
    std_errors = [round_sqrt(mse * row[k]) for k, row in enumerate(inverse)]
    assert [term["std_error"] for term in significance["terms"]] == std_errors
    point = {name: rows[0][name] for name in "abgh" if re.search(rf"\b{name}\b", fit["formula"])}
    [prediction] = assert_success(client.post("/predictions", json=body | {"at": [point]}))["predictions"]
    assert (prediction["predicted"], prediction["extrapolation"]) == (float(fitted[0]), False)
