"""The polynomial identities that relate the summary statistics."""

import re
from functools import cache

from msgspec import Struct

from fitline.regression.summary.definitions import SpreadName, get_swapped_name

# Each also holds with x and y exchanged. The first that determines a value is used, so the textbook forms
# come first. The rest follow from them, and avoid solving two equations simultaneously.
_EQUATIONS = """
sum_x = n·mean_x
sxy = slope·sxx
covariance = slope·variance_x
mean_y = intercept + slope·mean_x
variance_x = sd_x²
r_squared = r²
slope·sd_x = r·sd_y
covariance = r·sd_x·sd_y
r_squared = slope·x_on_y_slope
sxx = sum_xx − n·mean_x²
sxy = sum_xy − n·mean_x·mean_y
sxx = divisor·variance_x
sxy = divisor·covariance
slope²·variance_x = r_squared·variance_y
slope²·sxx = r_squared·syy
covariance² = r_squared·variance_x·variance_y
sxy² = r_squared·sxx·syy
mean_x = x_on_y_intercept + x_on_y_slope·intercept + r_squared·mean_x
sum_y = n·intercept + slope·sum_x
sum_xy = intercept·sum_x + slope·sum_xx
sxx = sum_xx − mean_x·sum_x
sxy = sum_xy − mean_x·sum_y
n·sxx = n·sum_xx − sum_x²
n·sxy = n·sum_xy − sum_x·sum_y
sum_xx = divisor·variance_x + n·mean_x²
sum_xy = divisor·covariance + n·mean_x·mean_y
n·sum_xx = n·divisor·variance_x + sum_x²
n·sum_xy = n·divisor·covariance + sum_x·sum_y
sum_yy = intercept·sum_y + slope·sum_xy + syy − r_squared·syy
"""
NAME_PATTERN = re.compile("[a-z_]+")

# An integer coefficient and the variables that it multiplies. A squared variable is listed twice.
type Monomial = tuple[int, tuple[str, ...]]


class Relation(Struct, frozen=True):
    """The equation Σ monomials = 0."""

    text: str
    monomials: tuple[Monomial, ...]
    names: frozenset[str]


@cache
def get_relations(spread: SpreadName | None) -> tuple[Relation, ...]:
    relations: dict[frozenset[Monomial], Relation] = {}
    for equation in _EQUATIONS.strip().splitlines():
        for text in (equation, NAME_PATTERN.sub(lambda match: get_swapped_name(match[0]), equation)):
            relation = _parse_relation(text, spread)
            relations.setdefault(frozenset(relation.monomials), relation)
    return tuple(relations.values())


@cache
def index_relations(spread: SpreadName | None) -> dict[str, set[int]]:
    """Map each variable to the indices in `get_relations` of the relations that contain it."""
    indices: dict[str, set[int]] = {}
    for index, relation in enumerate(get_relations(spread)):
        for name in relation.names:
            indices.setdefault(name, set()).add(index)
    return indices


def _parse_relation(text: str, spread: SpreadName | None) -> Relation:
    """If `spread` is known, `divisor` is replaced by n or by n − 1."""
    monomials: list[Monomial] = []
    for side, sign in zip(text.split(" = "), (1, -1), strict=True):
        for product in side.replace(" − ", " + −").split(" + "):
            coefficient = -sign if product.startswith("−") else sign
            names = NAME_PATTERN.findall(re.sub("([a-z_]+)²", r"\1·\1", product))
            if spread and "divisor" in names:
                names.remove("divisor")
                if spread == "sample":
                    monomials.append((-coefficient, tuple(sorted(names))))
                names.append("n")
            monomials.append((coefficient, tuple(sorted(names))))
    if spread:
        text = text.replace("divisor", "n" if spread == "population" else "(n − 1)")
    return Relation(text, tuple(monomials), frozenset(NAME_PATTERN.findall(text)))
