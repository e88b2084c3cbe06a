"""Tumours and a cycle of embryos, from file to report in the window."""

import shutil

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from cghdesk.interpretation.cohort import heat_map
from tests.embryos import cycle, embryo
from tests.gui.driver import LEFT, PLAIN, pixels
from tests.model.cases import call
from tests.projects import take, write_table
from tests.reports import page_texts
from tests.shared import shared
from tests.tumours import HYPERDIPLOID, NEUROBLASTOMA, TUMOUR, part, tumour, whole


def import_as(user, path, **answers):
    dialog = user.drop(path)
    for box, value in answers.items():
        user.pick(dialog.boxes[box.replace("__", ".")], value)
    user.ok()


def first_page(user, action, path):
    user.press(user.do(action).ok)
    user.choose_path(path)
    if user.dialog:
        user.dialog.reject()
    return page_texts(path)[0]


def pixels_of_colour(widget, colour):
    return np.abs(pixels(widget) - QColor(colour).getRgb()[:3]).sum(axis=2) < 40


def test_the_real_leukaemias_from_file_to_report(user, tmp_path):
    import_as(user, shared("data/CGHnormaliter/Leukemia.txt.gz"), preset="tumour", genome="none")
    for row in range(3):
        user.choose(row)
        page = first_page(user, "Report", tmp_path / f"{row}.pdf")
        assert [word for word in ("igh hyperdiploidy", "Purity", "modal number", "+21") if word not in page] == []


def test_a_real_glioblastoma_from_file_to_report(user, user_home, tmp_path):
    shutil.copytree(shared("genomes/hg18"), user_home / "genomes" / "hg18")
    import_as(user, shared("data/cghMCR/TCGA_GBM_log2.tsv.gz"), preset="tumour", genome="hg18", import__invert=True)
    user.choose(next(row for row, each in enumerate(user.state.samples.values()) if "0881" in each.name))
    assert "EGFR amplification; +7/−10" in first_page(user, "Report", tmp_path / "report.pdf")


def test_a_cycle_of_eight_from_file_to_report(user, tmp_path):
    der_4 = [part(4, 0, 8.6, 1), part(8, 0, 9.4, 3)]
    arrays = cycle([], [whole(21, 3)], der_4, [whole(7, 1, 0.4)], size=7) | {"E8": embryo([], 9, noise=0.6)}
    path = write_table(tmp_path / "cycle.tsv", arrays)
    import_as(user, path, preset="biopsy", genome="hg19", sample__reference_sex="male")
    tab = user.window.tabs.currentWidget()
    assert tab is user.window.tabs.cycle

    dialog = user.do("Cycle")
    QTest.keyClicks(dialog.name, "C-12")
    QTest.keyClicks(dialog.translocation, "t(4;8)(p16.1;p23.1)")
    assert "4pter-p16.1, translocated: 6 Mb to 11.3 Mb, 7 to " in dialog.cover.text()
    user.press(dialog.mask_sex)
    user.ok()
    assert [(row[1].text, row[-1].text) for row in tab.grid.cells.rows] == [
        (result, "masked") for result in ("Euploid", "Aneuploid", "Segmental", "Mosaic", *["Euploid"] * 3, "No result")
    ]
    page = first_page(user, "Cycle Report", tmp_path / "cycle.pdf")
    expected = ("C-12", "Euploid: E1, E5, E6, E7", "Trisomy 21", "der(4)", "Failed QC")
    assert [words for words in expected if words not in page] == []
    assert "male" not in " ".join(page_texts(tmp_path / "cycle.pdf"))


def test_another_solution_is_one_click_away(user, bench):
    take(bench, {"a": tumour(HYPERDIPLOID, 0.6)}, TUMOUR)
    user.open(bench)
    tab = user.tab(user.window.tabs.tumour)
    row = [row[3].text for row in tab.table.cells.rows].index("haploid")
    QTest.mouseClick(tab.table.viewport(), LEFT, PLAIN, tab.table.visualRect(tab.table.model().index(row, 1)).center())
    user.settle()
    assert "Low hypodiploidy" in user.state.sample_view.sample.headline
    user.press(tab.automatic)
    assert "igh hyperdiploidy" in user.state.sample_view.sample.headline


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_an_amplification_stands_out_with_its_label(user, bench, theme):
    take(bench, {"a": tumour(NEUROBLASTOMA, 0.8)}, TUMOUR)
    user.open(bench)
    user.do(theme)
    marked = pixels_of_colour(user.views.genome, user.state.theme.amplification)
    assert marked.sum() > 60
    assert np.ptp(np.flatnonzero(marked.any(axis=0))) > 50  # the call itself is a pixel wide


def test_the_genome_plot_can_be_coloured_by_population(user, bench):
    take(bench, {"a": tumour([whole(2, 3), whole(3, 3), whole(4, 4), whole(5, 4)], 0.9)}, TUMOUR)
    user.open(bench)
    plot = user.views.genome

    def tint_of(chrom, log2):
        place = user.point(plot, user.state.plot_data.axis.offsets[chrom] + 100e6, log2)
        patch = pixels(plot)[place.y() + 3 : place.y() + 6, place.x() - 8 : place.x() + 8].mean(axis=(0, 1))
        return patch[2] - patch[1]

    assert tint_of("chr2", 0.48) == pytest.approx(tint_of("chr4", 0.83), abs=25)
    user.do("Colour by Population")
    assert abs(tint_of("chr2", 0.48) - tint_of("chr4", 0.83)) > 50


def test_a_small_population_is_drawn_small(user, bench):
    take(bench, {"small": tumour([whole(21, 3)], 1), "large": tumour([whole(n, 3) for n in range(1, 5)], 1)}, TUMOUR)
    user.open(bench)
    areas = []
    for row in range(2):
        user.choose(row)
        red, _, blue = pixels(user.views.contour).transpose(2, 0, 1)
        areas.append((blue > red + 15).sum())
    assert 0 < areas[0] < areas[1] / 2


def test_the_heat_map_keeps_a_call_to_its_chromosome():
    lengths = {"chr1": 1_040, "chr2": 960}
    (row,) = heat_map([[call("chr1:1-1040", 3)]], lengths, 20, [()])
    assert (row != 0).tolist() == [True] * 10 + [False] * 10
