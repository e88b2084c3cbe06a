"""Editing, classifying, signing and reporting a case."""

import re

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication, QTextDocument
from PySide6.QtWidgets import QLabel, QWidget

from cghdesk.workflow.genomes.install import install_pack
from tests.arrays import noise_profile, with_values
from tests.projects import AWKWARD, LOSS, array, take
from tests.shared import shared

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def saved_report(user, path):
    assert user.do("Report").sheets.pictures[0] is not None
    user.ok()
    user.choose_path(path)
    pdf = pypdfium2.PdfDocument(path)
    return pdf, " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pdf)


def test_calls_are_edited_with_the_mouse_and_keys(reviewer):
    zoom, original = reviewer.views.chromosome.zoom, reviewer.findings
    reviewer.key(Qt.Key.Key_N)
    reviewer.drag(zoom, (original[0].call.end, 0), (80e6, 0))
    assert reviewer.findings[0].call.end == pytest.approx(80e6, abs=6e5)
    reviewer.key(Qt.Key.Key_S)
    reviewer.click(zoom, 70e6)
    assert len(reviewer.reported) == 3
    reviewer.click(zoom, 65e6)
    reviewer.click(zoom, 75e6, modifiers=CTRL)
    reviewer.key(Qt.Key.Key_M)
    assert len(reviewer.reported) == 2
    reviewer.key(Qt.Key.Key_A)
    reviewer.drag(zoom, (84e6, 0), (89e6, 0))
    assert [finding.origin for finding in reviewer.findings] == ["edited", "added", "computed"]
    reviewer.key(Qt.Key.Key_R)
    assert reviewer.findings[1].state == "rejected"
    reviewer.key(Qt.Key.Key_Y)
    assert reviewer.findings[1].reportable
    for _ in range(6):
        reviewer.key(Qt.Key.Key_Z, CTRL)
    assert reviewer.findings == original
    reviewer.key(Qt.Key.Key_Y, CTRL)
    assert reviewer.findings[0].origin == "edited"


def test_a_refused_entry_keeps_the_dialog_and_what_was_typed(reviewer):
    reviewer.key(Qt.Key.Key_P)
    dialog = reviewer.key(Qt.Key.Key_E)
    dialog.comment.setPlainText("A long thought")
    dialog.copies.setValue(5)
    assert "does not fit" in reviewer.ok().problem.text()
    dialog.copies.setValue(1)
    dialog.position.setText("chr22:19,500,000-23,000,000")
    reviewer.pick(dialog.inheritance, "dn")
    assert reviewer.ok() is None
    assert reviewer.findings[1].assessment.comment == "A long thought"
    assert reviewer.findings[1].call.start >= 19_500_000
    reviewer.do("Copy ISCN")
    assert QGuiApplication.clipboard().text().endswith("x1dn")
    reviewer.do("Copy ISCN with × and –")
    assert QGuiApplication.clipboard().text().endswith("×1dn")
    reviewer.do("Copy This Call's Extended ISCN")
    assert QGuiApplication.clipboard().text().endswith("x2)dn")


def test_the_table_sorts_and_filters(reviewer):
    tab = reviewer.window.tabs.calls
    tab.table.horizontalHeader().setSortIndicator(4, Qt.SortOrder.AscendingOrder)
    assert tab.table.model().index(0, 2).data().startswith("22q")
    tab.filter.setText("tbx1")
    assert [finding.call.chrom for finding in tab.findings] == ["chr22"]
    tab.listing.setCurrentText("Gains")
    assert tab.empty.text() == "Nothing matches the filter."


def test_the_worksheet_stands_beside_the_plot_and_is_provisional_until_confirmed(reviewer):
    reviewer.key(Qt.Key.Key_P)
    assert reviewer.key(Qt.Key.Key_W) is None
    sheet = reviewer.window.evidence.worksheet
    assert sheet.isVisible() and reviewer.views.chromosome.zoom.isVisible()
    applied = [code for code, tick in sheet.ticks.items() if tick.isChecked()]
    assert list(sheet.ticks)[: len(applied)] == applied != []
    assert sheet.total.text().endswith("pathogenic (provisional)")
    total = float(re.search(r"-?\d\.\d\d", sheet.total.text())[0])
    sheet.ticks["5G"].click()
    sheet.ticks["4E"].click()  # before the first is stored
    sheet.ticks["5H"].click()
    reviewer.press(sheet.confirmed)
    assert sheet.total.text().endswith(f"{total + 0.4:.2f}: pathogenic")
    assessment = reviewer.findings[1].assessment
    assert (assessment.classification, assessment.evidence) == ("pathogenic", {"4E": 10, "5H": 30})
    reviewer.key(Qt.Key.Key_Z, CTRL)
    assert not sheet.confirmed.isChecked()
    reviewer.key(Qt.Key.Key_Y, CTRL)
    reviewer.press(sheet.ticks["2A"])
    assert reviewer.findings[1].assessment.classification == ""


def test_a_link_opens_the_selected_call(reviewer, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    reviewer.key(Qt.Key.Key_P)
    reviewer.do("Open in UCSC")
    assert "db=hg19" in opened[0]
    assert str(reviewer.findings[1].call.end) in opened[0]


def test_sign_off_locks_the_window_and_the_history_tells_who(reviewer):
    reviewer.do("Your Name").name.setText("second reader")
    reviewer.ok()
    reviewer.key(Qt.Key.Key_N)
    reviewer.do("Sign Off")
    reviewer.ok()
    assert not any(reviewer.actions[name].isEnabled() for name in ("Reject", "Edit Call", "Details", "Sign Off"))
    assert not reviewer.window.method.findChild(QWidget, "preset").isEnabled()
    dialog = reviewer.do("Reopen")
    assert "needs a reason" in reviewer.ok().problem.text()
    dialog.reason.setPlainText("new evidence")
    reviewer.ok()
    newest = reviewer.tab(reviewer.window.tabs.history).table.cells.rows[0]
    assert [cell.text for cell in newest[1:]] == ["second reader", "case", "Reopened: new evidence"]


def test_stricter_qc_limits_fail_a_normal_sample_everywhere(reviewer, tmp_path):
    reviewer.choose(1)
    assert reviewer.window.banner.outcome.text().startswith("No change found")
    dialog = reviewer.do("QC Limits of This Preset")
    dialog.findChild(QWidget, "qc.dlrs_fail").setValue(0.1)
    reviewer.ok()
    assert reviewer.window.banner.outcome.text() == "Failed QC"
    assert reviewer.tab(reviewer.window.tabs.qc).verdict.text() == "QC: fail"
    _, text = saved_report(reviewer, tmp_path / "failed.pdf")
    assert "Failed QC" in text
    assert "No change" not in text
    assert "arr (" not in text


def test_the_report_holds_the_case_and_users_text_stays_text(user, bench, tmp_path):
    take(bench, {AWKWARD: array()})
    user.open(bench)
    user.key(Qt.Key.Key_P)
    user.key(Qt.Key.Key_E).comment.setPlainText("<img src=x> fits\n" + "long " * 3000 + "end")
    user.ok()
    user.do("Details").identifier.setText("<i>A-17</i>")
    user.ok()
    user.do("Sign Off")
    labels = [label for label in user.window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels
    assert user.dialog.summary.toPlainText().startswith(AWKWARD)
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    user.ok()
    tip = QTextDocument()
    tip.setHtml(user.window.samples.view.model().index(0).data(Qt.ItemDataRole.ToolTipRole))
    assert tip.toPlainText().startswith(AWKWARD)
    pdf, text = saved_report(user, tmp_path / "report.pdf")
    call = user.findings[1].call
    for wanted in (
        AWKWARD, "<i>A-17</i>", "<img src=x> fits", "long end", f"({call.start + 1:,}_{call.end:,})x1", "TBX1",
        "DLRS", "popLowess", "research use", "no balanced change", "Signed off by", "simulated", "numpy",
        "ClinGen 2024-02-22", "Codes: 1A 0.00, 2A 1.00",
    ):  # fmt: skip
        assert wanted in text
    assert "DRAFT" not in text
    assert LOSS.overlap(call)
    red, _, blue = np.moveaxis(pdf[0].render(rev_byteorder=True).to_numpy()[..., :3].astype(int), 2, 0)
    assert (blue > red + 80).sum() > 100
    assert (red > blue + 80).sum() > 50


def test_a_signed_report_is_the_same_without_its_genome(user, bench, tmp_path):
    def pages_and_text(name):
        pdf, text = saved_report(user, tmp_path / name)
        return [page.render(scale=2).to_numpy().tobytes() for page in pdf], text

    install_pack(shared("genomes/hg19"))
    take(bench, {"case": array(), "other": array(seed=1)})
    user.open(bench)
    user.do("Previous Call")
    user.do("ACMG Worksheet")
    user.press(user.window.evidence.worksheet.confirmed)
    user.do("Sign Off")
    user.ok()
    pages, text = pages_and_text("with.pdf")
    assert re.search(r"ACMG/ClinGen total \S+: pathogenic", text)
    assert " ClinGen " in text  # the title of a figure's track

    manager = user.do("Genomes")
    user.press(manager.buttons["Remove"])
    user.answer("Remove")
    user.press(manager.buttons["Close"])
    user.choose(1)
    user.do("Remove")
    user.answer("Remove")
    user.do("Dark")
    assert user.state.sample_view.releases["Dosage regions"] == "ClinGen 2024-02-22"
    later_pages, later_text = pages_and_text("without.pdf")
    assert later_text == text
    assert [later == page for later, page in zip(later_pages, pages, strict=True)] == [True] * len(pages)


def test_the_report_says_when_the_sex_chromosomes_were_not_assessed(user, bench, tmp_path):
    profile = noise_profile()
    take(bench, {"a": with_values(profile, profile.log2)}, {}, "")
    user.open(bench)
    _, text = saved_report(user, tmp_path / "report.pdf")
    assert "The sex chromosomes were not assessed." in text
    assert "DRAFT" in text


def test_an_export_asks_before_it_replaces_and_names_what_goes_wrong(reviewer, tmp_path):
    folder = tmp_path / "out"
    (folder / "normal.vcf").mkdir(parents=True)

    def export_all():
        dialog = reviewer.do("Export")
        reviewer.pick(dialog.samples, "all")
        reviewer.pick(dialog.format, "vcf")
        reviewer.ok()
        reviewer.choose_path(folder)

    export_all()
    assert "normal.vcf" in reviewer.answer("Replace")
    assert "normal.vcf cannot be written" in reviewer.answer("OK")
    assert not (folder / "case.vcf").exists()
    (folder / "normal.vcf").rmdir()
    export_all()
    assert (folder / "case.vcf").read_text().startswith("##fileformat=VCFv4.4")


@pytest.mark.parametrize(("action", "field"), [("Details", "name"), ("Sign Off", "analyst"), ("Your Name", "name")])
def test_a_dialog_opens_ready_for_typing(reviewer, action, field):
    dialog = reviewer.do(action)
    assert dialog.focusWidget() is getattr(dialog, field)
