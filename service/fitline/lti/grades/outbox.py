"""Delivers queued scores from a background thread in each worker process."""

import atexit
import logging
import threading
import time
from datetime import timedelta

from fitline.errors import FitlineError
from fitline.lti.grades.gradebook_client import AccessTokenCache, GradebookClient
from fitline.lti.grades.score_delivery import DeliveryResult, deliver_score
from fitline.lti.protocol.http_client import PlatformHttpClient
from fitline.services.platforms import get_platform
from fitline.settings import Settings
from fitline.store.database import Database
from fitline.store.lti.platforms import Platform
from fitline.store.lti.scores import (
    QueuedScore,
    find_column_maxima,
    find_next_due_time,
    lease_score,
    record_delivery,
    release_score_lease,
)
from fitline.store.metadata import get_utc_now

# A worker is notified of its own scores. Polling finds those that another worker did not deliver.
POLL_INTERVAL_SECONDS = 30.0
MIN_POLL_INTERVAL_SECONDS = 0.05
ERROR_POLL_INTERVAL_SECONDS = 5.0
MAX_BACKOFF_SECONDS = 900
# Shorter than a score's lease.
DELIVERY_TIMEOUT_SECONDS = 90.0
# Longer than one request's timeout, and shorter than gunicorn's graceful timeout.
SHUTDOWN_TIMEOUT_SECONDS = 20.0

_logger = logging.getLogger("fitline")


class Outbox:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._access_tokens: AccessTokenCache = {}
        self._notified, self._is_stopping = threading.Event(), False
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run_loop, name="lti-outbox", daemon=True)
        self._thread.start()
        atexit.register(self.stop)

    def stop(self) -> None:
        """Wait for the current delivery, so that after a restart no score waits for its lease to expire."""
        self._is_stopping = True
        self.notify()
        if self._thread:
            self._thread.join(SHUTDOWN_TIMEOUT_SECONDS)

    def notify(self) -> None:
        self._notified.set()

    def drain(self) -> float:
        """Deliver every score that is due. Return the seconds until the next poll."""
        while (due_at := find_next_due_time(self._database)) and due_at <= get_utc_now():
            if self._is_stopping or (score := self._lease_score()) is None:
                break
            self._deliver_score(score)
        delay_seconds = (due_at - get_utc_now()).total_seconds() if due_at else POLL_INTERVAL_SECONDS
        return min(max(delay_seconds, MIN_POLL_INTERVAL_SECONDS), POLL_INTERVAL_SECONDS)

    def create_client(self, platform: Platform, line_item: str, timeout_seconds: float) -> GradebookClient:
        """All of the client's requests must end within `timeout_seconds` from now."""
        http_client = PlatformHttpClient(self._settings, platform.origins, time.monotonic() + timeout_seconds)
        return GradebookClient(self._database, platform, line_item, http_client, self._access_tokens)

    def _lease_score(self) -> QueuedScore | None:
        with self._database.begin_write() as connection:
            return lease_score(connection)

    def _deliver_score(self, score: QueuedScore) -> None:
        try:
            platform = get_platform(self._database, score.platform_id)
            gradebook = self.create_client(platform, str(score.line_item), DELIVERY_TIMEOUT_SECONDS)
            result = deliver_score(gradebook, score, *find_column_maxima(self._database, score))
        except FitlineError as error:
            result = DeliveryResult(error.detail, retryable=True)
        if result.error:
            _logger.warning(
                "score delivery to platform %s failed (retryable: %s)", score.platform_id, result.retryable
            )
        backoff = timedelta(seconds=min(2**score.failures, MAX_BACKOFF_SECONDS)) if result.retryable else None
        with self._database.begin_write() as connection:
            if result.error is None:
                record_delivery(connection, score, result.earlier_score or score.score, result.is_confirmed)
            release_score_lease(connection, score, result.error, backoff, result.maybe_sent)

    def _run_loop(self) -> None:
        while not self._is_stopping:
            try:
                delay_seconds = self.drain()
            except Exception as error:
                if not isinstance(error, FitlineError):  # the store logs database outages itself
                    _logger.exception("unexpected error in the LTI outbox")
                delay_seconds = ERROR_POLL_INTERVAL_SECONDS
            self._notified.wait(delay_seconds)
            self._notified.clear()
