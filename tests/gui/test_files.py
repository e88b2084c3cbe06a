"""The window replaces no file unasked, never an input or a project, and loses no project."""

import shutil

import pytest
from PySide6.QtCore import Qt

from cghdesk.workflow.workbench import Workbench
from tests.projects import array, rows, write_table


@pytest.fixture
def imported(user, tmp_path):
    """A file that the window has imported. Its one sample is called as it is."""
    path = write_table(tmp_path / "patient.tsv", {"x": array()})
    user.pick(user.drop(path).boxes["genome"], "hg19")
    user.ok()
    user.do("Details").name.setText("patient")
    user.ok()
    user.controller.preferences.set("folder", str(tmp_path))
    return path


def start_export(user, file_format):
    user.pick(user.do("Export").format, file_format)
    user.ok()


@pytest.mark.parametrize("file_format", ["tsv", "probes"])
def test_an_export_never_offers_the_imported_files_name(user, imported, file_format):
    content = imported.read_bytes()
    start_export(user, file_format)
    assert user.offered_path == imported.with_name("patient-export.tsv")
    user.choose_path()
    assert user.dialog is None
    assert rows(imported.with_name("patient-export.tsv"))
    assert imported.read_bytes() == content


SAVING = {
    "calls.tsv": lambda user: start_export(user, "tsv"),
    "reports.pdf": lambda user: start_export(user, "pdf"),
    "report.pdf": lambda user: (user.do("Report"), user.ok()),
    "view.png": lambda user: user.do("Genome view"),
    "view.svg": lambda user: user.do("Genome view"),
}


@pytest.mark.parametrize("name", [*SAVING, "copy.cghdesk"])
def test_an_input_is_refused_as_a_target(user, imported, name):
    target = imported.rename(imported.with_name(name))
    content = target.read_bytes()
    SAVING.get(name, lambda user: user.do("Save As"))(user)
    user.choose_path(target)
    user.answer("Replace")
    assert f"{name} was imported, so it is not written over" in user.answer("OK")
    assert target.read_bytes() == content


@pytest.mark.parametrize("name", SAVING)
def test_a_project_is_refused_as_a_target(reviewer, bench, tmp_path, name):
    target = shutil.copyfile(bench.path, tmp_path / name)
    content = target.read_bytes()
    SAVING[name](reviewer)
    reviewer.choose_path(target)
    reviewer.answer("Replace")
    assert f"{name} is a project, so it is not written over" in reviewer.answer("OK")
    assert target.read_bytes() == content


def start_panel(user):
    user.choose(1, Qt.KeyboardModifier.ControlModifier)
    user.do("Build a Reference Panel from Selected")


@pytest.mark.parametrize(
    ("start", "typed", "existing"),
    [
        (SAVING["calls.tsv"], "calls.tsv", "calls.tsv"),
        (SAVING["calls.tsv"], "calls", "calls.samples.tsv"),
        (SAVING["calls.tsv"], "run.2", "run.2.tsv"),
        (SAVING["report.pdf"], "report", "report.pdf"),
        (SAVING["view.png"], "view", "view.png"),
        (lambda user: user.do("Save As"), "copy", "copy.cghdesk"),
        (start_panel, "controls", "controls.cghpanel"),
    ],
)
def test_no_file_is_replaced_unasked(reviewer, tmp_path, start, typed, existing):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / existing).write_text("earlier work")
    start(reviewer)
    reviewer.choose_path(folder / typed)
    assert reviewer.answer("Cancel") == f"Replace what is already there?\n{existing}"
    assert {path.name: path.read_text() for path in folder.iterdir()} == {existing: "earlier work"}


def test_one_question_covers_both_files_of_an_export(reviewer, tmp_path):
    for name in ("calls.tsv", "calls.samples.tsv"):
        (tmp_path / name).write_text("earlier work")
    start_export(reviewer, "tsv")
    reviewer.choose_path(tmp_path / "calls.tsv")
    assert reviewer.answer("Replace").splitlines()[1:] == ["calls.tsv", "calls.samples.tsv"]
    assert reviewer.dialog is None
    assert (len(rows(tmp_path / "calls.tsv")), len(rows(tmp_path / "calls.samples.tsv"))) == (2, 1)


@pytest.mark.parametrize("entry", ["Save", "Save As"])
def test_a_project_whose_file_was_deleted_is_written_again(reviewer, bench, entry):
    bench.path.unlink()
    reviewer.do(entry)
    assert reviewer.offered_path == bench.path
    reviewer.choose_path()
    reviewer.do("Next Call")
    reviewer.do("Reject")
    reviewer.window.close()
    with Workbench.open(bench.path) as kept:
        assert [sample.name for sample in kept.samples.values()] == ["case", "normal"]
        assert kept.samples[1].findings[0].state == "rejected"
