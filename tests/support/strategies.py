"""Hypothesis strategies for typical inputs and for floating-point edge cases."""

from hypothesis import strategies as st

all_doubles = st.floats(allow_nan=False, allow_infinity=False)
decimals = st.builds(lambda m, k: m / 10**k, st.integers(-(10**15), 10**15), st.integers(0, 16))
cents = st.integers(-100_000, 100_000).map(lambda m: m / 100)
any_input = st.one_of(cents, decimals, st.floats(-1e3, 1e3), all_doubles)


def point_lists(values=any_input, min_size=2, max_size=12):
    """Pairs with at least two different x."""
    pairs = st.lists(st.tuples(values, values), min_size=min_size, max_size=max_size)
    return pairs.filter(lambda points: len({x for x, _ in points}) > 1)
