from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from cghdesk.engine.simulation import Planted, Target, simulate, simulated_design
from cghdesk.gui.analysis.diagnostics_tab import TOPICS
from cghdesk.gui.painting import chromosomes, finding_labels
from cghdesk.model.regions import Region
from tests.arrays import noise_profile, ratios_of, with_values
from tests.gui.driver import inked, pixels, pump
from tests.model.cases import HG19
from tests.projects import LOSS, array, cell, take
from tests.shared import shared

CTRL = Qt.KeyboardModifier.ControlModifier


def go_to(user, text):
    user.do("Go To")
    QTest.keyClicks(user.window.toolbar.place, text)
    QTest.keyClick(user.window.toolbar.place, Qt.Key.Key_Return)
    user.settle()
    return user.state.range


def places_of_texts(painting, plot, monkeypatch):
    """Where a module of painting writes each text, when the plot is drawn anew."""
    places = {}
    monkeypatch.setattr(painting, "draw_text", lambda painter, rect, text, colour: places.update({text: rect}))
    plot.redraw()
    plot.grab()
    return places


def test_the_views_agree_from_the_first_paint(reviewer):
    chromosome, region = reviewer.views.chromosome, reviewer.state.range
    assert region.chrom in ("chr7", "chr22")
    for plot in (chromosome.zoom, chromosome.tracks, chromosome.ideogram):
        assert (plot.frame.x0, plot.frame.x1) == (region.start, region.end)
        assert plot.box.sceneBoundingRect().left() == chromosome.zoom.box.sceneBoundingRect().left()
    for plot in (reviewer.views.genome, chromosome.ideogram, reviewer.views.ma):
        assert inked(plot, "amber") > 20


def test_a_click_on_a_chromosome_or_a_call_zooms_every_view(reviewer):
    axis, table = reviewer.state.plot_data.axis, reviewer.window.tabs.calls.table
    reviewer.click(reviewer.views.genome, axis.offsets["chr3"] + 1e8)
    assert reviewer.state.range == axis.whole("chr3")
    reviewer.click(reviewer.views.genome, axis.offsets["chr22"] + 21e6)
    assert reviewer.state.range.contains(LOSS)
    assert reviewer.state.range.size < 20e6
    assert table.selected_rows() == [1]
    assert inked(reviewer.views.chromosome.zoom, "red") > 100
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.model().index(0, 0)).center()
    )
    assert reviewer.state.range.chrom == "chr7"


@pytest.mark.parametrize(("number", "length"), [(12, 133_851_895), (18, 78_077_248)])
def test_a_trisomy_is_named_over_its_own_chromosome(user, bench, monkeypatch, number, length):
    take(bench, {"case": array([Planted(f"chr{number}", 0, length, 3)])})
    user.open(bench)
    genome = user.views.genome
    place = places_of_texts(finding_labels, genome, monkeypatch)[f"Trisomy {number}"]
    band = genome.profile.band(genome.frame, Region(f"chr{number}", 0, length))
    assert band.left() < place.center().x() < band.right()


def test_the_names_of_short_chromosomes_stand_apart(reviewer, monkeypatch):
    places = places_of_texts(chromosomes, reviewer.views.genome, monkeypatch)
    assert {"1", "13", "21", "X"} <= set(places)
    in_order = sorted(places.values(), key=lambda place: place.left())
    assert all(right.left() - left.right() >= 2 for left, right in pairwise(in_order))


def test_go_to_and_the_keyboard(reviewer):
    assert go_to(reviewer, "egfr").contains(Region("chr7", 55_100_000, 55_200_000))
    assert go_to(reviewer, "chr2:1,000,001-2,000,000") == Region("chr2", 1_000_000, 2_000_000)
    assert go_to(reviewer, "22q11.21").chrom == "chr22"
    assert go_to(reviewer, "nowhere").chrom == "chr22"
    assert "'nowhere' was not found" in reviewer.window.statusBar().currentMessage()
    reviewer.key(Qt.Key.Key_Escape)
    assert reviewer.window.toolbar.place.text() == reviewer.state.range.locus
    reviewer.key(Qt.Key.Key_N)
    assert reviewer.state.selection == reviewer.findings[:1]
    reviewer.key(Qt.Key.Key_P)
    assert reviewer.state.selection == reviewer.findings[1:]
    region = reviewer.state.range
    reviewer.key(Qt.Key.Key_Down, CTRL)
    assert (reviewer.window.banner.name.text(), reviewer.state.range) == ("normal", region)


def test_a_wheel_step_zooms_about_the_pointer_and_draws_once(reviewer, monkeypatch):
    zoom, drawn = reviewer.views.chromosome.zoom, []
    monkeypatch.setattr(zoom, "draw", lambda painter, frame: drawn.append(frame))
    place, size = reviewer.point(zoom, 20e6), reviewer.state.range.size
    for _ in range(5):
        reviewer.wheel(zoom.viewport(), place, 1)
        pump()
        pump()
    assert len(drawn) == 5
    assert reviewer.state.range.size == pytest.approx(size * 0.8**5, rel=0.01)
    assert abs(reviewer.point(zoom, 20e6).x() - place.x()) <= 2


def test_brushing_the_contour_plot_marks_those_probes_along_the_genome(reviewer):
    contour, before = reviewer.views.contour, inked(reviewer.views.genome, "amber")
    frame, final = contour.frame, reviewer.state.plot_data.result.final
    reviewer.drag(contour, (frame.x0 + 0.02, 0.25), (frame.x1 - 0.02, frame.y1 - 0.02))
    assert final[reviewer.state.highlight].min() == pytest.approx(0.25, abs=0.03)
    assert inked(reviewer.views.genome, "amber") > before + 300
    assert "probes marked" in reviewer.window.statusBar().currentMessage()
    reviewer.key(Qt.Key.Key_Escape)
    assert inked(reviewer.views.genome, "amber") == before
    assert reviewer.window.statusBar().currentMessage() == ""


def test_hovering_names_the_probe(reviewer):
    zoom, data = reviewer.views.chromosome.zoom, reviewer.state.plot_data
    reviewer.state.set_range(LOSS.region)
    row = data.result.positions.within(LOSS).start + 3
    tip = zoom.tip_at(QPointF(zoom.frame.x(data.result.positions.start[row]), zoom.frame.y(data.result.final[row])))
    assert tip.splitlines()[0] == data.design.name[data.result.spot[row]].decode()


def test_the_stage_switch_changes_the_probes_that_are_drawn(reviewer):
    final = pixels(reviewer.views.genome)
    reviewer.pick(reviewer.window.toolbar.stage, "raw")
    assert (pixels(reviewer.views.genome) != final).any(axis=2).mean() > 0.1


def test_single_outliers_show_among_many_probes(user, bench):
    profile, rows = noise_profile(probes=9000, sd=0.05), np.arange(4000, 198_000, 9000)
    values = profile.log2.copy()
    values[rows] = np.resize([1.0, -1.0, -20.0], len(rows))
    take(bench, {"a": with_values(profile, values)}, {}, "")
    user.open(bench)
    genome = user.views.genome
    picture = pixels(genome).sum(axis=2)
    for row in rows:
        spot = user.point(genome, user.state.plot_data.x[row], max(values[row], genome.frame.y0 + 0.08))
        assert picture[spot.y() - 2 : spot.y() + 3, spot.x() - 2 : spot.x() + 3].min() < 640


def test_a_view_with_nothing_to_show_says_why_and_no_data_is_drawn(user, bench):
    probes = ratios_of(array([]))
    values = probes.log2.copy()
    values[probes.design.within(Region("chr1", 20_000_000, 90_000_000))] = np.nan
    take(bench, {"ratios": replace(probes, log2=values)})
    user.open(bench)
    assert not user.views.ma.isVisible()
    assert inked(user.views.contour) > 100
    assert "1 region with no data" in user.window.banner.outcome.text()
    zoom = user.views.chromosome.zoom
    gap, whole = (pixels(zoom)[10:25, user.point(zoom, x).x() : user.point(zoom, x + 3e7).x()] for x in (4e7, 1.8e8))
    assert gap.std() > 5 > whole.std()


def test_the_tracks_show_a_packs_tables_and_the_labs_own_file(reviewer, tmp_path):
    tracks = reviewer.views.chromosome.tracks
    reviewer.state.set_range(Region("chr22", 18_500_000, 22_000_000))
    manager = reviewer.do("Genomes")
    reviewer.press(manager.buttons["Install a Pack…"])
    reviewer.choose_path(shared("genomes/hg19"))
    assert "embedded and installed" in manager.about.text()
    reviewer.press(manager.buttons["Close"])
    (tmp_path / "artefacts.bed").write_text("chr22\t19000000\t19500000\tknown wave\n")
    reviewer.do("Add a BED Track")
    reviewer.choose_path(tmp_path / "artefacts.bed")
    reviewer.choose(1)
    names = {row.title: [feature.name or feature.description for feature in row.features] for row in tracks.rows}
    assert "TBX1" in names["Genes"]
    assert any("22q11.2" in name for name in names["ClinGen"])
    assert names["Common"]
    assert (names["Others"], names["artefacts"]) == (["case: loss"], ["known wave"])
    go_to(reviewer, "chr22:19,700,000-19,800,000")
    assert len(next(feature for feature in tracks.rows[0].features if feature.name == "TBX1").exons) > 5


def test_selected_samples_are_stacked_on_one_range(reviewer):
    heights = (reviewer.views.genome.height(), reviewer.window.tabs.height())
    reviewer.choose(1, CTRL)
    reviewer.do("Stack Selected Samples")
    reviewer.state.set_range(reviewer.state.with_margin(LOSS))
    (other,) = reviewer.views.chromosome.stacked
    assert (other.sample_view.case.sample.name, other.frame.x0) == ("normal", reviewer.state.range.start)
    assert inked(other) > 100
    reviewer.do("Unstack")
    assert not other.isVisible()
    assert (reviewer.views.genome.height(), reviewer.window.tabs.height()) == heights


def test_every_diagnostic_and_cohort_view_holds_pixels(user, bench):
    settings = {"preset": "single-cell", "spatial.method": "median", "sample.reference_sex": "female"}
    lost = replace(LOSS, start=0, end=52_000_000)
    take(
        bench,
        {f"e{n}": cell([lost] * (n == 0), n) for n in range(5)} | {"blank": array(probes=20_000, noise=3)},
        settings,
    )
    user.open(bench)
    tab = user.tab(user.window.tabs.diagnostics)
    for row, topic in enumerate(TOPICS):
        tab.topics.setCurrentRow(row)
        user.settle()
        assert all(not plot.message and inked(plot) > 200 for plot in tab.plots if plot.isVisible()), topic
    assert user.state.sample_view.sample.settings["segmentation.method"] == "cbs"
    cohort = user.tab(user.window.tabs.cohort)
    assert inked(cohort.heat_map, "red") > 50
    assert inked(cohort.frequency, "red") > 20
    grid = user.tab(user.window.tabs.cycle).grid
    assert [row[1].text for row in grid.cells.rows] == ["Aneuploid", *["Euploid"] * 4, "No result"]
    assert grid.horizontalScrollBar().maximum() == 0
    assert not user.views.ma.isVisible()
    user.do("Results")  # a hidden tab takes no room
    assert user.views.ma.isVisible()


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_a_view_is_saved_as_a_picture(reviewer, tmp_path, suffix):
    path, view = tmp_path / f"view.{suffix}", reviewer.views.chromosome
    reviewer.controller.picture_requested.emit(view.zoom)
    reviewer.choose_path(path)
    if suffix == "svg":
        assert QSvgRenderer(str(path)).viewBox().height() == pytest.approx(view.height(), abs=2)
        assert f">{reviewer.state.range.chrom}<" in path.read_text("utf-8")
    else:
        picture = QImage(str(path))
        assert picture.size() == view.size() * 2
        assert len(np.unique(np.array(picture.constBits()).view(np.uint32))) > 100


def test_a_view_that_has_made_room_for_a_tab_is_still_saved(reviewer, tmp_path):
    reviewer.do("Chromosome view")
    reviewer.choose_path(tmp_path / "in sight.png")
    reviewer.tab(reviewer.window.tabs.cohort)
    assert not reviewer.views.chromosome.isVisible()
    reviewer.do("Chromosome view")
    reviewer.choose_path(tmp_path / "hidden.png")
    assert QImage(str(tmp_path / "hidden.png")) == QImage(str(tmp_path / "in sight.png"))


def test_the_method_panel_holds_still_under_the_pointer(reviewer):
    method = reviewer.window.method
    box = method.findChild(QWidget, "normalization.method")
    place = box.mapTo(method, box.rect().topLeft())
    reviewer.pick(box, "channel")
    reviewer.press(method.findChild(QWidget, "calling"))
    reviewer.press(method.findChild(QWidget, "qc"))
    assert method.findChild(QWidget, "channel_clone.variant").isVisible()
    assert box.mapTo(method, box.rect().topLeft()) == place


def test_scrolling_the_method_panel_changes_no_setting(reviewer):
    before = reviewer.state.sample_view.sample
    box = reviewer.window.method.findChild(QWidget, "normalization.method")
    reviewer.wheel(box, box.rect().center(), -1)
    reviewer.settle()
    assert box.currentData() == before.settings["normalization.method"]


def test_the_dark_theme_reaches_the_plots_and_the_window_fits_a_small_screen(reviewer):
    reviewer.do("Dark")
    assert np.median(pixels(reviewer.window)) < 60
    assert np.median(pixels(reviewer.views.ma)[:, :20]) < 60
    assert reviewer.window.minimumSizeHint().width() <= 1280
    assert reviewer.window.minimumSizeHint().height() <= 640


def test_a_call_among_dense_probes_is_zoomed_to_its_own_neighbours(user, bench):
    exon = Planted("chr13", 56_200_000, 56_210_000, 1)
    design = simulated_design(HG19, 12_000, targets=[Target("chr13", 56_150_000, 56_250_000, 100)])
    take(bench, {"a": simulate(design, HG19, [exon], seed=0)})
    user.open(bench)
    user.key(Qt.Key.Key_N)
    assert user.state.range.contains(exon) and user.state.range.size < 100_000
