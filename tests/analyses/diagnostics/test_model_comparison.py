import numpy as np
import pytest
from scipy import stats

from tests.support.clients import assert_success, get_note_codes


def post_diagnostics(client, x, y, **options):
    return assert_success(client.post("/diagnostics", json={"x": x.tolist(), "y": y.tolist(), **options}))


def test_bic_matches_the_normal_and_lognormal_densities_of_y(client):
    rng = np.random.default_rng(0)
    x, weights = rng.uniform(1, 9, 40), rng.uniform(1, 3, 40)
    y = 5 * x**1.5 * rng.lognormal(0, 0.2, 40)

    def compute_bic(predictor, degree=1, logs_y=False):
        response = np.log(y) if logs_y else y
        fitted = np.polyval(np.polyfit(predictor, response, degree, w=np.sqrt(weights)), predictor)
        sd = np.sqrt(np.mean(weights * (response - fitted) ** 2) / weights)
        density = stats.lognorm(sd, scale=np.exp(fitted)) if logs_y else stats.norm(fitted, sd)
        return -2 * density.logpdf(y).sum() + (degree + 2) * np.log(40)

    expected = [compute_bic(x, degree) for degree in (1, 2, 3)]
    expected += [compute_bic(np.log(x)), compute_bic(x, logs_y=True), compute_bic(np.log(x), logs_y=True)]
    models = post_diagnostics(client, x, y, weights=weights.tolist())["models"]
    assert [model["bic"] for model in models] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_power_model_is_recommended_over_cubic_with_lower_sse(client, unit):
    rng = np.random.default_rng(3)
    x = rng.lognormal(0, 3, 60)
    y = unit * x**0.75 * rng.lognormal(0, 0.7, 60)
    result = post_diagnostics(client, x, y)
    assert min(result["models"], key=lambda model: model["sse"])["degree"] == 3
    assert result["recommended_model"] == {"model": "power", "degree": None}
    assert post_diagnostics(client, x, y, model="power")["recommended_model"] is None


def test_proportional_errors_without_curvature_recommend_power_model(client):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 100, 100)
    result = post_diagnostics(client, x, 3 * x * rng.lognormal(0, 0.2, 100))
    assert result["recommended_model"] == {"model": "power", "degree": None}
    assert "better_model" in get_note_codes(result)


@pytest.mark.parametrize("options", [{}, {"model": "polynomial", "degree": 3}])
def test_adequate_model_gets_no_recommendation(client, options):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 9, 200)
    assert (
        post_diagnostics(client, x, 20 + 2 * x + rng.normal(size=200), **options)["recommended_model"] is None
    )


@pytest.mark.parametrize("index", [15, 29])
def test_line_with_single_outlier_gets_no_recommendation(client, index):
    x = np.arange(1, 31)
    y = 20 + 2 * x + np.random.default_rng(0).normal(size=30)
    y[index] *= 10
    assert post_diagnostics(client, x, y)["recommended_model"] is None


def test_exact_quadratic_is_recommended_over_the_equally_exact_cubic(client):
    x = np.arange(1, 9)
    result = post_diagnostics(client, x, x**2 + 3)
    assert result["recommended_model"] == {"model": "polynomial", "degree": 2}
    assert result["models"][1]["bic"] is None
