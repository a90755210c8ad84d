"""Exact linear algebra on large rational matrices, by FLINT's modular algorithms."""

import secrets
from collections.abc import Sequence
from math import sumprod

from gmpy2 import lcm, mpq, next_prime
lazy import flint

from fitline.numerics.budget import (
    Budget,
    CostHint,
    estimate_multiplication_seconds,
    estimate_rational_seconds,
)
from fitline.numerics.cross_products import LinearCombination
from fitline.numerics.rational import Rational

type Rows = Sequence[Sequence[Rational]]

_PRIME_BITS = 61
# Measured: FLINT multiplies matrices at least this much faster than gmpy2 multiplies their entries.
_MATRIX_PRODUCT_SPEEDUP = 4
# Measured: to convert one entry between gmpy2 and FLINT.
CONVERSION_SECONDS = 2e-6
# Measured, for each entry of the matrix and bit of the solution: a lifting step, and each word of the entry.
_LIFTING_SECONDS, _LIFTING_WORD_SECONDS = 3e-10, 2.5e-10


def to_flint_matrix(rows: Rows) -> flint.fmpq_mat:
    return flint.fmpq_mat([[flint.fmpq(int(v.numerator), int(v.denominator)) for v in row] for row in rows])


def from_flint_matrix(matrix: flint.fmpq_mat) -> list[list[Rational]]:
    return [[mpq(int(value.p), int(value.q)) for value in row] for row in matrix.tolist()]


def clear_denominators(values: Sequence[Rational]) -> tuple[list[int], int]:
    """Return the numerators of `values` over their least common denominator, and that denominator."""
    denominator = lcm(*[value.denominator for value in values])
    return [int(value.numerator * (denominator // value.denominator)) for value in values], int(denominator)


def estimate_solve_seconds(rows: Rows) -> float:
    """Estimate `solve_exactly`. The determinant has about as many bits as the diagonal has in all."""
    size = len(rows)
    bits = sum(max(map(abs, clear_denominators(row)[0])).bit_length() for row in rows)
    lifting_seconds = size**2 * bits * (_LIFTING_SECONDS + _LIFTING_WORD_SECONDS * bits / size / 64)
    unknown_count = len(rows[0]) - size
    return unknown_count * (lifting_seconds + 2 * size * estimate_rational_seconds(bits))


def solve_exactly(rows: Rows, budget: Budget, hint: CostHint) -> list[list[Rational]]:
    """Return A⁻¹B for the augmented matrix `rows` = [A B]. A must be square and nonsingular."""
    size = len(rows)
    budget.spend(estimate_solve_seconds(rows) + size * len(rows[0]) * CONVERSION_SECONDS, hint)
    a, b = to_flint_matrix([row[:size] for row in rows]), to_flint_matrix([row[size:] for row in rows])
    return from_flint_matrix(a.solve(b))


def find_dependent_columns(gram: Rows, budget: Budget, hint: CostHint) -> dict[int, LinearCombination]:
    """Return each column of X that is a combination of earlier ones, with its factors. `gram` is XᵀWX.

    Columns that are independent modulo a prime are independent. Each dependency is then solved and verified
    in rationals. A prime that happens to divide a minor fails that check, so it never affects the result.
    """
    while True:
        budget.spend(len(gram) ** 2 * CONVERSION_SECONDS, hint)
        dependencies: dict[int, LinearCombination] = {}
        for support, columns in _find_modular_supports(gram).items():
            rows = [[gram[i][j] for j in (*support, *columns)] for i in support]
            solution = solve_exactly(rows, budget, hint) if support else []
            for k, column in enumerate(columns):
                dependencies[column] = {i: row[k] for i, row in zip(support, solution, strict=True)}
        # The residual sum of squares of each dependent column must be 0.
        if all(
            gram[column][column] == sum(gram[column][i] * factor for i, factor in factors.items())
            for column, factors in dependencies.items()
        ):
            return dict(sorted(dependencies.items()))


def _find_modular_supports(gram: Rows) -> dict[tuple[int, ...], list[int]]:
    """Group the columns that are dependent modulo a random prime by the columns that they depend on."""
    prime = int(next_prime(secrets.randbits(_PRIME_BITS) | 1 << _PRIME_BITS))
    echelon, rank = flint.nmod_mat(flint.fmpz_mat([clear_denominators(row)[0] for row in gram]), prime).rref()
    pivots: list[int] = []
    supports: dict[tuple[int, ...], list[int]] = {}
    for column in range(len(gram)):
        if len(pivots) < rank and int(echelon[len(pivots), column]):
            pivots.append(column)
        else:
            support = tuple(pivot for row, pivot in enumerate(pivots) if int(echelon[row, column]))
            supports.setdefault(support, []).append(column)
    return supports


def find_null_space(rows: Rows) -> list[list[Rational]]:
    """Return a basis of the vectors that are orthogonal to each of `rows`."""
    basis, nullity = flint.fmpz_mat([clear_denominators(row)[0] for row in rows]).nullspace()
    vectors = basis.transpose().tolist()[:nullity]
    return [[mpq(int(value), int(max(map(abs, vector)))) for value in vector] for vector in vectors]


def compute_quadratic_forms(matrix: Rows, vectors: Rows, budget: Budget, hint: CostHint) -> list[Rational]:
    """Return vᵀ·matrix·v for each v of `vectors`."""
    size = len(matrix)
    entries, scale = clear_denominators([value for row in matrix for value in row])
    numerators, denominators = zip(*map(clear_denominators, vectors), strict=True)
    bits = max(max(map(abs, row)) for row in (entries, *numerators)).bit_length()
    product_count = size * len(vectors) * (3 + size / _MATRIX_PRODUCT_SPEEDUP)
    seconds = product_count * estimate_multiplication_seconds(bits) + 3 * size**2 * CONVERSION_SECONDS
    budget.spend(seconds + size * estimate_rational_seconds(3 * bits), hint)
    products = (flint.fmpz_mat(list(numerators)) * flint.fmpz_mat(size, size, entries)).tolist()
    return [
        mpq(sumprod(map(int, product), vector), scale * denominator**2)
        for product, vector, denominator in zip(products, numerators, denominators, strict=True)
    ]
