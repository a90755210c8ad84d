"""Deterministic sampling of rows."""

import math

import numpy as np
from numpy.typing import NDArray


def sample_indices(row_count: int, max_size: int) -> NDArray[np.intp]:
    """Return one index from each of `max_size` equal strata, or every index if `row_count` is no larger."""
    size = min(row_count, max_size)
    # A fixed stride could alias with a cycle in the data; golden-ratio offsets cannot.
    offsets = np.arange(size) * (math.sqrt(5) - 1) / 2 % 1
    edges = np.arange(size + 1) * row_count // size
    return edges[:-1] + (offsets * np.diff(edges)).astype(np.intp)
