import multiprocessing
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from fitline.observability.process_lock import ProcessLock

TIMEOUT_SECONDS = 60
# Long enough for the other thread to block in the kernel.
HOLD_SECONDS = 0.2


def acquire_and_release(lock):
    with lock:
        pass


def hold_and_contend(held_lock, other_lock, barrier):
    """Holds `held_lock` in this thread while another thread waits for `other_lock`."""
    with ThreadPoolExecutor(1) as pool, held_lock:
        barrier.wait(TIMEOUT_SECONDS)
        future = pool.submit(acquire_and_release, other_lock)
        wait([future], HOLD_SECONDS)
    future.result()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_of_two_processes_waiting_for_each_others_lock_acquire_both():
    """The kernel tracks lock owners by process, so it reports this as a deadlock."""
    context, first, second = multiprocessing.get_context("fork"), ProcessLock(), ProcessLock()
    barrier = context.Barrier(2)
    child = context.Process(target=hold_and_contend, args=(second, first, barrier), daemon=True)
    child.start()
    hold_and_contend(first, second, barrier)
    child.join(TIMEOUT_SECONDS)
    assert child.exitcode == 0
