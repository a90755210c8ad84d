from itertools import combinations, product
from math import comb

import numpy as np
from gmpy2 import mpq

from fitline.numerics.budget import Budget
from fitline.numerics.definiteness import compute_semidefinite_rank


def compute_rank(rows):
    return compute_semidefinite_rank([list(map(mpq, row)) for row in rows], Budget(5), "")


def test_rank_of_small_matrices_agrees_with_their_principal_minors():
    subsets = [subset for size in (1, 2, 3) for subset in combinations(range(3), size)]
    for a, b, c, d, e, f in product((0, 1), (0, 1), (-1, 0, 2), *[(-1, 0, 1)] * 3):
        matrix = np.array([[a, d, e], [d, b, f], [e, f, c]])
        is_semidefinite = all(round(np.linalg.det(matrix[np.ix_(s, s)])) >= 0 for s in subsets)
        assert compute_rank(matrix.tolist()) == (np.linalg.matrix_rank(matrix) if is_semidefinite else None)


def test_hilbert_matrix_is_definite_until_its_last_pivot_is_removed():
    size = 60
    rows = [[mpq(1, i + j + 1) for j in range(size)] for i in range(size)]
    assert compute_rank(rows) == size
    last_pivot = mpq(1, (2 * size - 1) * comb(2 * size - 2, size - 1) ** 2)
    rows[-1][-1] -= last_pivot
    assert compute_rank(rows) == size - 1
    rows[-1][-1] -= last_pivot / 10**40
    assert compute_rank(rows) is None
