"""A request over the budget is rejected by an estimate, before its rows are summed."""

import numpy as np
import pytest

from fitline.formula.model_frame import ModelFrame
from fitline.numerics.budget import Budget
from fitline.numerics.limb_summation import estimate_cross_products_seconds
from fitline.numerics.summation import compute_cross_products
from tests.support.clients import assert_problem


def generate_columns(row_count, max_exponent):
    rng = np.random.default_rng(0)
    shape = 2, row_count
    return rng.uniform(1, 9, shape) * 10.0 ** rng.integers(-max_exponent, max_exponent, shape)


@pytest.fixture
def summed_row_counts(monkeypatch):
    row_counts, compute = [], ModelFrame.compute_cross_products

    def record_and_compute(frame, *args):
        row_counts.append(len(frame))
        return compute(frame, *args)

    monkeypatch.setattr(ModelFrame, "compute_cross_products", record_and_compute)
    return row_counts


def test_diagnostics_over_budget_sums_no_rows(client, summed_row_counts):
    x, y = generate_columns(170_000, 300).tolist()
    response = client.post("/diagnostics", json={"x": x, "y": y})
    assert "fewer orders of magnitude" in assert_problem(response, "too_costly")
    assert summed_row_counts == []


def test_groups_over_budget_sums_only_sampled_groups(client, summed_row_counts):
    x, y = generate_columns(10_000, 300).tolist()
    columns = {"x": x, "y": y, "g": list(range(1_000)) * 10}
    response = client.post("/groups?group_by=g", json={"columns": columns})
    assert "fewer groups" in assert_problem(response, "too_costly")
    assert summed_row_counts == [10] * 5


@pytest.mark.parametrize(
    ("max_exponent", "degree", "is_weighted"), [(1, 1, False), (1, 3, True), (30, 3, False)]
)
def test_cross_products_estimate_matches_spent_budget(max_exponent, degree, is_weighted):
    x, y = generate_columns(40_000, max_exponent)
    weights, budget = y if is_weighted else None, Budget(100)
    compute_cross_products((x, y), weights, degree, budget)
    estimate = estimate_cross_products_seconds((x, y), weights, degree)
    assert estimate == pytest.approx(budget.limit_seconds - budget.seconds, rel=0.2)
