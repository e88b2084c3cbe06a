"""The window, on the user folder and the project that version 0.2.0 wrote."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QToolButton

from cghdesk.gui.theme import DARK
from tests.storage.kept_files import copy_of, use_kept_home


@pytest.fixture
def kept_home(user_home):
    use_kept_home(user_home)


def test_it_follows_the_preferences_and_shows_every_sample(kept_home, user, tmp_path):
    state = user.state
    assert (user.controller.analyst, state.theme, state.workspace) == ("Zoë", DARK, "review")
    assert (state.hidden, user.window.samples.order.currentData()) == ({"common", "genes"}, "verdict")
    assert user.window.method.findChild(QToolButton, "calling").isChecked()
    assert user.controller.preferences.recent() == [Path("runs/format-2.cghdesk")]
    user.drop(copy_of("format-2.cghdesk", tmp_path))
    assert len(state.samples) == 16
    for key, sample in state.samples.items():
        user.controller.choose(key)
        user.settle()
        assert (user.window.banner.name.text(), user.dialog) == (sample.name, None)
    assert user.do("Export").format.currentData() == "vcf"
