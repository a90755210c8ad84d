"""Derive every statistic that the known ones determine, by exact constraint propagation."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto

from msgspec import Struct

from fitline.numerics.rational import ONE, UNDEFINED, ZERO, Rational, compute_sqrt, is_defined, sign
from fitline.regression.summary.definitions import (
    INTEGER_NAMES,
    SIGNED_NAMES,
    SpreadName,
    get_bounds,
    get_swapped_name,
)
from fitline.regression.summary.relations import Relation, get_relations, index_relations

# An irrational root gets 256 extra bits, so that later cancellation leaves a double's 53 intact.
_ROOT_SCALE = 2**256
_UNDEFINED_FOR_CONSTANT_X = ("slope", "intercept", "r", "r_squared")


class Rule(Enum):
    """A source of a value other than a relation."""

    ZERO_CORRELATION = auto()
    TWO_POINTS = auto()
    CLAMPED_TO_BOUNDS = auto()


class Derivation(Struct, frozen=True):
    name: str
    source: Relation | Rule


class Deduction:
    """Known statistics. Each step of propagation solves one relation for its only unknown."""

    def __init__(self, spread: SpreadName | None, values: Mapping[str, Rational] | None = None) -> None:
        """Start from those `values` that are not UNDEFINED."""
        self.spread = spread
        self.correlation_sign = UNDEFINED
        # In the order in which they became known.
        self.values: dict[str, Rational] = {}
        self.derivations: list[Derivation] = []
        self._inexact_names: set[str] = set()
        # Statistics whose value (0, or R² = 1) can eliminate an unknown from a relation.
        self._eliminating_names: set[str] = set()
        self._relations, self._relation_indices = get_relations(spread), index_relations(spread)
        # The indices of the relations that have gained a known value since they were last tried.
        self._worklist: set[int] = set()
        for name, value in (values or {}).items():
            if is_defined(value):
                self._set_value(name, value)
        self._propagate_values()

    def __getitem__(self, name: str) -> Rational:
        return UNDEFINED if name in self.undefined_names else self.values.get(name, UNDEFINED)

    @property
    def undefined_names(self) -> list[str]:
        """The statistics that a constant x or y leaves undefined."""
        names = list(_UNDEFINED_FOR_CONSTANT_X) if self.values.get("sxx") == 0 else []
        if self.values.get("syy") == 0:
            names += map(get_swapped_name, _UNDEFINED_FOR_CONSTANT_X)
        return names

    def add_value(self, name: str, value: Rational) -> None:
        """Add a statistic and all that follow from it. A statistic that is already known is ignored."""
        if name not in self.values:
            self._set_value(name, value)
            self._propagate_values()

    def _propagate_values(self) -> None:
        while candidate := next(self._iter_derivations(), None):
            derivation, value, is_exact = candidate
            self._set_value(derivation.name, value)
            self.derivations.append(derivation)
            if not is_exact:
                self._inexact_names.add(derivation.name)

    def _set_value(self, name: str, value: Rational) -> None:
        self.values[name] = value
        self._worklist.update(self._relation_indices.get(name, ()))
        if name in SIGNED_NAMES and not is_defined(self.correlation_sign):
            self.correlation_sign = sign(value)
            self._worklist.update(*(self._relation_indices[other] for other in SIGNED_NAMES))
        if not value or (name == "r_squared" and value == 1):
            self._eliminating_names.add(name)

    def _iter_derivations(self) -> Iterator[tuple[Derivation, Rational, bool]]:
        """Yield (derivation, value, is_exact), in order of preference."""
        if self.correlation_sign == 0:
            for name in SIGNED_NAMES:
                if name not in self.values:
                    yield Derivation(name, Rule.ZERO_CORRELATION), ZERO, True
        elif self.values.get("n") == 2 and "r_squared" not in self.values:
            yield Derivation("r_squared", Rule.TWO_POINTS), ONE, True
        # Relations with an inexact operand come last, so that a rational result stays exact.
        for has_exact_operands in (True, False):
            for index in sorted(self._worklist):
                relation = self._relations[index]
                if self._inexact_names.isdisjoint(relation.names) == has_exact_operands:
                    self._worklist.remove(index)
                    if solution := self._solve_relation(relation):
                        name, value, is_exact = solution
                        yield Derivation(name, relation), value, is_exact and has_exact_operands

    def _solve_relation(self, relation: Relation) -> tuple[str, Rational, bool] | None:
        """Return (name, value, is_exact) if one unknown remains and it has one admissible root."""
        unknown_count = len(relation.names.difference(self.values))
        if not unknown_count or (unknown_count > 1 and relation.names.isdisjoint(self._eliminating_names)):
            return None
        polynomial = self._substitute_values(relation)
        unknowns = {name for names, coefficient in polynomial.items() if coefficient for name in names}
        if len(unknowns) != 1:
            return None
        (name,) = unknowns
        # a·v² + b·v + c = 0, so v = −b/2a ± √((b/2a)² − c/a).
        c, b, a = (polynomial.get((name,) * power, ZERO) for power in range(3))
        if not a:
            return name, -c / b, True
        vertex = -b / (2 * a)
        radicand = vertex * vertex - c / a
        if not is_defined(offset := compute_sqrt(radicand * _ROOT_SCALE**2) / _ROOT_SCALE):
            return None
        roots = [root for root in {vertex - offset, vertex + offset} if self._is_admissible(name, root)]
        if len(roots) > 1 and name in INTEGER_NAMES:
            roots = [root for root in roots if root.denominator == 1]
        return (name, roots[0], offset * offset == radicand) if len(roots) == 1 else None

    def _substitute_values(self, relation: Relation) -> dict[tuple[str, ...], Rational]:
        """Return the coefficient of each product of unknowns, after substituting the known values."""
        polynomial: dict[tuple[str, ...], Rational] = {}
        for coefficient, names in relation.monomials:
            unknowns: tuple[str, ...] = ()
            for name in names:
                if (value := self.values.get(name)) is None:
                    unknowns += (name,)
                else:
                    coefficient *= value
            polynomial[unknowns] = polynomial.get(unknowns, ZERO) + coefficient
        return polynomial

    def _is_admissible(self, name: str, value: Rational) -> bool:
        if name in SIGNED_NAMES:
            # An undefined sign is NaN, which admits both roots.
            return not value * self.correlation_sign < 0
        return bool(value >= get_bounds(name)[0])
