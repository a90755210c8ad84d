"""A pseudorandom integer generator whose output is the same on every machine and in every release."""

import hmac
from collections.abc import Sequence


class DeterministicRandom:
    """HMAC-SHA-256 in counter mode. Without `secret`, one label's output reveals nothing about another's."""

    def __init__(self, secret: str, label: str) -> None:
        self._key = hmac.digest(secret.encode(), label.encode(), "sha256")
        self._counter = 0

    def draw_below(self, limit: int) -> int:
        self._counter += 1
        block = hmac.digest(self._key, self._counter.to_bytes(8, "big"), "sha256")
        return int.from_bytes(block, "big") % limit

    def draw_between(self, low: int, high: int) -> int:
        return low + self.draw_below(high - low + 1)

    def draw_item[T](self, items: Sequence[T]) -> T:
        return items[self.draw_below(len(items))]

    def shuffle_items[T](self, items: Sequence[T]) -> list[T]:
        remaining = list(items)
        return [remaining.pop(self.draw_below(len(remaining))) for _ in items]

    def sample_indices(self, count: int, limit: int) -> list[int]:
        """Return `count` distinct integers below `limit`, in ascending order, by Floyd's algorithm."""
        indices: set[int] = set()
        for upper in range(limit - count, limit):
            index = self.draw_below(upper + 1)
            indices.add(upper if index in indices else index)
        return sorted(indices)
