"""Posted cross-products that no data could give."""

import copy
from fractions import Fraction

import pytest

from tests.support.clients import assert_problem
from tests.support.models import build_document

COLUMNS = {"y": [1, 3, 2, 5, 4, 8], "a": [1, 2, 3, 4, 5, 6], "g": list("pqrpqr")}
# Its columns are the constant, a, a², g[q], g[r] and y.
DOCUMENT = build_document(COLUMNS, formula="y ~ a + I(a^2) + g")
A, _, G = ([variable] for (variable,) in DOCUMENT["model"]["terms"])


def change_document(changes):
    """A key is a dotted path, or the indices of a matrix entry and its mirror image."""
    document = copy.deepcopy(DOCUMENT)
    for key, value in changes.items():
        paths = [("matrix", *key), ("matrix", *key[::-1])] if isinstance(key, tuple) else [key.split(".")]
        for *parents, last in paths:
            node = document
            for parent in parents:
                node = node[int(parent) if isinstance(node, list) else parent]
            node[int(last) if isinstance(node, list) else last] = value
    return document


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "reads version 1; got 2"),
        ({"rows": []}, "unknown field `rows`"),
        ({"n": "6"}, "Expected `int`"),
        ({"n": 10**30}, "from 0 to 2^53"),
        ({"dropped_rows": -1}, "from 0 to 2^53"),
        ({"n": 7}, "equal `n`"),
        ({"matrix": DOCUMENT["matrix"][1:]}, "6 × 6"),
        ({(5, 5): 119}, "Expected `str`"),
        ({(5, 5): "1e999999999"}, "expected an integer or a fraction"),
        ({(5, 5): "1/0"}, "expected an integer or a fraction"),
        ({(5, 5): "١٢"}, "expected an integer or a fraction"),
        ({(5, 5): "358/3"}, "denominator 3"),
        ({"matrix.1.5": "100"}, "symmetric"),
        ({(5, 5): "100"}, "not positive semidefinite"),
        ({(5, 5): "0"}, "not positive semidefinite"),
        ({(0, 2): "92"}, "`I(a^2)` times `intercept` contradicts"),
        ({(3, 4): "1"}, "`g[r]` times `g[q]` contradicts"),
        ({(0, 3): "3/2", (3, 3): "3/2"}, "`g[q]` times `intercept` contradicts"),
        ({(0, 3): "4", (3, 3): "4"}, "each level of `g` must have a row"),
        ({"n": 4, "model.weights": A[0]}, "its rank is 6, and `n` is 4"),
        ({"ranges.a": [3, 4]}, "`a` need values outside"),
        ({"ranges.y": [0, 5]}, "`y` need values outside"),
        ({"ranges.a": [1, 60]}, "vary too little"),
        ({"ranges.a": [6, 1]}, "in that order"),
        ({"ranges.a": None}, "in that order"),
        ({"ranges.g": [0, 1]}, "its keys"),
        ({"model.response.transform": "log", "ranges.y": [0, 8]}, "undefined at a bound"),
        ({"model.levels.g": ["q", "p", "r"]}, "sorted"),
        ({"model.levels.g": ["p"]}, "two or more"),
        ({"model.levels": {}}, "its keys"),
        ({"model.terms.2.0.reference": "z"}, "not one of its levels"),
        ({"model.terms.0.0.reference": "p"}, "No formula gives"),
        ({"model.terms.2.0.power": 2}, "No formula gives"),
        ({"model.terms.1.0.power": 10**9}, "No formula gives"),
        ({"model.terms.1.0.power": -1}, "No formula gives"),
        ({"model.terms": [A, A, G]}, "distinct"),
        ({"model.terms": [A, [], G]}, "1 to 10 variables"),
        ({"model.response.column": "a"}, "is the response"),
        ({"model.weights": A[0] | {"power": -1}}, "weights must be a column"),
        ({"model.date_origins": {"a": 1e300}}, "whole microseconds"),
        ({"model.date_origins": {"y": 0}}, "must be a predictor"),
        ({"model.date_origins": {"a": 0}, "ranges.a": [1, 1e9]}, "years 1 to 9999"),
        ({"model.from_formula": False}, "must be true"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_inconsistent_document_is_rejected(api, changes, message):
    response = api.post("/models", json={"cross_products": change_document(changes)})
    assert message in assert_problem(response, "invalid_input")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({(5, 5): "9" * 20_001}, "20,001 in one entry"),
        ({"model.terms": [A] * 201}, "FITLINE_MAX_DESIGN_COLUMNS"),
        ({"model.levels.g": list(range(201))}, "FITLINE_MAX_DESIGN_COLUMNS"),
    ],
)
def test_oversized_document_is_rejected(api, changes, message):
    response = api.post("/models", json={"cross_products": change_document(changes)})
    assert message in assert_problem(response, "too_large")


def test_wide_matrix_with_a_long_denominator_exceeds_the_budget_before_it_is_parsed(api):
    document = change_document({"model.levels.g": [f"{k:03}" for k in range(198)]})
    document["matrix"] = [["1/1" + "0" * 19_000] + ["not parsed"] * 200] * 201
    assert_problem(api.post("/models", json={"cross_products": document}), "too_costly")


def test_sum_of_squares_just_below_a_perfect_fit_is_rejected(api):
    document = build_document({"x": [1, 2, 3], "y": [2, 4, 6]}, formula="y ~ x")
    assert api.post("/models", json={"cross_products": document}).status_code == 201
    document["matrix"][2][2] = str(56 - Fraction(1, 10**500))
    detail = assert_problem(api.post("/models", json={"cross_products": document}), "invalid_input")
    assert "not positive semidefinite" in detail


@pytest.mark.parametrize(
    "option", [{"formula": "y ~ a"}, {"dataset": "a"}, {"last": 3}, {"columns": COLUMNS}]
)
def test_option_beside_cross_products_is_rejected(api, option):
    response = api.post("/models", json={"cross_products": DOCUMENT, **option})
    assert_problem(response, "invalid_input")
    assert response.json()["errors"].keys() == option.keys()
