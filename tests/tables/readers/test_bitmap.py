import numpy as np
import pytest

from fitline.tables.readers.bitmap import Bitmap, find_positions


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 300_001])
@pytest.mark.parametrize("density", [0, 0.01, 0.5, 1])
def test_bitmap_queries_at_any_density_match_a_linear_scan(length, density):
    is_match = np.random.default_rng(length).random(length) < density
    data, expected = np.where(is_match, 44, 48).astype(np.uint8), np.flatnonzero(is_match)
    bitmap = Bitmap(data, 44)

    assert np.array_equal(find_positions(data, 44), expected)
    assert np.array_equal(bitmap.select_positions(np.arange(len(expected))), expected)
    assert np.array_equal(bitmap.compute_ranks(np.arange(length + 1)), np.append(0, is_match.cumsum()))
