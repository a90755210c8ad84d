"""A small cache in one worker's memory, whose entries expire even when no request arrives."""

import threading
from collections.abc import Hashable


class ExpiringCache[V]:
    """The oldest entry is evicted first. `put` restarts an entry's time to live."""

    def __init__(self, max_entries: int, ttl_seconds: float) -> None:
        self.max_entries, self.ttl_seconds = max_entries, ttl_seconds
        self._entries: dict[Hashable, tuple[V, threading.Timer]] = {}
        self._lock = threading.RLock()

    def get(self, key: Hashable) -> V | None:
        entry = self._entries.get(key)
        return entry[0] if entry else None

    def put(self, key: Hashable, value: V) -> None:
        timer = threading.Timer(self.ttl_seconds, self.remove, [key])
        timer.daemon = True
        with self._lock:
            self.remove(key)
            if len(self._entries) >= self.max_entries:
                self.remove(next(iter(self._entries)))
            self._entries[key] = value, timer
        timer.start()

    def remove(self, key: Hashable) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                entry[1].cancel()
