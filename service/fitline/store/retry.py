"""Retries a task in a background thread until it succeeds."""

import threading
from collections.abc import Callable

RETRY_INTERVAL_SECONDS = 0.25


class RetryingTask:
    """`task` returns whether it succeeded. The thread exists only while a run is pending."""

    def __init__(self, task: Callable[[], bool]) -> None:
        self._task = task
        self._lock = threading.Lock()
        self._cancelled = threading.Event()
        self._thread: threading.Thread | None = None
        self._is_requested = False

    def schedule(self) -> None:
        """Ensure that a run which starts after this call succeeds eventually."""
        with self._lock:
            self._is_requested = True
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="fitline-retry", daemon=True)
                self._thread.start()

    def wait(self, timeout: float | None = None) -> None:
        if thread := self._thread:
            thread.join(timeout)

    def cancel(self) -> None:
        self._cancelled.set()
        self.wait()
        self._cancelled.clear()

    def _run(self) -> None:
        while not self._cancelled.wait(RETRY_INTERVAL_SECONDS):
            self._is_requested = False
            if self._task():
                with self._lock:
                    if not self._is_requested:
                        self._thread = None
                        return
