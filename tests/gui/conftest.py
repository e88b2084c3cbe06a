import logging

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver
from tests.projects import array, take


@pytest.fixture
def user(qtbot, caplog, monkeypatch):
    """An empty window. Any unexpected error, in a slot, a paint or a worker, fails the test."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)

    driver = Driver()
    yield driver
    driver.close()
    assert not [record.exc_text or record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def reviewer(user, bench):
    """A window on two samples: a gain on 7 with a loss on 22, and a normal."""
    take(bench, {"case": array(), "normal": array([], 1)})
    user.open(bench)
    return user
