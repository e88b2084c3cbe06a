"""The whole job, from files to exports."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMenu, QMessageBox
from python_calamine import CalamineWorkbook

from cghdesk.engine.pipeline import Pipeline
from cghdesk.genome import build, knowledge, phenotypes
from cghdesk.genome.catalogue import forget_loaded
from cghdesk.gui.app import catch_errors
from cghdesk.model.flags import FlagKind
from cghdesk.storage.database import Database
from cghdesk.workflow.genomes.install import install_pack
from cghdesk.workflow.workbench import Workbench
from tests.gui.driver import Driver, inked, pump
from tests.projects import CELLS, GAIN, LOSS, array, cell, dyed, rows, take, write_table
from tests.shared import shared

CTRL = Qt.KeyboardModifier.ControlModifier


def test_from_a_real_file_to_the_exported_calls(user, tmp_path):
    dialog = user.drop(shared("data/CGHnormaliter/Leukemia.txt.gz"))
    user.pick(dialog.boxes["preset"], "tumour")
    assert "the genome build" in user.ok().problem.text()
    user.pick(dialog.boxes["genome"], "none")
    assert user.ok() is None
    assert [sample.name for sample in user.state.samples.values()] == ["Case1", "Case2", "Case3"]
    gained = {chrom for chrom, kind in user.reported if kind == "gain"}
    assert gained >= {f"chr{number}" for number in (4, 6, 10, 14, 17, 18, 21)}
    views = user.views
    assert inked(views.genome, "blue") > 2000
    assert inked(views.chromosome.zoom, "blue") > 500
    assert inked(views.ma) > 2000
    assert inked(views.contour, "blue") > 100
    assert list(views.ma.curves) == ["median", "lowess", "popLowess"]

    before = user.reported
    user.set("calling.min_size_kb", 100_000)
    after = user.reported
    assert 0 < len(after) < len(before)
    assert [sample.settings["calling.min_size_kb"] for sample in user.state.samples.values()] == [100_000, 0, 0]

    user.do("Save As")
    user.choose_path(tmp_path / "leukaemia")
    assert Workbench.drafts() == []
    user.do("New Project")
    assert user.state.sample_view is None
    user.do("Open Project")
    user.choose_path(tmp_path / "leukaemia.cghdesk")
    assert user.reported == after
    assert user.controller.preferences.recent() == [tmp_path / "leukaemia.cghdesk"]

    for format in ("tsv", "xlsx"):
        user.pick(user.do("Export").format, format)
        user.ok()
        user.choose_path(tmp_path / f"calls.{format}")
    assert [(row["chrom"], row["type"]) for row in rows(tmp_path / "calls.tsv")] == after
    sheet = (
        CalamineWorkbook.from_path(tmp_path / "calls.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [(row[1], row[4]) for row in sheet[1:]] == after


def test_another_baseline_can_be_chosen_from_the_banner(user):
    user.pick(user.drop(shared("data/CGHnormaliter/Leukemia.txt.gz")).boxes["preset"], "tumour")
    user.pick(user.dialog.boxes["genome"], "none")
    user.ok()
    user.choose(1)
    assert ("chr4", "gain") in user.reported
    (levels,) = (menu for alert in user.window.banner.alerts for menu in alert.findChildren(QMenu))
    next(action for action in levels.actions() if action.text().startswith("+")).trigger()
    user.settle()
    assert ("chr2", "loss") in user.reported
    user.key(Qt.Key.Key_B)
    user.click(user.views.genome, user.state.plot_data.axis.offsets["chr2"] + 50e6)
    assert user.state.sample_view.sample.settings["baseline.region"].startswith("chr2:")
    assert ("chr4", "gain") in user.reported
    user.key(Qt.Key.Key_B)
    user.click(
        user.views.contour,
        user.views.contour.frame.x0 + 0.3,
        user.state.sample_view.case.sample.summary.populations[-1].level,
    )
    assert user.state.sample_view.sample.settings["baseline.level"] == "highest"


def test_the_dye_is_asked_once_and_remembered_for_the_design(user):
    first, second = (shared(f"data/cghMCR/sample{number}.agi.gz") for number in (1, 2))
    dialog = user.drop(first)
    assert "which dye" in user.ok().problem.text()
    user.pick(dialog.boxes["import.test_dye"], "cy3")
    user.pick(dialog.boxes["genome"], "none")
    user.ok()
    labels = [label.text() for label in user.drop(second, first).findChildren(QLabel)]
    assert [text for text in labels if "as last time" in text] == ["Test dye, as last time", "Build, as last time"]
    user.ok()
    assert "already in the project" in user.answer("OK")
    summaries = [sample.summary for sample in user.state.samples.values()]
    assert [(summary.test_dye, summary.has_flag(FlagKind.DYE_ASSUMED)) for summary in summaries] == [("cy3", False)] * 2


def test_two_arrays_are_combined_as_a_dye_swap(user):
    dialog = user.drop(*(shared(f"data/cghMCR/sample{number}.agi.gz") for number in (1, 2)))
    user.pick(dialog.boxes["import.test_dye"], "cy5")
    user.pick(dialog.boxes["genome"], "none")
    dialog.combine.menu().actions()[0].trigger()
    user.settle()
    user.ok()
    (sample,) = user.state.samples.values()
    assert sample.status == "analysed"
    assert "sample2" in sample.source.file


def test_a_tables_columns_are_corrected_and_remembered(user, tmp_path):
    def odd_table(name, seed):
        path = write_table(tmp_path / name, {"x": array(seed=seed)})
        path.write_text("where\tat\tone\ttwo\n" + path.read_text().partition("\n")[2])
        return path

    dialog = user.drop(odd_table("first.txt", 0))
    for column, role in enumerate(("chromosome", "position", "test", "reference")):
        user.pick(dialog.pane.table.boxes[column], role)
    user.pick(dialog.boxes["genome"], "hg19")
    user.ok()
    user.drop(odd_table("second.txt", 1))
    user.ok()
    assert len(user.state.samples) == 2
    assert user.state.current_id == 2
    assert user.reported == [("chr7", "gain"), ("chr22", "loss")]


def test_a_sample_sheet_imports_a_run_and_a_bad_file_shows_as_failed(user, tmp_path):
    write_table(tmp_path / "a.tsv", {"x": array()})
    (tmp_path / "b.tsv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (tmp_path / "run.csv").write_text(
        "file,name,sex,reference sex,preset\na.tsv,Proband,F,F,tumour\nb.tsv,Mother,F,F,\n"
    )
    user.pick(user.drop(tmp_path / "run.csv").boxes["genome"], "hg19")
    user.ok()
    assert "b.tsv" in user.answer("OK")
    proband, mother = user.state.samples.values()
    assert (proband.name, proband.settings["preset"], proband.settings["sample.sex"]) == ("Proband", "tumour", "female")
    assert (mother.name, mother.status) == ("Mother", "failed")
    user.choose(1)
    assert user.window.banner.outcome.text() == "Failed"
    assert "failed" in user.views.genome.message


def test_a_method_goes_to_the_selected_samples_or_to_all(user, bench):
    take(bench, {name: dyed(array(seed=seed)) for seed, name in enumerate("abc")})
    user.open(bench)
    user.set("segmentation.method", "haarseg")
    user.choose(1, CTRL)
    user.do("Apply Method to Selected")
    assert [sample.settings["segmentation.method"] for sample in user.state.samples.values()] == [
        "haarseg",
        "haarseg",
        "cbs",
    ]
    user.do("Apply Method to All")
    user.answer("Apply")
    assert user.state.samples[3].settings["segmentation.method"] == "haarseg"
    user.set("import.test_dye", "cy3")
    user.do("Apply Dye and Reference Sex to Selected")
    user.answer("Apply")
    assert [sample.settings["import.test_dye"] for sample in user.state.samples.values()] == ["cy3", "cy3", "auto"]


@pytest.fixture
def endless(monkeypatch):
    """Analyses run until they are cancelled."""
    started = threading.Event()

    def run(self, settings, panel, progress, normal):
        started.set()
        while not threading.Event().wait(0.005):
            progress(0.5, "Working")

    monkeypatch.setattr(Pipeline, "run", run)
    return started


def start_import(user, tmp_path, started):
    user.pick(user.drop(write_table(tmp_path / "run.tsv", {"a": array()})).boxes["genome"], "hg19")
    user.dialog.ok.click()
    while not (started.is_set() and user.window.progress.isVisible()):
        pump()


def test_cancel_stops_a_run_and_run_takes_it_up_again(user, tmp_path, endless, monkeypatch):
    start_import(user, tmp_path, endless)
    user.press(user.window.progress.cancel)
    assert user.window.banner.outcome.text() == "Not analysed"
    monkeypatch.setattr(Pipeline, "run", RUN)
    user.do("Run")
    assert len(user.reported) == 2


def test_a_cancelled_import_says_which_files_are_missing(user, tmp_path, endless):
    files = [write_table(tmp_path / f"{name}.tsv", {name: array([], ord(name), 2000)}) for name in "abcdefgh"]
    dialog = user.drop(*files)
    user.pick(dialog.boxes["genome"], "hg19")
    dialog.ok.click()
    while not user.state.samples:
        pump()
    user.controller.cancel()
    user.settle()
    missing = [name for name in "abcdefgh" if name not in {sample.name for sample in user.state.samples.values()}]
    assert missing
    assert f"left out {len(missing)} of its files: {', '.join(missing)}." in user.answer("OK")


RUN = Pipeline.run


def test_closing_during_a_run_keeps_the_unnamed_project(user, tmp_path, endless):
    start_import(user, tmp_path, endless)
    user.window.close()
    assert not any(queue.isRunning() for queue in user.controller.queues)
    with Workbench.open(Workbench.drafts()[0]) as kept:
        assert not kept.read_only
        assert [sample.name for sample in kept.samples.values()] == ["a"]


def test_a_change_made_just_before_closing_is_kept(reviewer, bench):
    reviewer.controller.change_settings({"calling.min_size_kb": 10_000})
    reviewer.window.close()
    with Workbench.open(bench.path) as kept:
        assert len(kept.samples[1].summary.calls) == 1


def test_a_project_that_is_open_elsewhere_can_be_read_but_not_changed(user, bench):
    take(bench, {"a": array()})
    user.drop(bench.path)
    assert "open in another window" in user.answer("OK")
    user.key(Qt.Key.Key_N)
    assert user.state.selection
    assert not any(user.actions[name].isEnabled() for name in ("Reject", "Run", "Sign Off", "Remove"))
    assert "read-only" in user.window.windowTitle()


def test_a_read_only_window_follows_its_owner(user, bench, qtbot):
    _, key = take(bench, {"a": array(), "b": array(seed=1)})
    bench.review.reject(key, bench.samples[key].findings)
    user.drop(bench.path)
    user.answer("OK")
    assert user.state.samples[key].verdict == "normal"
    bench.review.undo(key)
    qtbot.waitUntil(lambda: user.state.samples[key].verdict == "abnormal", timeout=30_000)


def test_a_damaged_project_is_refused_and_the_open_one_stays(reviewer, tmp_path):
    (tmp_path / "bad.cghdesk").write_text("no database")
    reviewer.drop(tmp_path / "bad.cghdesk")
    assert "bad.cghdesk cannot be opened" in reviewer.answer("OK")
    assert len(reviewer.reported) == 2


def test_an_unexpected_error_is_shown_and_logged_and_the_window_goes_on(reviewer, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_errors(reviewer.window)
    with monkeypatch.context() as patch:
        patch.setattr("cghdesk.gui.views.genome.draw_stripes", lambda *_: 1 / 0)
        reviewer.choose(1)
        reviewer.views.genome.viewport().repaint()
    reviewer.settle()
    assert isinstance(reviewer.dialog, QMessageBox)
    assert "unexpected error" in reviewer.answer("OK")
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    reviewer.choose(0)
    assert inked(reviewer.views.genome, "blue")


def test_the_window_opens_without_the_heavy_libraries():
    code = (
        "import sys; from PySide6.QtWidgets import QApplication; from cghdesk.gui.app import Window;"
        "application = QApplication([]); window = Window(); window.grab(); window.close();"
        "print({'pandas', 'scipy', 'numba', 'statsmodels'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_the_windows_thread_reads_neither_the_project_nor_a_genome(user, bench, monkeypatch):
    def noting_thread(read):
        def noted(*arguments):
            threads.add(threading.current_thread())
            return read(*arguments)

        return noted

    threads = set()
    install_pack(shared("genomes/hg19"))
    take(bench, {f"cell {number}": cell([LOSS, GAIN] if number == 0 else [], number) for number in range(5)}, CELLS)
    forget_loaded()
    monkeypatch.setattr(Database, "reading", noting_thread(Database.reading))
    monkeypatch.setattr(build, "read_table", noting_thread(build.read_table))
    monkeypatch.setattr(knowledge, "read_table", noting_thread(knowledge.read_table))
    monkeypatch.setattr(phenotypes, "_read_columns", noting_thread(phenotypes._read_columns))
    knowledge._embedded_knowledge.cache_clear()
    knowledge.forget_knowledge()
    user.open(bench)
    threads.clear()  # the test closed its own project on this thread
    forget_loaded()
    user.choose(1)
    user.choose(0)
    user.do("Next Call")
    user.do("Review Workspace")
    user.do("ACMG Worksheet")
    for entry in ("Edit Call", "Details", "Sign Off", "Export", "Report", "Remove", "QC Limits of This Preset"):
        user.do(entry).reject()
    for index in range(user.window.tabs.count()):
        user.tab(user.window.tabs.widget(index))
    user.state.sample_view.find_place("TBX1")
    assert threads
    assert threading.main_thread() not in threads


def test_unfinished_files_are_cleared_at_the_start_on_a_worker(qtbot, monkeypatch):
    threads = []
    monkeypatch.setattr(Workbench, "clear_unfinished_files", lambda: threads.append(threading.current_thread()))
    Driver().close()
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()
