import pytest
from scipy import stats

from tests.support.clients import assert_problem, assert_success, get_note_codes

WEAK = {"x": [1, 2, 3, 4, 5, 6], "y": [7, 3, 6, 2, 4, 3]}


def request_significance(client, **body):
    return assert_success(client.post("/significance", json=body))


def test_anova_of_small_example_matches_manual_calculation(client):
    result = request_significance(client, x=[1, 2, 3, 4, 5], y=[52, 61, 64, 75, 78])
    anova = result["anova"]
    assert anova["regression"] == {"df": 1, "ss": 435.6, "ms": 435.6}
    assert anova["residual"] == {"df": 3, "ss": 14.4, "ms": 4.8}
    assert (anova["total"], anova["f"]) == ({"df": 4, "ss": 450}, 90.75)
    assert result["significant"] is True
    assert "there is evidence that the slope of `y` on `x` differs from 0" in result["conclusion"]


@pytest.mark.parametrize("alternative", ["two_sided", "less", "greater"])
def test_slope_test_and_correlation_interval_match_scipy(client, alternative):
    result = request_significance(client, **WEAK, alternative=alternative)
    expected = stats.linregress(**WEAK, alternative=alternative.replace("_", "-"))
    assert result["terms"][1]["p_value"] == pytest.approx(expected.pvalue, rel=1e-12)
    interval = stats.pearsonr(**WEAK).confidence_interval()
    assert result["correlation"]["confidence_interval"] == pytest.approx(list(interval), rel=1e-12)
    assert (result["significant"], get_note_codes(result)) == (False, {"not_significant"})


def test_conclusion_follows_null_slope_and_alternative(client):
    result = request_significance(client, **WEAK, null_slope=2, alternative="less")
    shifted = stats.linregress(WEAK["x"], [y - 2 * x for x, y in zip(*WEAK.values(), strict=True)], "less")
    assert result["terms"][1]["p_value"] == pytest.approx(shifted.pvalue, rel=1e-12)
    assert result["significant"] is True
    assert "is below 2" in result["conclusion"]


@pytest.mark.parametrize(
    ("options", "p_value"),
    [({}, 0), ({"alternative": "greater"}, 0), ({"alternative": "less"}, 1), ({"null_slope": 2}, None)],
)
def test_perfect_fit_gives_null_t_and_p_of_zero_or_one(client, options, p_value):
    result = request_significance(client, x=[1, 2, 3], y=[2, 4, 6], **options)
    intercept, slope = result["terms"]
    assert (slope["t"], slope["p_value"], intercept["p_value"]) == (None, p_value, None)
    assert (result["anova"]["f"], result["anova"]["p_value"]) == (None, 0)
    assert result["significant"] is (None if p_value is None else p_value == 0)


@pytest.mark.parametrize("y", [[1, 2], [4, 4, 4]])
def test_untestable_data_gives_null_significant(client, y):
    result = request_significance(client, x=list(range(len(y))), y=y)
    assert (result["significant"], result["terms"][1]["p_value"], result["anova"]["p_value"]) == (
        None,
        None,
        None,
    )


def test_through_origin_keeps_empty_intercept_row(client):
    intercept = request_significance(client, **WEAK, through_origin=True)["terms"][0]
    assert list(intercept.values()) == ["intercept", 0, None, None, None, None, None]


def test_hc3_with_leverage_one_gives_null_errors(client):
    result = request_significance(client, x=[2, 2, 2, 7], y=[1, 2, 4, 9], robust=True)
    assert result["terms"][1]["std_error"] is None
    assert "leverage_one" in get_note_codes(result)


def test_polynomial_with_null_slope_is_rejected(client):
    response = client.post("/significance", json=WEAK | {"model": "polynomial", "degree": 2, "null_slope": 1})
    assert "no single slope" in assert_problem(response, "invalid_input")


@pytest.mark.parametrize(("alpha", "phrase"), [(0.05, "(p < 0.0001)"), (1e-6, "(p = 0.0000174)")])
def test_small_p_value_is_written_in_full_only_if_alpha_needs_it(client, alpha, phrase):
    data = {"x": list(range(1, 11)), "y": [2, 3, 5, 9, 14, 22, 30, 41, 55, 70]}  # linregress: p = 1.74e-05
    assert phrase in assert_success(client.post("/significance", json=data | {"alpha": alpha}))["conclusion"]
