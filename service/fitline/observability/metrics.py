"""Request metrics, in shared memory so that they cover all workers and survive worker restarts.

prometheus-client's own multi-process mode maps files, and so crashes a worker when the disk is full.
"""

import mmap
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from msgspec import Struct
lazy from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily

from fitline.observability.process_lock import ProcessLock

OTHER_LABEL = "other"
BUCKET_SECONDS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

_STATUS_COUNT = 600
# If the log cannot be written, the oldest requests are dropped.
_MAX_QUEUED_RECORDS = 100_000


class RequestRecord(Struct, gc=False):
    """`route` is the URL rule, never the path, which may contain a learner's ID."""

    time: Any
    request_id: str
    method: str
    route: str
    status: int
    seconds: float
    bytes: int
    level: str = "info"
    message: str = "request"


def drain_queue(queue: deque[RequestRecord]) -> list[RequestRecord]:
    """Safe for one consumer thread at a time, while other threads append."""
    return [queue.popleft() for _ in range(len(queue))]


class Metrics:
    """Requests are only queued in `pending`. `count_pending` moves them in bulk to `counted`."""

    def __init__(self, routes: Iterable[tuple[str, str]]) -> None:
        self.pending: deque[RequestRecord] = deque(maxlen=_MAX_QUEUED_RECORDS)
        self.counted: deque[RequestRecord] = deque(maxlen=_MAX_QUEUED_RECORDS)
        self._route_indices = {
            route: index for index, route in enumerate([(OTHER_LABEL, OTHER_LABEL), *sorted(set(routes))])
        }
        self._lock = ProcessLock()
        # One row per route: counts by status, counts by histogram bucket, and the total duration.
        width = _STATUS_COUNT + len(BUCKET_SECONDS) + 2
        self._table = np.frombuffer(mmap.mmap(-1, 8 * width * len(self._route_indices))).reshape(-1, width)

    def count_pending(self) -> None:
        if not self.pending:
            return
        with self._lock:
            records = drain_queue(self.pending)
            indices = np.array(
                [self._route_indices.get((record.method, record.route), 0) for record in records], int
            )
            seconds = np.array([record.seconds for record in records], float)
            np.add.at(self._table, (indices, np.array([record.status for record in records], int)), 1.0)
            np.add.at(self._table, (indices, _STATUS_COUNT + np.searchsorted(BUCKET_SECONDS, seconds)), 1.0)
            np.add.at(self._table[:, -1], indices, seconds)
            self.counted.extend(records)

    def collect(self) -> Iterator[Any]:
        """Implements prometheus-client's `Collector` interface."""
        self.count_pending()
        with self._lock:
            table = self._table.copy()
        labels = ["method", "route"]
        counter = CounterMetricFamily("fitline_requests", "Completed requests.", labels=[*labels, "status"])
        histogram = HistogramMetricFamily(
            "fitline_request_seconds", "Time from request headers to last response byte.", labels=labels
        )
        bounds = [*(str(float(bound)) for bound in BUCKET_SECONDS), "+Inf"]
        for route, row in zip(self._route_indices, table, strict=True):
            for status in np.flatnonzero(row[:_STATUS_COUNT]):
                counter.add_metric([*route, str(status)], row[status])
            if row.any():
                histogram.add_metric(
                    route, list(zip(bounds, accumulate(row[_STATUS_COUNT:-1]), strict=True)), row[-1]
                )
        yield from (counter, histogram)
