"""A lock shared by worker processes and their threads."""

import errno
import fcntl
import os
import tempfile
import threading
import time
import weakref

_RETRY_INTERVAL_SECONDS = 0.001


class ProcessLock:
    """Create it before forking. The kernel releases it if the holding process is killed."""

    def __init__(self) -> None:
        self._thread_lock = threading.Lock()
        with tempfile.TemporaryFile() as file:
            self._descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self._descriptor).atexit = False

    def __enter__(self) -> None:
        self._thread_lock.acquire()
        while True:
            try:
                fcntl.lockf(self._descriptor, fcntl.LOCK_EX)
                return
            except OSError as error:
                # The kernel tracks owners by process, so it reports a false deadlock when each of two
                # processes holds a lock for which another thread of the other is waiting.
                if error.errno != errno.EDEADLK:
                    self._thread_lock.release()
                    raise
            time.sleep(_RETRY_INTERVAL_SECONDS)

    def __exit__(self, *_: object) -> None:
        fcntl.lockf(self._descriptor, fcntl.LOCK_UN)
        self._thread_lock.release()
