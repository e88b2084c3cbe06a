import threading
import weakref

import pytest
from PySide6.QtCore import QObject

from cghdesk.gui.runtime.jobs import Job, JobQueue
from cghdesk.model.errors import Cancelled


class Dialog:
    """Stands for a closed dialog, which only its job still holds."""

    def show(self, _):
        pass


@pytest.fixture
def jobs(qapp):
    parent = QObject()
    jobs = JobQueue(parent)
    yield jobs
    jobs.close()


@pytest.mark.parametrize("error", [None, ValueError, Cancelled])
def test_what_a_job_holds_dies_on_the_windows_thread(qtbot, jobs, error):
    died_on = []

    def work(_):
        if error:
            raise error

    for _ in range(20):
        dialog = Dialog()
        weakref.finalize(dialog, lambda: died_on.append(threading.current_thread()))
        jobs.submit(Job(work, on_done=dialog.show))
        del dialog
        qtbot.waitUntil(lambda: not jobs.jobs)
    assert died_on == [threading.main_thread()] * 20


def test_each_job_gets_its_own_outcome_though_a_callback_handles_events(qtbot, jobs):
    outcomes = []

    def wait_for_the_others(output):
        outcomes.append(output)
        qtbot.waitUntil(lambda: len(jobs.jobs) == 1)

    jobs.submit(Job(lambda _: "first", on_done=wait_for_the_others))
    jobs.submit(Job(lambda _: int("second"), on_failed=lambda error: outcomes.append(type(error))))
    jobs.submit(Job(lambda _: "third", on_done=outcomes.append))
    qtbot.waitUntil(lambda: not jobs.jobs)
    assert outcomes == ["first", ValueError, "third"]
