"""Reconcile rounded and redundant input statistics into one exact, consistent set."""

from collections.abc import Mapping

from gmpy2 import mpq
from msgspec import Struct

from fitline.numerics.budget import Budget, Computation
from fitline.numerics.rational import Rational, sign, to_rational
from fitline.regression.summary.deduction import Deduction
from fitline.regression.summary.definitions import (
    CENTERED_SUM_NAMES,
    INTEGER_NAMES,
    RAW_SUM_NAMES,
    SIGNED_NAMES,
    SPREAD_DEPENDENT_NAMES,
    STATISTIC_NAMES,
    SpreadName,
    get_bounds,
)
from fitline.regression.summary.errors import (
    InconsistentStatisticsError,
    OutOfBoundsError,
    SignConflictError,
    UndefinedStatisticError,
)
from fitline.regression.summary.feasibility import get_rounding_tolerance, is_feasible

type Spreads = tuple[SpreadName | None, ...]

_SUM_NAMES = frozenset((*RAW_SUM_NAMES, *CENTERED_SUM_NAMES))
# Measured times of one deduction and of one call of `is_feasible`.
_DEDUCTION_SECONDS, _FEASIBILITY_SECONDS = 4e-4, 5e-3


class SummaryStatistics(Struct, frozen=True):
    input_values: Mapping[str, float]
    deduction: Deduction
    # Statistics that rounding put out of bounds, such as R² = 1.003, at the nearest possible value.
    clamped_values: Mapping[str, Rational]

    @property
    def overridden_names(self) -> list[str]:
        """The inputs to which the deduction assigns a different value."""
        values = self.deduction.values
        return [name for name, value in self.input_values.items() if values[name] != to_rational(value)]


def reconcile_statistics(
    inputs: Mapping[str, float], spread: SpreadName | None, budget: Budget
) -> SummaryStatistics:
    """Raise a `SummaryError` if the inputs contradict each other by more than their rounding."""
    inputs = {name: float(inputs[name]) for name in STATISTIC_NAMES if name in inputs}
    _validate_bounds(inputs)
    statistics = _deduce_statistics(inputs, spread, budget)
    is_spread_ambiguous = not (spread or inputs.keys().isdisjoint(SPREAD_DEPENDENT_NAMES))
    spreads: Spreads = ("population", "sample") if is_spread_ambiguous else (spread,)
    if is_spread_ambiguous or not _has_feasible_sums(statistics):
        if not (feasible_spreads := _find_feasible_spreads(inputs, spreads, budget)):
            raise InconsistentStatisticsError(_find_minimal_conflict(inputs, spreads, budget), spread)
        if len(feasible_spreads) == 1 and feasible_spreads[0] != spread:
            statistics = _deduce_statistics(inputs, feasible_spreads[0], budget)
    _validate_deduction(statistics.deduction, inputs)
    return statistics


def find_bound_violation(deduction: Deduction) -> tuple[str, Rational] | None:
    """Return the first statistic with an impossible value, and the nearest possible value."""
    for name, value in deduction.values.items():
        low, high = get_bounds(name)
        nearest = min(max(round(value) if name in INTEGER_NAMES else value, low), high)
        if name == "r_squared" and deduction.values.get("n") == 2 and name not in deduction.undefined_names:
            nearest = 1
        if nearest != value:
            return name, mpq(nearest)
    return None


def _validate_bounds(inputs: Mapping[str, float]) -> None:
    for name, value in inputs.items():
        low, high = get_bounds(name)
        if not low <= value <= high:
            tolerance = get_rounding_tolerance(value)
            if not low - tolerance <= to_rational(value) <= high + tolerance:
                raise OutOfBoundsError(name, value)


def _deduce_statistics(
    inputs: Mapping[str, float], spread: SpreadName | None, budget: Budget
) -> SummaryStatistics:
    """Add the inputs in order of precedence. Clamp any result that is out of bounds, and start again."""
    names = list(inputs)
    if {"slope", "intercept"} <= inputs.keys() and inputs.keys().isdisjoint(("sxy", "sum_xy", "covariance")):
        # Without a cross-product, a stated equation takes precedence, so that predictions match it.
        names = ["slope", "intercept", *names]
    clamped_values: dict[str, Rational] = {}
    while True:
        budget.spend(_DEDUCTION_SECONDS, Computation.SUMMARY_DEDUCTION)
        deduction = Deduction(spread)
        for name, value in [*clamped_values.items(), *((name, to_rational(inputs[name])) for name in names)]:
            deduction.add_value(name, value)
        if not (violation := find_bound_violation(deduction)) or violation[0] in clamped_values:
            return SummaryStatistics(inputs, deduction, clamped_values)
        clamped_values[violation[0]] = violation[1]


def _has_feasible_sums(statistics: SummaryStatistics) -> bool:
    """A fast path for complete sums, such as a database's: Sxy² ≤ Sxx·Syy shows that some data has them."""
    values, inputs = statistics.deduction.values, statistics.input_values
    if not _SUM_NAMES.issuperset(inputs) or not values.keys() >= _SUM_NAMES:
        return False
    return values["sxy"] ** 2 <= values["sxx"] * values["syy"] and all(
        abs(values[name] - to_rational(inputs[name])) <= get_rounding_tolerance(inputs[name])
        for name in statistics.overridden_names
    )


def _find_feasible_spreads(inputs: Mapping[str, float], spreads: Spreads, budget: Budget) -> Spreads:
    budget.spend(len(spreads) * _FEASIBILITY_SECONDS, Computation.SUMMARY_DEDUCTION)
    return tuple(spread for spread in spreads if is_feasible(inputs, spread))


def _find_minimal_conflict(
    inputs: Mapping[str, float], spreads: Spreads, budget: Budget
) -> Mapping[str, float]:
    """Drop each input without which the rest are still infeasible (a deletion filter)."""
    for name in list(inputs):
        remaining = {other: value for other, value in inputs.items() if other != name}
        if not _find_feasible_spreads(remaining, spreads, budget):
            inputs = remaining
    return inputs


def _validate_deduction(deduction: Deduction, inputs: Mapping[str, float]) -> None:
    for name in deduction.undefined_names:
        if name in inputs:
            raise UndefinedStatisticError(name)
    if len({sign(deduction.values[name]) for name in SIGNED_NAMES if name in deduction.values}) > 1:
        raise SignConflictError(inputs, deduction.spread)
