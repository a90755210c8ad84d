"""Admission control: few expensive requests run at a time, which bounds a worker's memory.

Inexpensive requests take no slot, so they never queue behind expensive ones.
"""

import math
import sys
import threading
import time

from fitline.errors import UnavailableError

MAX_CONCURRENCY = 2
MAX_QUEUE_LENGTH = 128
QUEUE_TIMEOUT_SECONDS = 30.0
# A request with more estimated work than this needs a slot.
EXPENSIVE_SECONDS = 0.02
IDLE_SECONDS = 3.0

# A small request reacquires the GIL after each system call, and waits one switch interval each time.
_BUSY_SWITCH_INTERVAL, _DEFAULT_SWITCH_INTERVAL = 0.0005, sys.getswitchinterval()


class ConcurrencyLimiter:
    """One worker's slots, with a bounded queue."""

    def __init__(self) -> None:
        # Requests that hold a slot or wait for one.
        self.request_count = 0
        self._slots = threading.Semaphore(MAX_CONCURRENCY)
        self._count_lock = threading.Lock()
        self._last_use_time = math.inf

    def acquire_slot(self) -> None:
        is_queued = self._update_request_count(+1) <= MAX_CONCURRENCY + MAX_QUEUE_LENGTH
        if not (is_queued and self._slots.acquire(timeout=QUEUE_TIMEOUT_SECONDS)):
            self._update_request_count(-1)
            raise UnavailableError("Too many expensive requests are queued. Try again shortly.")

    def release_slot(self) -> None:
        self._slots.release()
        self._update_request_count(-1)

    def has_become_idle(self) -> bool:
        """True once, IDLE_SECONDS after the last slot was released."""
        if self.request_count or time.monotonic() < self._last_use_time + IDLE_SECONDS:
            return False
        self._last_use_time = math.inf
        return True

    def _update_request_count(self, change: int) -> int:
        with self._count_lock:
            self.request_count += change
            self._last_use_time = time.monotonic()
            sys.setswitchinterval(_BUSY_SWITCH_INTERVAL if self.request_count else _DEFAULT_SWITCH_INTERVAL)
            return self.request_count


def is_expensive(estimated_seconds: float) -> bool:
    return estimated_seconds > EXPENSIVE_SECONDS


class Admission:
    """One request's use of the limiter: at most one slot, held until its response is built.

    Acquiring can block, so it must not happen while the request holds a database connection.
    """

    __slots__ = ("_has_slot", "_limiter")

    def __init__(self, limiter: ConcurrencyLimiter) -> None:
        self._limiter, self._has_slot = limiter, False

    def acquire_slot(self) -> None:
        if not self._has_slot:
            self._limiter.acquire_slot()
            self._has_slot = True

    def admit_work(self, estimated_seconds: float) -> None:
        """Acquire a slot if the work is expensive."""
        if is_expensive(estimated_seconds):
            self.acquire_slot()

    def release_slot(self) -> None:
        if self._has_slot:
            self._has_slot = False
            self._limiter.release_slot()
