"""Work off the window's thread. A lane runs its jobs in order, and a job replaces earlier ones on its topic."""

import gc
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal

from cghdesk.model.errors import Cancelled
from cghdesk.model.progress import Progress

_REPORT_EVERY = 0.08  # seconds; the progress bar needs no more


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None = None
    title: str = ""  # a job with a title shows its progress, and Cancel stops it
    topic: str = ""
    ended: Callable[[], object] | None = None  # called whatever the outcome
    failed: Callable[[Exception], object] | None = None  # instead of the usual message
    project: bool = False  # it works on the open project, and must end before that closes
    stop: threading.Event = field(default_factory=threading.Event)


class JobQueue(QThread):
    progressed = Signal(float, str)
    changed = Signal()
    failed = Signal(object)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._open, self._resume = True, 0.0
        self.start()

    def submit(self, job: Job) -> None:
        if not self._open:
            return
        for earlier in self.jobs:
            if job.topic and earlier.topic == job.topic:
                earlier.stop.set()
        self.jobs.append(job)
        self._queue.put(job)
        self.changed.emit()

    def cancel(self, untitled_too: bool = False) -> None:
        for job in self.jobs:
            if job.title or untitled_too:
                job.stop.set()

    def give_way(self, seconds: float) -> None:
        """Holds the running job at its next cancel point, for the window is several times slower beside it."""
        self._resume = time.monotonic() + seconds

    def close(self) -> None:
        """Jobs that were not cancelled still run, but nobody is called back."""
        self._open = False
        self._queue.put(None)
        self.wait()
        self.jobs.clear()

    def run(self) -> None:
        while job := self._queue.get():
            output = error = None
            try:
                progress = self._progress(job)
                progress(0, job.title)
                output = job.work(progress)
            except Exception as caught:
                error = caught
            self._ended.emit(job, output, error)
            del job, output, error

    def _progress(self, job: Job) -> Progress:
        reported = 0.0

        def progress(done: float, step: str) -> None:
            nonlocal reported
            while time.monotonic() < self._resume and not job.stop.wait(0.01):
                pass
            if job.stop.is_set():
                raise Cancelled
            if job.title and time.monotonic() - reported > _REPORT_EVERY:
                reported = time.monotonic()
                self.progressed.emit(done, step)

        return progress

    def _finish(self, job: Job, output: object, error: Exception | None) -> None:
        if not self._open:
            return
        try:
            if error is None and job.done and not (job.topic and job.stop.is_set()):
                job.done(output)
            elif error is not None and not isinstance(error, Cancelled):
                (job.failed or self.failed.emit)(error)
        finally:
            self.jobs.remove(job)
            if job.ended:
                job.ended()
            self.changed.emit()


class Collector(QTimer):
    """Collects garbage on the window's thread alone, for a Qt object that dies on a worker crashes the process."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 30_000:
            # So many new objects are libraries or a project. They stay, and searching them would stall the window.
            gc.freeze()
        elif young > 700:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)

    def close(self) -> None:
        self.stop()
        gc.unfreeze()
        gc.enable()
