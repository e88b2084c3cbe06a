"""The first start, while the kernels are being compiled."""

import subprocess
import threading

import pytest

from cghdesk.gui.runtime.jobs import Job
from cghdesk.model.progress import silent
from cghdesk.workflow.compiling import Compiler, compile_kernels
from tests.gui.driver import Driver


def test_the_wait_ends_with_the_usual_methods_while_the_child_compiles_the_rest(monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    steps = []
    with Compiler() as compiler:
        compiler.wait_for_usual_methods(lambda _, step: steps.append(step))
        assert "only once" in steps[0]
        assert compiler._child.poll() is None
    assert compiler._child.poll() is not None
    with Compiler() as compiler:
        compiler.wait_for_usual_methods(lambda *_: pytest.fail("it waited again"))


def test_no_child_is_started_once_all_is_compiled(monkeypatch):
    compile_kernels()
    monkeypatch.setattr(subprocess, "Popen", None)
    with Compiler() as compiler:
        compiler.wait_for_usual_methods(silent)


def test_a_wait_is_explained_in_the_middle_of_a_window_that_has_nothing_to_show(qtbot):
    user = Driver()
    notice = user.window.wait_notice
    user.window.switcher.start_draft("Untitled", then=None)
    user.settle()
    may_end = threading.Event()

    def work(progress):
        while not may_end.wait(0.01):
            progress(0, "Preparing the methods")

    user.controller.batches.submit(Job(work, cancellable=True))
    try:
        qtbot.waitUntil(lambda: notice.isVisible() and notice.step.text() == "Preparing the methods")
        assert notice.geometry().contains(user.views.rect().center())
    finally:
        may_end.set()
    user.settle()
    assert not notice.isVisible()
    user.close()
