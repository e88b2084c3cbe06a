"""Works on several samples at once, and hands them back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

USUAL_JOBS = min(os.cpu_count() or 1, 4)  # each holds an array in memory, and more gain little
BACKGROUND_JOBS = max(USUAL_JOBS - 1, 1)  # leaves a core to the window


def ordered_map(work: Callable[[Item], Output], items: Iterable[Item], jobs: int) -> Iterator[Output]:
    """Runs only a little ahead of its reader, so that memory stays bounded however many items there are."""
    pool = ThreadPoolExecutor(jobs)
    running: deque[Future[Output]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            # Waits for the oldest only when every thread has its next item.
            while running and (len(running) > jobs or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
