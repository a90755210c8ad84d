import pytest

from fitline.analyses.reporting.budget_errors import build_too_costly_error
from fitline.numerics.budget import Budget, BudgetExceededError, Computation


def exceed_budget(seconds, hint):
    budget = Budget(5)
    budget.spend(2, hint)
    with pytest.raises(BudgetExceededError) as raised:
        budget.spend(seconds, hint)
    return build_too_costly_error(raised.value)


@pytest.mark.parametrize(("seconds", "estimate"), [(10.4, "12.4"), (3.001, "5.001")])
def test_too_costly_error_states_total_estimate_limit_and_hint(seconds, estimate):
    error = exceed_budget(seconds, "Use fewer rows.")
    assert error.code == "too_costly"
    assert error.detail == (
        f"Estimated computation time {estimate} s exceeds `FITLINE_MAX_WORK_SECONDS` (5). Use fewer rows."
    )


@pytest.mark.parametrize("computation", Computation)
def test_too_costly_error_has_hint_for_every_computation(computation):
    assert exceed_budget(4, computation).detail.partition("(5). ")[2].startswith(("Use ", "Send "))
