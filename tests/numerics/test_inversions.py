from itertools import combinations

import numpy as np
import pytest

from fitline.numerics.inversions import count_inversions, find_inversions


@pytest.mark.parametrize("length", [*range(2, 20), 63, 64, 65, 100])
def test_inversions_of_a_random_permutation_match_the_definition(length):
    permutation = np.random.default_rng(length).permutation(length).astype(np.int32)
    expected = sorted((a, b) for a, b in combinations(permutation.tolist(), 2) if a > b)
    assert count_inversions(permutation) == len(expected)
    assert sorted(zip(*find_inversions(permutation, np.arange(len(expected))), strict=True)) == expected


def test_count_inversions_of_a_long_reversal_exceeds_32_bits():
    assert count_inversions(np.arange(100_000, dtype=np.int32)[::-1]) == 100_000 * 99_999 // 2
