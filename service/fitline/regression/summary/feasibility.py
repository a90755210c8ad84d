"""Test whether rounded statistics are consistent, by interval constraint propagation."""

import math
from collections.abc import Mapping
from decimal import Decimal

from gmpy2 import mpq

from fitline.numerics.intervals import (
    Interval,
    create_interval,
    divide_intervals,
    enclose_square_roots,
    intersect_intervals,
    is_empty,
    multiply_intervals,
    narrow_to_integers,
    negate_interval,
    square_interval,
    sum_intervals,
)
from fitline.numerics.rational import DECIMAL_DIGITS, ZERO, Rational, to_rational
from fitline.regression.summary.definitions import INTEGER_NAMES, SIGNED_NAMES, SpreadName, get_bounds
from fitline.regression.summary.relations import Relation, get_relations, index_relations

# An input of 15 or more digits comes from floating-point sums, such as a database's `regr_sxx`, whose last
# several digits are accumulated rounding error.
COMPUTED_RELATIVE_ERROR = mpq(1, 10**9)
# Narrowing can converge arbitrarily slowly. Stopping early can only accept a borderline input.
_MAX_ITERATIONS = 8


def get_rounding_tolerance(value: float) -> Rational:
    """Return 0 for an integer, and half a unit in the last digit for a decimal that was rounded."""
    if value.is_integer() and abs(value) < 10**DECIMAL_DIGITS:
        return ZERO
    _, digits, exponent = Decimal(repr(value)).as_tuple()
    if value.is_integer() or len(digits) >= DECIMAL_DIGITS:
        return abs(to_rational(value)) * COMPUTED_RELATIVE_ERROR
    return mpq(10) ** int(exponent) / 2


def is_feasible(inputs: Mapping[str, float], spread: SpreadName | None) -> bool:
    """Return False only if no data has these statistics, to within their rounding tolerances."""
    intervals = {name: create_interval(*get_bounds(name)) for name in index_relations(spread)}
    for name, value in inputs.items():
        center = to_rational(value)
        tolerance = ZERO if name in INTEGER_NAMES else get_rounding_tolerance(value)
        intervals[name] = intersect_intervals(
            intervals[name], create_interval(center - tolerance, center + tolerance)
        )
    changed_names = set(inputs)
    for _ in range(_MAX_ITERATIONS):
        previous = dict(intervals)
        _apply_inequalities(intervals)
        if any(map(is_empty, intervals.values())):
            return False
        changed_names |= {name for name in intervals if intervals[name] != previous[name]}
        for relation in get_relations(spread):
            if not changed_names.isdisjoint(relation.names):
                for name in sorted(relation.names):
                    intervals[name] = _narrow_interval(name, relation, intervals)
                    if is_empty(intervals[name]):
                        return False
        changed_names = {name for name in intervals if intervals[name] != previous[name]}
    return True


def _apply_inequalities(intervals: dict[str, Interval]) -> None:
    """Apply the constraints that no relation states: one sign, R² = 1 if n = 2, and Cauchy–Schwarz."""
    for low, high in [intervals[name] for name in SIGNED_NAMES]:
        if low > 0 or high < 0 or low == high:
            half_line = create_interval(-math.inf if low < 0 else 0, math.inf if high > 0 else 0)
            intervals |= {name: intersect_intervals(intervals[name], half_line) for name in SIGNED_NAMES}
    if intervals["n"][1] == 2:
        intervals["r_squared"] = intersect_intervals(intervals["r_squared"], create_interval(1, 1))
    # (Σxy)² ≤ Σx²·Σy²
    max_square = multiply_intervals(intervals["sum_xx"], intervals["sum_yy"])[1]
    intervals["sum_xy"] = enclose_square_roots(create_interval(0, max_square), intervals["sum_xy"])


def _narrow_interval(name: str, relation: Relation, intervals: dict[str, Interval]) -> Interval:
    """Narrow the interval of the variable v called `name`, if `relation` has the form a·vᵖ + b = 0."""
    terms_by_power: dict[int, list[Interval]] = {}
    for coefficient, names in relation.monomials:
        product = create_interval(coefficient, coefficient)
        for other in sorted(set(names) - {name}):
            factor = intervals[other] if names.count(other) == 1 else square_interval(intervals[other])
            product = multiply_intervals(product, factor)
        terms_by_power.setdefault(names.count(name), []).append(product)
    b, interval = sum_intervals(terms_by_power.pop(0, [])), intervals[name]
    if len(terms_by_power) > 1:
        return interval
    power, a_terms = terms_by_power.popitem()
    quotient = divide_intervals(negate_interval(b), sum_intervals(a_terms))
    interval = (
        intersect_intervals(interval, quotient) if power == 1 else enclose_square_roots(quotient, interval)
    )
    return narrow_to_integers(interval) if name in INTEGER_NAMES else interval
