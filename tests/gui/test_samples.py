"""Changing and removing samples while other work goes on, and what the window says of other samples."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from cghdesk.engine.pipeline import Pipeline
from cghdesk.interpretation.alerts import Alert
from cghdesk.model.qc import QcStatus
from cghdesk.workflow.workbench import Workbench
from tests.gui.driver import pump
from tests.projects import CELLS, array, cell, take

CTRL = Qt.KeyboardModifier.ControlModifier


def test_a_setting_changed_while_a_batch_runs_wins(reviewer, monkeypatch):
    started = threading.Event()
    may_finish = threading.Event()
    run = Pipeline.run

    def hold_first_run(self, settings, panel, progress, normal):
        if not started.is_set():
            started.set()
            may_finish.wait()
        return run(self, settings, panel, progress, normal)

    monkeypatch.setattr(Pipeline, "run", hold_first_run)
    reviewer.actions["Run"].trigger()
    started.wait()
    box = reviewer.window.method.findChild(QWidget, "segmentation.method")
    box.setCurrentIndex(box.findData("haarseg"))
    box.activated.emit(box.currentIndex())
    while reviewer.controller.changes.jobs:
        pump()
    may_finish.set()
    reviewer.settle()
    assert reviewer.state.sample_view.sample.settings["segmentation.method"] == box.currentData() == "haarseg"


def test_new_qc_limits_judge_the_stored_metrics_without_a_run(reviewer, monkeypatch):
    runs = []
    monkeypatch.setattr(Pipeline, "run", lambda *arguments: runs.append(arguments))
    calls = reviewer.state.samples[1].summary.calls
    reviewer.do("QC Limits of This Preset").findChild(QWidget, "qc.dlrs_fail").setValue(0.1)
    reviewer.ok()
    assert runs == []
    assert [sample.summary.qc for sample in reviewer.state.samples.values()] == ["fail", "fail"]
    assert reviewer.state.samples[1].summary.calls == calls


def test_removal_says_what_is_erased_and_what_that_does_to_the_others(user, bench):
    take(bench, {f"Embryo-{number}": cell(seed=number) for number in range(1, 7)}, CELLS)
    user.open(bench)
    user.choose(1)
    assert "Embryo-1, Embryo-2, Embryo-3" in user.tab(user.window.tabs.qc).notes.toPlainText()
    user.choose(0)
    user.do("Remove")
    question = user.answer("Remove")
    assert "\nEmbryo-1\n" in question
    assert "erased from the project's file" in question
    assert "their names and texts in the history" in question
    assert "common profile is left with 5 arrays. The results of 5 other samples rest on it" in question
    assert "The panel holds Embryo-2, Embryo-3" in user.window.tabs.qc.notes.toPlainText()

    history = user.tab(user.window.tabs.history)
    user.press(history.whole_project)
    texts = [cell.text for row in history.table.cells.rows for cell in row]
    assert "Imported (erased with sample 1)" in texts
    assert not any("Embryo-1" in text for text in texts)


def test_a_removed_samples_calls_leave_the_tracks_of_the_shown_one(reviewer):
    def others():
        return next(row for row in reviewer.views.chromosome.tracks.rows if row.title == "Others").features

    reviewer.do("Remove")
    reviewer.controller.choose(2)
    reviewer.settle()
    assert others()
    reviewer.answer("Remove")
    assert not others()


def test_the_qc_tab_names_the_twin_of_a_duplicate(user, bench):
    take(bench, {"first": array(), "<b>second</b>": array()})
    user.open(bench)
    notes = user.tab(user.window.tabs.qc).notes
    assert "Same array as. <b>second</b>" in notes.toPlainText()
    user.choose(1)
    assert "Same array as. first" in notes.toPlainText()


def remove_behind_the_window(user, keys):
    """As a worker does, just before the window hears of it."""
    user.state.bench.removal.remove(keys)


def test_the_method_panel_ignores_a_control_whose_sample_has_just_gone(reviewer):
    remove_behind_the_window(reviewer, [1])
    reviewer.pick(reviewer.window.method.findChild(QWidget, "segmentation.method"), "haarseg")
    reviewer.controller.refresh()
    reviewer.settle()
    assert reviewer.dialog is None
    assert reviewer.window.banner.name.text() == "normal"
    assert reviewer.state.samples[2].settings["segmentation.method"] == "cbs"


SAMPLE_ENTRIES = [
    "Export",
    "Report",
    "Add a Call by Position",
    "Edit Call",
    "ACMG Worksheet",
    "Reject",
    "Details",
    "Sign Off",
    "Next Sample",
    "Stack Selected Samples",
    "Remove",
    "Run",
    "Run Selected as a New Batch",
    "Apply Method to Selected",
    "Apply Method to All",
    "Apply Dye and Reference Sex to Selected",
    "QC Limits of This Preset",
]


@pytest.mark.parametrize("entry", SAMPLE_ENTRIES)
def test_an_action_whose_samples_have_just_gone_is_no_fault(reviewer, entry):
    reviewer.choose(1, CTRL)
    reviewer.do("Next Call")
    errors = []
    reviewer.controller.error_reported.connect(errors.append)
    remove_behind_the_window(reviewer, [1, 2])
    dialog = reviewer.do(entry)
    if hasattr(dialog, "ok"):
        reviewer.ok()
    assert {str(error) for error in errors} <= {"The sample has been removed from the project."}
    reviewer.controller.refresh()
    reviewer.settle()
    assert reviewer.state.sample_view is None


@pytest.mark.parametrize("entry", ["Details", "Remove"])
def test_no_question_about_a_sample_outlives_its_project(reviewer, tmp_path, entry):
    with Workbench.create(tmp_path / "other.cghdesk") as other:
        take(other, {"another patient": array()})
    reviewer.window.switcher.open(other.path)
    assert reviewer.do(entry) is None
    assert reviewer.window.banner.name.text() == "another patient"


def test_no_alert_is_left_out_of_the_banner_without_a_word(reviewer, monkeypatch):
    alerts = [Alert(f"Doubt {number}", "Why.", QcStatus.REVIEW) for number in range(4)]
    monkeypatch.setattr("cghdesk.gui.samples.banner.alerts_of", lambda sample: alerts)
    reviewer.choose(1)
    text = " ".join(label.text() for frame in reviewer.window.banner.alerts for label in frame.findChildren(QLabel))
    assert all(alert.title in text for alert in alerts)


def test_the_sign_off_button_is_off_once_a_signed_sample_s_project_is_closed(reviewer):
    reviewer.do("Sign Off").analyst.setText("analyst")
    reviewer.ok()
    assert reviewer.state.sample_view.sample.signed
    reviewer.do("New Project")
    [button] = [each for each in reviewer.window.toolbar.findChildren(QToolButton) if "Sign Off" in each.text()]
    assert not button.isEnabled()
