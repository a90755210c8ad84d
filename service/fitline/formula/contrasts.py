"""Expand a model's terms into design columns, by treatment contrasts and R's marginality rule."""

from collections.abc import Iterator
from itertools import product
from math import prod

from msgspec import Struct

from fitline.formula.model_spec import ModelSpec
from fitline.formula.variables import Level, ModelVariable, Transform, format_level

# For each variable of a term, the levels that get a column. A numeric variable has the one level None.
type _TermCoding = list[tuple[Level | None, ...]]


class Regressor(Struct, frozen=True):
    """A design column: a product of numeric variables and of indicators of levels."""

    factors: tuple[tuple[ModelVariable, Level | None], ...]
    # Its index in the model's `terms`, or −1 for the constant.
    term_index: int

    @property
    def name(self) -> str:
        labels = (
            variable.label if level is None else f"{variable.label}[{format_level(level)}]"
            for variable, level in self.factors
        )
        return ":".join(labels) or "intercept"

    @property
    def key(self) -> frozenset[tuple[str, Transform | None, int, Level | None]]:
        """Equal for the same column of any two models."""
        return frozenset((v.column, v.transform, v.power, level) for v, level in self.factors)


CONSTANT_REGRESSOR = Regressor((), -1)


def list_regressors(model: ModelSpec, all_levels: bool = False) -> tuple[Regressor, ...]:
    """Return the design columns in R's order. The constant is first, even without an intercept.

    With `all_levels` no reference level is omitted, so results for different rows merge by `Regressor.key`.
    """
    regressors = [CONSTANT_REGRESSOR]
    for index, (term, coding) in enumerate(zip(model.terms, _iter_codings(model, all_levels), strict=True)):
        # The levels of the first variable vary fastest.
        for levels in product(*reversed(coding)):
            regressors.append(Regressor(tuple(zip(term, reversed(levels), strict=True)), index))
    return tuple(regressors)


def list_coefficient_names(model: ModelSpec) -> list[str]:
    """The constant is first, even without an intercept."""
    if model.levels:
        return [regressor.name for regressor in list_regressors(model)]
    return ["intercept", *model.term_labels]


def count_design_columns(model: ModelSpec, all_levels: bool = False) -> int:
    """Count the coefficients, including any intercept, without listing them."""
    return model.intercept + sum(prod(map(len, coding)) for coding in _iter_codings(model, all_levels))


def list_term_columns(model: ModelSpec) -> list[list[int]]:
    """Return the indices of each term's design columns."""
    columns: list[list[int]] = [[] for _ in model.terms]
    for index, regressor in enumerate(list_regressors(model)[1:], 1):
        columns[regressor.term_index].append(index)
    return columns


def _iter_codings(model: ModelSpec, all_levels: bool) -> Iterator[_TermCoding]:
    """A factor omits its reference level if the rest of its term is empty, or within an earlier term."""
    earlier_terms: list[set[ModelVariable]] = [set()]
    # Without an intercept, the first factor of the model keeps all of its levels.
    is_first_factor = not model.intercept
    for term in model.terms:
        coding: _TermCoding = []
        for variable in term:
            if not variable.is_categorical:
                coding.append((None,))
                continue
            # As after R's `relevel`, the reference comes first.
            levels = tuple(
                sorted(model.levels[variable.column], key=lambda level: level != variable.reference)
            )
            others = set(term) - {variable}
            has_contrasts = not (all_levels or is_first_factor) and any(others <= t for t in earlier_terms)
            coding.append(levels[has_contrasts:])
            is_first_factor = False
        earlier_terms.append(set(term))
        yield coding
