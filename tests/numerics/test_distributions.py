import math
from decimal import Decimal, localcontext

import pytest
from gmpy2 import mpq

from fitline.numerics.distributions import (
    compute_f_p_value,
    compute_log10_f_p_value,
    compute_t_critical_value,
)


def compute_p_value_for_even_effect_df(one_minus_r_squared, effect_df, error_df):
    """For integer b, Iₓ(a, b) is the finite sum xᵃ Σ (a)ₖ/k! (1 − x)ᵏ over k < b."""
    x, a = Decimal(one_minus_r_squared), Decimal(error_df) / 2
    term = total = Decimal(1)
    for k in range(1, effect_df // 2):
        term *= (a + k - 1) / k * (1 - x)
        total += term
    return x**a * total


@pytest.mark.parametrize(
    "one_minus_r_squared", ["0.999999999", "0.9999", "0.99", "0.5", "0.01", "1e-30", "1e-400"]
)
@pytest.mark.parametrize("effect_df", [2, 10])
@pytest.mark.parametrize("error_df", [1, 7, 300, 10**6, 5 * 10**7])
def test_f_p_value_matches_finite_sum_beyond_underflow(one_minus_r_squared, effect_df, error_df):
    with localcontext(prec=120, Emin=-(10**12)):
        p_value = compute_p_value_for_even_effect_df(one_minus_r_squared, effect_df, error_df)
        log10_p_value = float(p_value.log10())
    r_squared = 1 - mpq(one_minus_r_squared)
    assert compute_f_p_value(r_squared, effect_df, error_df) == pytest.approx(
        float(p_value), rel=1e-10, abs=1e-300
    )
    assert compute_log10_f_p_value(r_squared, effect_df, error_df) == pytest.approx(
        log10_p_value, rel=1e-10, abs=0
    )


@pytest.mark.parametrize(
    "alpha", [mpq(1e-101), mpq(1.5e-291), mpq(5e-324)], ids=lambda alpha: str(float(alpha))
)
def test_t_critical_value_in_far_tail_matches_closed_forms(alpha):
    """With 1 degree of freedom t = cot(πα/2), and with 2, t² = 2(1 − α)² / (α(2 − α))."""
    assert float(compute_t_critical_value(1 - alpha, 1) * alpha) == pytest.approx(2 / math.pi, rel=1e-12)
    assert float(compute_t_critical_value(1 - alpha, 2) ** 2 * alpha) == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("df", [3, 30, 1_000, 10**6])
def test_t_critical_value_in_far_tail_has_p_value_alpha(df):
    square = compute_t_critical_value(1 - mpq(1.5e-280), df) ** 2
    assert compute_f_p_value(square / (square + df), 1, df) == pytest.approx(1.5e-280, rel=1e-8, abs=0)


@pytest.mark.parametrize("path", ["/fit", "/significance", "/report"])
@pytest.mark.parametrize("row_count", [3, 5])
def test_analysis_with_smallest_alpha_succeeds(client, path, row_count):
    body = {"x": [1, 2, 3, 4, 5][:row_count], "y": [52, 61, 64, 75, 78][:row_count], "alpha": 5e-324}
    assert client.post(path, json=body).status_code == 200
