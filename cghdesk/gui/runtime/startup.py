"""All that the window does to open quickly, and to keep answering beside its workers.

It opens without pandas, scipy and numba, and loads them on a worker. Until `has_methods` is true, the window's own
thread must name none of the modules of `workflow.startup`, for it would then wait for that loading.
"""

import gc
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cghdesk.gui.runtime.jobs import Job, JobQueue
from cghdesk.workflow import startup
from cghdesk.workflow.compiling import Compiler
from cghdesk.workflow.tables import load_usual_tables
from cghdesk.workflow.workbench import Workbench

FIRST_PAINT_DELAY = 50  # ms that the window has to itself, before any work begins

_COLLECT_INTERVAL = 500  # ms
_YOUNG_THRESHOLD = 700  # new objects before a collection, as in Python 3.11's own collector
_OLDER_THRESHOLD = 10  # collections of one generation before the next is searched too
_FREEZE_THRESHOLD = 30_000  # so many new objects are libraries or a project


class Startup(QObject):
    methods_loaded = Signal()

    def __init__(self, parent: QObject, *, loading_queue: JobQueue, analysis_queue: JobQueue) -> None:
        super().__init__(parent)
        self.has_methods = False
        self._loading_queue = loading_queue
        self._analysis_queue = analysis_queue

    def begin(self) -> None:
        self._loading_queue.submit(Job(startup.load_methods, on_done=self._announce_methods))
        self._loading_queue.submit(Job(lambda _: Workbench.clear_unfinished_files()))

    def wait_for(self, compiler: Compiler) -> None:
        """Analyses queue behind this, and so find their kernels compiled."""
        self._analysis_queue.submit(Job(compiler.wait_for_usual_methods, cancellable=True))

    def load_tables(self, genome: str) -> None:
        """Those that a sample on this genome will need, while it still waits for the compiler."""
        self._loading_queue.submit(Job(partial(load_usual_tables, genome)))

    def _announce_methods(self, _: None) -> None:
        self.has_methods = True
        self.methods_loaded.emit()


class GarbageCollector(QTimer):
    """Collects garbage on the window's thread alone, for a Qt object that dies on a worker crashes the process."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_COLLECT_INTERVAL)
        self.timeout.connect(self._collect)
        gc.disable()
        self.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young <= _YOUNG_THRESHOLD:
            return
        if young > _FREEZE_THRESHOLD:
            gc.freeze()  # they stay, and searching them would stall the window
        elif old > _OLDER_THRESHOLD:
            gc.collect(2)
        elif middle > _OLDER_THRESHOLD:
            gc.collect(1)
        else:
            gc.collect(0)

    def close(self) -> None:
        self.stop()
        gc.unfreeze()
        gc.enable()
