"""`residuals` and `diagnostics` of models with several predictors, against statsmodels."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.api import OLS, WLS
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from fitline.analyses.diagnostics.findings import FINDING_CODES
from tests.support.clients import assert_problem, assert_success, get_note_codes
from tests.support.formula_data import build_body, fit_oracle, generate_columns

MODELS = [
    ("y ~ a + b + g", None),
    ("log(y) ~ a * g + b", "w"),
    ("y ~ 0 + a + b", None),
    ("y ~ 0 + g + a + b", "w"),
]


def post_diagnostics(client, columns, formula, **options):
    return assert_success(client.post("/diagnostics", json=build_body(columns, formula, **options)))


def get_message(result, code):
    (message,) = (note["message"] for note in result["notes"] if note["code"] == code)
    return message


def list_outliers(result):
    return [unusual["row"] for unusual in result["unusual_rows"] if "outlier" in unusual["reasons"]]


@pytest.mark.parametrize("row_count", [30, 200])
@pytest.mark.parametrize(("formula", "weights"), MODELS)
def test_residuals_match_statsmodels(client, formula, weights, row_count):
    columns = generate_columns(row_count)
    rows = assert_success(client.post("/residuals", json=build_body(columns, formula, weights=weights)))[
        "rows"
    ]
    fit = fit_oracle(columns, formula, weights)
    influence = OLS(fit.model.wendog, fit.model.wexog).fit().get_influence()
    predicted = np.exp(fit.fittedvalues) if formula.startswith("log") else fit.fittedvalues
    expected_fields = {
        "y": columns.y,
        "predicted": predicted,
        "residual": columns.y - predicted,
        "leverage": influence.hat_matrix_diag,
        "standardized": influence.resid_studentized_internal,
        "cooks_distance": influence.cooks_distance[0],
    }
    for name, expected in expected_fields.items():
        assert [row[name] for row in rows] == pytest.approx(list(expected), rel=1e-7), name
    assert {row["x"] for row in rows} == {None}


@pytest.mark.parametrize(
    ("response", "invert"), [("sqrt(y)", np.square), ("I(y^2)", np.sqrt), ("I(1/y)", np.reciprocal)]
)
def test_residual_of_a_transformed_response_is_on_the_scale_of_y(client, response, invert):
    columns, formula = generate_columns(30), f"{response} ~ a + g"
    rows = assert_success(client.post("/residuals", json=build_body(columns, formula)))["rows"]
    expected = columns.y - invert(fit_oracle(columns, formula).fittedvalues)
    assert [row["residual"] for row in rows] == pytest.approx(expected.tolist(), rel=1e-7)


def test_candidate_line_is_rejected_for_several_predictors(client):
    body = build_body(generate_columns(9), "y ~ a + b", candidate_slope=1, candidate_intercept=0)
    assert "candidate_slope" in assert_problem(client.post("/residuals", json=body), "invalid_input")


@pytest.mark.parametrize(("formula", "weights"), MODELS)
def test_residual_tests_match_statsmodels(client, formula, weights):
    columns = generate_columns(120)
    columns["a"] = columns.a.round()
    result, fit = (
        post_diagnostics(client, columns, formula, weights=weights),
        fit_oracle(columns, formula, weights),
    )
    tests, model = {name: list(outcome.values()) for name, outcome in result["tests"].items()}, fit.model

    def compare_with(*added_columns):
        larger = WLS(model.endog, np.column_stack(added_columns), model.weights).fit()
        return larger.compare_f_test(fit)[:2]

    regressors = model.exog[:, 1:] if model.k_constant else model.exog
    regressors = np.column_stack([np.ones(120), regressors])
    assert tests["breusch_pagan"] == pytest.approx(list(het_breuschpagan(fit.wresid, regressors)[:2]))
    assert tests["shapiro_wilk"] == pytest.approx(list(stats.shapiro(fit.wresid)))
    assert tests["durbin_watson"][0] == pytest.approx(durbin_watson(fit.wresid))
    f, p_value = max(compare_with(model.exog, v**2) for v in (columns.a, columns.b, fit.fittedvalues))
    assert tests["curvature"] == pytest.approx([f, min(1, 3 * p_value)])
    cells = columns.groupby(["a", "b", "g"] if "g" in formula else ["a", "b"]).ngroup()
    assert tests["lack_of_fit"] == pytest.approx(list(compare_with(np.eye(cells.max() + 1)[cells])))
    assert (result["spearman"], result["models"], result["recommended_model"]) == (None, [], None)


def test_tests_ignore_an_aliased_column_and_a_large_offset(client):
    columns = generate_columns(80).assign(c=lambda table: 2 * table.b, d=lambda table: table.b + 1.7e12)
    expected = post_diagnostics(client, columns, "y ~ a + b")["tests"]
    for formula in ("y ~ a + b + c", "y ~ a + d"):
        for name, outcome in post_diagnostics(client, columns, formula)["tests"].items():
            assert outcome == pytest.approx(expected[name], rel=1e-3 if name == "curvature" else 1e-8)


def test_saturated_factor_model_has_no_curvature_or_lack_of_fit_test(client):
    result = post_diagnostics(client, generate_columns(30), "y ~ g")
    assert [name for name, outcome in result["tests"].items() if not outcome] == ["curvature", "lack_of_fit"]
    assert "test_not_run" in get_note_codes(result)


def test_curvature_note_names_the_term_to_add(client):
    columns = generate_columns(100).assign(y=lambda table: table.y + 2 * table.b**2)
    assert "`I(b^2)`" in get_message(post_diagnostics(client, columns, "y ~ a + b + g"), "curvature")
    assert not get_note_codes(post_diagnostics(client, columns, "y ~ a + b + I(b^2) + g")) & FINDING_CODES


def test_formula_that_spells_a_line_is_advised_a_formula(client):
    columns = generate_columns(100).assign(y=lambda table: table.y + 3 * (table.a - 5) ** 2)
    assert "`y ~ a + I(a^2)`" in get_message(post_diagnostics(client, columns, "y ~ a"), "curvature")


def test_collinearity_is_reported_between_predictors_but_not_within_a_polynomial(client):
    columns = generate_columns(100).assign(c=lambda table: table.a + table.w / 10)
    assert "`a` and `c`" in get_message(
        post_diagnostics(client, columns, "y ~ a + b + c"), "nearly_collinear"
    )
    assert "nearly_collinear" not in get_note_codes(
        post_diagnostics(client, columns, "y ~ a * g + I(a^2) + b")
    )


@pytest.mark.parametrize("row_count", [60, 720])
def test_masked_cluster_within_one_level_is_flagged(client, row_count):
    columns = generate_columns(row_count)
    indices = columns.index[columns.g == "q"][: row_count // 8]
    columns.loc[indices, "y"] += 12
    assert np.abs(fit_oracle(columns, "y ~ a + b + g").resid_pearson).max() < 4
    result = post_diagnostics(client, columns, "y ~ a + b + g")
    assert list_outliers(result) == (indices + 1).tolist()
    expected = fit_oracle(columns.drop(indices), "y ~ a + b + g").params
    assert result["without_unusual"]["coefficients"] == pytest.approx(expected.iloc[[0, 3, 4, 1, 2]].tolist())


def test_small_levels_with_large_effects_are_not_outliers(client):
    columns = generate_columns(2_000)
    columns.loc[:59, "g"] = [f"rare {index // 3}" for index in range(60)]
    columns.loc[:59, "y"] = (20 + 2 * columns.a - columns.b + columns.w + columns.index // 3 * 50)[:60]
    assert list_outliers(post_diagnostics(client, columns, "y ~ a + b + g")) == []


def test_only_row_of_a_level_is_influential(client):
    columns = generate_columns(50)
    columns.loc[7, "g"] = "z"
    result = post_diagnostics(client, columns, "y ~ a + b + g")
    assert result["unusual_rows"] == [{"row": 8, "reasons": ["influential_point"]}]
    assert result["without_unusual"]["coefficients"][-1] is None
