"""Work off the window's thread. A queue runs its jobs in order, and a job replaces earlier ones on its topic."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, Signal

from cghdesk.model.errors import Cancelled
from cghdesk.model.progress import Progress

_REPORT_INTERVAL = 0.08  # seconds; the progress bar needs no more
_PAUSE_STEP = 0.01  # seconds for which a paused job sleeps before it looks again


@dataclass(eq=False)
class Job:
    """`work` runs on the queue's thread, and the callbacks on the window's."""

    work: Callable[[Progress], Any]
    _: KW_ONLY
    on_done: Callable[[Any], object] | None = None  # with what the work returned
    on_failed: Callable[[Exception], object] | None = None  # instead of the queue's `failed` signal
    on_ended: Callable[[], object] | None = None  # last, whatever the outcome
    cancellable: bool = False  # its progress is shown, with a Cancel button that stops it
    title: str = ""  # shown with the progress, until the work names a step
    topic: str = ""
    uses_project: bool = False  # it must end before the open project closes
    cancelled: threading.Event = field(default_factory=threading.Event, init=False)

    def cancel(self) -> None:
        """The work stops when it next reports progress."""
        self.cancelled.set()


class JobQueue(QThread):
    progressed = Signal(float, str)
    changed = Signal()
    failed = Signal(object)
    _ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []  # waiting or running
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._outcomes: deque[tuple[Job, object, Exception | None]] = deque()  # one for each `_ended` on its way
        self._is_open = True
        self._paused_until = 0.0
        self._ended.connect(self._call_back, Qt.ConnectionType.QueuedConnection)
        self.start()

    def submit(self, job: Job) -> None:
        if not self._is_open:
            return
        for earlier in self.jobs:
            if job.topic and earlier.topic == job.topic:
                earlier.cancel()
        self.jobs.append(job)
        self._queue.put(job)
        self.changed.emit()

    def cancel(self) -> None:
        """Stops the jobs that the user may cancel."""
        for job in self.jobs:
            if job.cancellable:
                job.cancel()

    def cancel_all(self) -> None:
        for job in self.jobs:
            job.cancel()

    def pause(self, seconds: float) -> None:
        """Holds the running job at its next cancel point, for the window is several times slower beside it."""
        self._paused_until = time.monotonic() + seconds

    def close(self) -> None:
        """Jobs that were not cancelled still run, but nobody is called back."""
        self._is_open = False
        self._queue.put(None)
        self.wait()
        self.jobs.clear()
        self._outcomes.clear()

    def run(self) -> None:
        # This thread lets go of a job before it says that the job ended. The job may be all that holds a closed
        # dialog, and a Qt object that dies on a worker crashes the process.
        while self._run_next_job():
            self._ended.emit()

    def _run_next_job(self) -> bool:
        """Waits for a job, runs it and leaves its outcome for the window's thread. False once the queue is closed."""
        job = self._queue.get()
        if job is None:
            return False
        try:
            progress = self._progress_for(job)
            progress(0, job.title)
            self._outcomes.append((job, job.work(progress), None))
        except Exception as error:
            self._outcomes.append((job, None, error))
        return True

    def _progress_for(self, job: Job) -> Progress:
        last_report = 0.0

        def progress(done: float, step: str) -> None:
            nonlocal last_report
            while time.monotonic() < self._paused_until and not job.cancelled.is_set():
                job.cancelled.wait(_PAUSE_STEP)
            if job.cancelled.is_set():
                raise Cancelled
            if job.cancellable and time.monotonic() - last_report > _REPORT_INTERVAL:
                last_report = time.monotonic()
                self.progressed.emit(done, step)

        return progress

    def _call_back(self) -> None:
        if not self._is_open:
            return
        job, output, error = self._outcomes.popleft()
        try:
            if error is None:
                superseded = job.topic and job.cancelled.is_set()
                if job.on_done and not superseded:
                    job.on_done(output)
            elif not isinstance(error, Cancelled):
                report = job.on_failed or self.failed.emit
                report(error)
        finally:
            self.jobs.remove(job)
            if job.on_ended:
                job.on_ended()
            self.changed.emit()
