"""The demo's slide of eight, from its files to signed reports. An action is a click, a key or a drop."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from cghdesk.engine.simulation import Planted
from cghdesk.gui.painting import tracks as track_painting
from cghdesk.gui.reporting import pages
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.demo import demo_slide
from cghdesk.workflow.laboratory.triage_rule import current_rule
from tests.gui.driver import LEFT, PLAIN, Driver, pixels
from tests.projects import AWKWARD, array, take, write_table
from tests.reports import page_texts

CTRL = Qt.KeyboardModifier.ControlModifier
KEY = Qt.Key


@pytest.fixture(scope="module")
def slide():
    return list(demo_slide())


@pytest.fixture
def at_slide(user, bench, slide):
    bench.imports.take(slide)
    user.open(bench)
    user.key(KEY.Key_2, CTRL)
    return user


def sample_sheet(slide, folder):
    """With a file for each array beside it."""
    sheet = [
        {
            "File": write_table(folder / f"{each.details.identifier}.tsv", {each.name: each.probes}).name,
            "Sample": each.name,
            "Sample ID": each.details.identifier,
            "Sex": each.settings["sample.sex"],
            "Reference sex": each.settings["sample.reference_sex"],
            "Genome": each.genome,
            "Referrer": "Paediatrics",
            "Indication": each.details.indication,
            "HPO terms": each.details.phenotype,
        }
        for each in slide
    ]
    pd.DataFrame(sheet).to_csv(folder / "sheet.csv", index=False)
    return folder / "sheet.csv"


class Counter:
    def __init__(self, user):
        self.user, self.actions = user, 0

    def __getattr__(self, step):
        self.actions += 1
        return getattr(self.user, step)

    def type_into(self, widget, key):
        self.actions += 1
        QTest.keyClick(widget or self.user.dialog.focusWidget(), key)
        self.user.settle()


def test_a_slide_of_eight_takes_few_actions(user, slide, tmp_path):
    hand = Counter(user)
    hand.drop(sample_sheet(slide, tmp_path))
    hand.ok()
    hand.press(user.window.toolbar.workspace_buttons[1])
    by_patient = {}
    for row, patient in enumerate(slide):
        before = hand.actions
        hand.choose(row)
        shown = user.window.tabs.calls.findings
        for number in range(len(shown)):
            if number:
                hand.key(KEY.Key_N)
            hand.key(KEY.Key_5 if user.state.selection[0].reportable else KEY.Key_3)
        hand.key(KEY.Key_L, CTRL)
        hand.type_into(None, KEY.Key_Return)
        by_patient[patient.name] = hand.actions - before
    dialog = hand.key(KEY.Key_E, CTRL)
    hand.type_into(dialog.samples, KEY.Key_End)
    hand.type_into(dialog.format, KEY.Key_End)
    hand.ok()
    (tmp_path / "reports").mkdir()
    hand.choose_path(tmp_path / "reports")

    print(by_patient, hand.actions)
    assert max(by_patient["Normal female"], by_patient["Normal male"]) <= 3
    assert max(by_patient.values()) <= 8
    assert hand.actions <= 60
    reports = {path.stem: page_texts(path) for path in (tmp_path / "reports").iterdir()}
    for name, words in {
        "Normal_male": ("Normal: No reportable", "arr (X,Y)x1,(1-22)x2"),
        "Normal_female": ("Normal: No reportable", "arr (X,1-22)x2"),
        "22q11_microdeletion": ("DiGeorge syndrome), pathogenic", "TBX1", "Cleft palate", "Genetic counselling"),
        "Mosaic_trisomy_8": ("Mosaic trisomy 8", "A karyotype"),
        "DMD_exons": ("exons 48-50, out of frame", "Duchenne"),
        "Extra_X": ("Klinefelter", "arr (X)x2,(Y)x1"),
        "Low_penetrance": ("Penetrance is low", "significance of this result is uncertain"),
    }.items():
        first, second, *_ = reports[name]
        assert [word for word in (*words, "Paediatrics", "DEMO-", "Signed off by") if word not in first] == []
        assert second.startswith("Appendix")
    assert "MECP2" not in " ".join(reports["Extra_X"])
    assert "unbalanced translocation" in reports["Translocation"][0]


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_the_leading_finding_its_genes_and_its_class_show_without_scrolling(at_slide, theme):
    at_slide.do(theme)
    at_slide.key(KEY.Key_5)
    window, pane = at_slide.window, at_slide.window.evidence
    assert (window.width(), window.height()) == (1366, 740)
    assert (pane.title.text(), pane.classification.text()) == ("22q11.21 deletion (DiGeorge syndrome)", "Pathogenic")
    assert not any(each.visibleRegion().isEmpty() for each in (pane.title, pane.classification, pane.reportable))
    for switch in (window.tabs.calls.groups.buttons["common"], *window.toolbar.workspace_buttons):
        middle = pixels(window)[switch.mapTo(window, switch.rect().center()).y()].mean(axis=1)
        left = switch.mapTo(window, QPoint(0, 0)).x()
        assert np.ptp(middle[left + 4 : left + switch.width() - 4]) > 100  # its text stands out
    gene = pane.text.document().find("Velocardiofacial")
    assert pane.text.viewport().rect().contains(pane.text.cursorRect(gene))
    assert not gene.isNull() and pane.text.verticalScrollBar().value() == 0


def test_the_workspaces_share_the_selection_and_the_choice_is_remembered(at_slide):
    def shown(user):
        views = user.views
        parts = (views.genome, views.chromosome, views.ma, views.contour, user.window.method, user.window.evidence)
        return [part.isVisible() for part in parts]

    reviewing = [True, True, False, False, False, True]
    selection, place, path = at_slide.state.selection, at_slide.state.range, at_slide.state.bench.path
    assert shown(at_slide) == reviewing
    at_slide.key(KEY.Key_1, CTRL)
    assert shown(at_slide) == [True, True, True, True, True, False]
    assert (at_slide.state.selection, at_slide.state.range) == (selection, place)
    assert at_slide.window.tabs.calls.findings[0] == selection[0]
    at_slide.key(KEY.Key_2, CTRL)
    at_slide.window.close()
    later = Driver()
    later.drop(path)
    assert shown(later) == reviewing
    later.key(KEY.Key_1, CTRL)
    assert shown(later) == [True, True, True, True, True, False]
    later.close()


def test_common_calls_unfold_and_a_whole_selection_is_classified(at_slide):
    tab = at_slide.window.tabs.calls
    assert [button.text() for button in tab.groups.buttons.values() if button.isVisible()] == [
        "▾ To report (1)", "▾ To review (0)", "▸ Common (27)",
    ]  # fmt: skip
    at_slide.press(tab.groups.buttons["common"])
    at_slide.press(tab.groups.buttons["report"])
    QTest.mouseClick(tab.table.viewport(), LEFT, PLAIN, tab.table.visualRect(tab.table.model().index(1, 1)).center())
    for _ in range(26):
        QTest.keyClick(tab.table, KEY.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    at_slide.key(KEY.Key_1)
    classes = [finding.assessment.classification for finding in at_slide.findings]
    assert (classes.count("benign"), at_slide.state.sample_view.sample.verdict) == (27, "abnormal")
    at_slide.choose(4)
    assert [finding.name for finding in tab.findings] == ["Xp21.1 deletion (DMD)"]
    at_slide.press(at_slide.window.evidence.reportable)
    assert at_slide.window.banner.verdict.text() == "NORMAL"
    at_slide.key(KEY.Key_I)
    assert at_slide.window.banner.verdict.text() == "ABNORMAL"


def test_signing_shows_the_whole_string_and_what_is_open_and_remembers_the_name(at_slide):
    at_slide.press(at_slide.window.tabs.calls.groups.buttons["common"])
    at_slide.window.tabs.calls.table.selectAll()
    at_slide.key(KEY.Key_I)
    dialog = at_slide.do("Sign Off")
    assert at_slide.state.sample_view.case.iscn in dialog.summary.toPlainText()
    assert dialog.summary.toPlainText().count("NOT CLASSIFIED") == 28
    dialog.analyst.setText("Second reader")
    at_slide.ok()
    at_slide.choose(7)
    dialog = at_slide.do("Sign Off")
    assert dialog.analyst.text() == "Second reader"
    assert "Open loss at chr15" in at_slide.ok().problem.text()


def test_the_list_sorts_and_the_run_tab_has_every_samples_qc(at_slide):
    samples = at_slide.window.samples

    def names():
        return [samples.view.model().index(row).data() for row in range(8)]

    at_slide.do("Sign Off")
    at_slide.ok()
    at_slide.pick(samples.order, "verdict")
    assert names()[5:] == ["Low penetrance", "Normal female", "Normal male"]
    at_slide.pick(samples.order, "finding")
    assert names()[:2] == ["Low penetrance", "22q11 microdeletion"]
    at_slide.pick(samples.order, "state")
    assert names()[-1] == "22q11 microdeletion"
    table = at_slide.tab(at_slide.window.tabs.run).table
    column = table.cells.titles.index("DLRS")
    assert [0.1 < row[column].value < 0.2 for row in table.cells.rows] == [True] * 8
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, QPoint(20, table.rowViewportPosition(2) + 4))
    at_slide.settle()
    assert at_slide.window.banner.name.text() == "Mosaic trisomy 8"


@pytest.mark.parametrize(("place", "symbol"), [("22q11.2", "TBX1"), ("9p21", "CDKN2A")])
@pytest.mark.parametrize("workspace", ["Analysis", "Review"])
def test_the_genes_that_matter_are_labelled(reviewer, monkeypatch, place, symbol, workspace):
    labels = []
    monkeypatch.setattr(track_painting, "draw_text", lambda painter, rect, text, *_: labels.append(text))
    reviewer.do(f"{workspace} Workspace")
    reviewer.state.set_range(reviewer.state.sample_view.find_place(place))
    reviewer.settle()
    reviewer.views.chromosome.tracks.grab()
    assert symbol in labels


def test_the_rule_is_edited_in_the_window_and_sorts_the_project_again(at_slide, tmp_path):
    dialog = at_slide.do("Triage Rule")
    dialog.regions["harmless_regions"].setPlainText("15q11.2 loss BP1-BP2\nnowhere")
    assert "'nowhere'" in at_slide.ok().problem.text()
    dialog.regions["harmless_regions"].setPlainText("15q11.2 loss BP1-BP2")
    assert at_slide.ok() is None
    assert at_slide.state.samples[8].verdict == "normal"
    rule = current_rule()
    at_slide.do("Triage Rule")
    at_slide.ok()
    assert current_rule() == rule


def test_the_template_is_edited_in_the_window_and_its_text_stays_text(reviewer, tmp_path):
    logo = QImage(900, 300, QImage.Format.Format_RGB32)
    with QPainter(logo) as painter:
        painter.fillRect(logo.rect(), Qt.GlobalColor.magenta)
    logo.save(str(tmp_path / "logo.png"))
    dialog = reviewer.do("Report Template")
    dialog.texts["laboratory"].setText(AWKWARD)
    dialog.texts["footer"].setText("Not to be copied. " * 10 + "No. 8123")
    dialog.texts["validation"].setPlainText("Validated {{ 7 * 7 }} <br> %s")
    dialog.texts["stock_conclusions"].setPlainText("First stock text\nSecond stock text")
    reviewer.press(dialog.choose_logo)
    reviewer.choose_path(tmp_path / "logo.png")
    reviewer.ok()
    reviewer.pick(reviewer.do("Details").stock, "Second stock text")
    reviewer.ok()
    reviewer.do("Report")
    reviewer.ok()
    reviewer.choose_path(tmp_path / "report.pdf")
    texts = page_texts(tmp_path / "report.pdf")
    assert texts[0].startswith(AWKWARD)
    assert "No. 8123" in texts[1]
    assert [words in " ".join(texts) for words in ("Validated {{ 7 * 7 }} <br> %s", "Second stock text")] == [True] * 2
    picture = pypdfium2.PdfDocument(tmp_path / "report.pdf")[0].render().to_numpy()
    assert (picture[..., :3] == (255, 0, 255)).all(axis=2).sum() > 1000


def test_an_earlier_version_of_a_report_can_be_saved(reviewer, tmp_path):
    reviewer.do("Sign Off")
    reviewer.ok()
    reviewer.do("Reopen").reason.setPlainText("Parents tested")
    reviewer.ok()
    versions = reviewer.do("Report").versions
    assert versions.currentText() == "Version 2: draft"
    versions.activated.emit(0)
    reviewer.settle()
    reviewer.ok()
    assert reviewer.offered_path.name == "case.pdf"
    reviewer.choose_path(tmp_path / "first.pdf")
    text = " ".join(page_texts(tmp_path / "first.pdf"))
    assert ("Signed off by" in text, "AMENDED" in text, "DRAFT" in text) == (True, False, False)


def test_a_letter_that_no_font_has_is_printed_as_its_number_with_a_warning(user, bench, monkeypatch, tmp_path):
    assert [pages._has_glyph(letter) for letter in "ë\u0378"] == [True, False]  # the second is unassigned
    monkeypatch.setattr(pages, "_has_glyph", lambda letter: letter != "王")
    (key,) = take(bench, {"a": array()})
    bench.details.change(key, "a", Details(patient_name="王 Zoë"))
    user.open(bench)
    assert "Install a font" in user.do("Report").warning.text()
    user.ok()
    user.choose_path(tmp_path / "report.pdf")
    assert "[U+738B] Zoë" in page_texts(tmp_path / "report.pdf")[0]


def test_a_report_of_many_calls_is_a_summary_and_a_table_and_needs_no_screen(bench, tmp_path):
    changes = [
        Planted(f"chr{chrom}", mb * 10**6, (mb + 4) * 10**6, 1) for chrom in range(1, 13) for mb in range(10, 130, 20)
    ]
    take(bench, {"tumour": array(changes, probes=30_000)}, {"preset": "tumour"})
    calls = sum(finding.reportable for finding in bench.samples[1].findings)
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "cghdesk", "export", bench.path, "--out", tmp_path / "out", "--format", "pdf"]
    for _ in range(2):  # the second replaces the first
        subprocess.run(command, env=environment, check=True)
    (report,) = (tmp_path / "out").iterdir()
    texts = page_texts(report)
    assert calls > 60
    assert f"Reportable calls ({calls})" in " ".join(texts)
    assert len(texts) <= 9
