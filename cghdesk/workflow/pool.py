"""Works on several samples at once, and hands them back in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

USUAL_JOBS = min(os.cpu_count() or 1, 4)  # each holds an array in memory, and more gain little
BACKGROUND_JOBS = max(USUAL_JOBS - 1, 1)  # leaves a core to the window
_CANCEL_INTERVAL = 0.1  # seconds
_SWITCH_INTERVAL = 0.0002  # seconds


def shorten_switch_interval() -> None:
    """Makes a busy thread hand over often, so that neither the window nor another sample waits long for Python."""
    sys.setswitchinterval(_SWITCH_INTERVAL)


def ordered_map(
    work: Callable[[Item], Output], items: Iterable[Item], jobs: int, cancel_point: Callable[[], None]
) -> Iterator[Output]:
    """Runs only a little ahead of its reader, so that memory stays bounded however many items there are.

    Once cancelled, it does not wait for the threads, for a step over millions of probes takes seconds. They end at
    their own next cancel point, so `work` must change nothing that the caller relies on.
    """
    pool = ThreadPoolExecutor(jobs)
    running: deque[Future[Output]] = deque()

    def oldest() -> Output:
        while not wait([running[0]], _CANCEL_INTERVAL).done:
            cancel_point()
        return running.popleft().result()

    try:
        for item in items:
            running.append(pool.submit(work, item))
            # Waits for the oldest only when every thread has its next item.
            while running and (len(running) > jobs or running[0].done()):
                yield oldest()
        while running:
            yield oldest()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
