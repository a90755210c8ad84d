"""Limits the connections that exports hold, and reserves some for workspaces that have none."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

MAX_EXPORTS = 12
# Once this many are running, only a workspace with no export in progress may start one.
MAX_SHARED_EXPORTS = 6


class ExportLimiter:
    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._released = threading.Condition()

    @contextmanager
    def acquire_slot(self, workspace_id: int, timeout: float) -> Iterator[None]:
        with self._released:
            if not self._released.wait_for(lambda: self._has_free_slot(workspace_id), timeout):
                raise exc.TimeoutError("too many exports are in progress")
            self._counts[workspace_id] += 1
        try:
            yield
        finally:
            with self._released:
                self._counts -= Counter([workspace_id])
                self._released.notify_all()

    def _has_free_slot(self, workspace_id: int) -> bool:
        return self._counts.total() < (MAX_SHARED_EXPORTS if self._counts[workspace_id] else MAX_EXPORTS)
