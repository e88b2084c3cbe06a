"""SNP arrays and files of genotypes in the window: the allele panel, and all that meets a copy-neutral finding."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QToolButton, QWidget

from cghdesk.gui.painting import finding_labels
from cghdesk.gui.reporting.pictures import draw_image
from cghdesk.gui.reporting.rendering import render_report
from cghdesk.model.calls import CallType
from cghdesk.model.probes import Genotype
from cghdesk.model.review import FindingState
from cghdesk.workflow.importing.demo_snp_arrays import demo_snp_arrays
from tests.gui.driver import inked, pixels
from tests.gui.test_laboratory import column, evidence, follow
from tests.laboratories import admit, earlier_run
from tests.projects import array, take
from tests.snp_arrays import gamete, genotypes_of, hg19, mb, mosaic, snp_array

RUN = mb(4, 60, 100)
SHORT_RUN = mb(2, 100, 104)


def person(*runs, changes=(), seed=1):
    one = gamete(seed)
    return snp_array(*mosaic(one, gamete(seed + 1).with_alleles_of(one, *runs), *changes))


def show(user, bench, arrays, settings=None):
    take(bench, arrays, settings or {})
    user.open(bench)


def ink_at(plot, region, share):
    """How dark the allele panel is along a B allele frequency, from 0 to 1, away from the region's edges."""
    panels = plot.panels_in(plot.frame)
    band = plot.profile.band(panels.alleles, region)
    corner = plot.box.sceneBoundingRect().topLeft()
    row = int(corner.y() + panels.allele_top + panels.alleles.y(share))
    columns = slice(int(corner.x() + band.left()) + 3, int(corner.x() + band.right()) - 2)
    return 1 - pixels(plot)[row - 1 : row + 2, columns].mean(axis=(1, 2)).min() / 255


def violet_pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    red, green, blue, _ = np.array(image.constBits()).reshape(-1, 4).astype(int).T
    return int(((red > green + 25) & (blue > red + 40)).sum())


def labels_along_genome(user, monkeypatch):
    texts = []
    monkeypatch.setattr(finding_labels, "draw_text", lambda painter, rect, text, colour: texts.append(text))
    draw_image([user.views.genome])
    return texts


def visible_settings(user):
    return {each.objectName() for each in user.window.method.findChildren(QWidget) if each.isVisible()}


def test_the_genome_view_shows_a_run_a_trisomy_and_a_mosaic(user, bench):
    show(user, bench, {"case": person(RUN, changes=[(mb(8), 2, 1, 1), (mb(3, 0, 80), 2, 0, 0.2)])})
    genome = user.views.genome
    normal = mb(5, 60, 170)
    assert ink_at(genome, normal, 0.5) > 2 * ink_at(genome, RUN, 0.5)
    for region, shares in ((mb(8, 50, 140), (1 / 3, 2 / 3)), (mb(3, 0, 80), (0.4, 0.6))):
        assert all(ink_at(genome, region, share) > 2 * ink_at(genome, normal, share) for share in shares)
    user.do("Alleles")
    assert not genome.shows_alleles and not user.views.chromosome.zoom.shows_alleles


def test_the_allele_panel_selects_pans_and_names_markers(user, bench):
    show(user, bench, {"case": person(RUN)})
    zoom, data = user.views.chromosome.zoom, user.state.plot_data
    among_alleles = zoom.frame.data_y(0.8 * zoom.frame.height)
    user.click(zoom, 80e6, among_alleles)
    assert [finding.call.type for finding in user.state.selection] == [CallType.LOH]
    user.state.set_range(mb(4, 110, 111))
    user.drag(zoom, (110.8e6, among_alleles), (110.3e6, among_alleles))
    assert user.state.range.start == pytest.approx(110.5e6, abs=1e4)
    row = data.result.positions.within(user.state.range).start + 3
    panels = zoom.panels_in(zoom.frame)
    share = data.result.allele_share[row]
    tip = zoom.tip_at(QPointF(panels.alleles.x(data.x[row]), panels.allele_top + panels.alleles.y(share)))
    assert f"log2 {data.result.final[row]:+.3f}\nB allele frequency {share:.2f}" in tip


def test_a_short_run_is_not_in_the_way_along_the_genome(user, bench):
    show(user, bench, {"case": person(SHORT_RUN)})
    (run,) = user.findings
    axis = user.state.plot_data.axis
    user.click(user.views.genome, axis.offsets["chr2"] + 102e6)
    assert (user.state.range, user.state.selection) == (axis.whole("chr2"), ())
    user.click(user.views.chromosome.zoom, 102e6)
    assert user.state.selection == (run,)


def test_ratio_against_alleles_marks_markers_along_the_genome(user, bench):
    show(user, bench, {"case": person(changes=[(mb(8), 2, 1, 1)])})
    ma = user.views.ma
    assert (ma.accessibleName(), ma.curves) == ("Ratio and allele plot", {})
    assert inked(user.views.contour, "blue") > 20
    user.drag(ma, (0.65, 0.25), (0.8, 0.6))
    marked = user.state.highlight
    assert marked[user.state.plot_data.result.positions.on("chr8")].sum() > 0.9 * marked.sum() > 100
    assert inked(user.views.genome, "amber") > 100


def test_a_two_colour_sample_gets_nothing_of_the_alleles(user, bench):
    take(bench, {"two-colour": array()})
    show(user, bench, {"SNP array": person(RUN)})
    user.choose(0)
    before = pixels(user.views.genome)
    assert {"normalization", "sample.reference_sex"} <= visible_settings(user) and "alleles" not in visible_settings(
        user
    )
    user.choose(1)
    assert not {"normalization", "sample.reference_sex", "import.invert"} & visible_settings(user)
    assert user.window.method.findChild(QToolButton, "alleles").isVisible()
    user.choose(0)
    assert user.views.ma.accessibleName() == "MA plot"
    assert np.array_equal(pixels(user.views.genome), before)


def test_genotypes_alone_show_three_rows_and_no_ratio(user, bench):
    show(user, bench, {"case": genotypes_of(person(RUN))})
    tabs, zoom = user.window.tabs, user.views.chromosome.zoom
    assert zoom.ratio_frame(zoom.frame) is None and not user.views.ma.isVisible()
    assert ink_at(zoom, mb(4, 110, 180), 0.5) > 2 * ink_at(zoom, RUN, 0.5)
    assert [column(tabs.calls.table, title) for title in ("log2", "Copies", "p-SNR")] == [[""]] * 3
    data = user.state.plot_data
    row = int(np.argmax(data.result.genotype == Genotype.AB))
    assert data.probe_text(row, "final").splitlines()[2:] == ["Genotype AB"]
    assert not (user.window.toolbar.stage.isEnabled() or user.actions["Pick the Baseline"].isEnabled())
    assert "Runs of homozygosity of 3 Mb or more hold" in user.tab(tabs.qc).notes.toPlainText()
    assert "the file has none" in user.tab(tabs.diagnostics).plots[0].message
    assert "segmentation" not in visible_settings(user)


def test_a_run_has_its_own_evidence_and_keeps_its_type(user, bench):
    show(user, bench, {"case": person(RUN)})
    assert column(user.window.tabs.calls.table, "Copies") == ["2 (2+0)"]
    user.do("Review Workspace")
    assert "raises the risk of recessive disease" in evidence(user) and "Recessive genes (" in evidence(user)
    assert "ACMG" not in evidence(user) and not user.window.evidence.pages.isTabVisible(1)
    assert not user.actions["ACMG Worksheet"].isEnabled()
    dialog = user.do("Edit Call")
    assert not (dialog.call_type.isVisible() or dialog.copies.isVisible())
    user.pick(dialog.inheritance, "umat")
    user.ok()
    assert user.findings[0].assessment.inheritance == "umat"


def test_a_triploid_is_one_finding_to_review(user, bench, monkeypatch):
    show(user, bench, {"case": snp_array(gamete(1), gamete(2), gamete(3, "Y"))})
    calls = user.window.tabs.calls
    assert len(calls.findings) == 23
    assert labels_along_genome(user, monkeypatch) == ["Triploidy, XXY"]
    user.do("Review Workspace")
    assert column(calls.table, "Finding") == ["▲ Triploidy, XXY (23 calls)"]
    assert "three sets" in evidence(user)
    user.key(Qt.Key.Key_5)
    assert [finding.assessment.classification for finding in user.findings] == ["pathogenic"] * 23
    assert column(calls.table, "Class") == ["pathogenic"]
    assert user.do("Sign Off").summary.toPlainText().count("Triploidy, XXY (23 calls)") == 1
    user.dialog.reject()
    user.do("Reject")
    assert {finding.state for finding in user.findings} == {FindingState.REJECTED}


def test_many_runs_share_a_row_and_each_can_be_taken_apart(user, bench):
    runs = [mb(1, 20, 50), RUN, mb(6, 100, 120), mb(13, 30, 60)]
    show(user, bench, {"case": person(*runs, changes=[(mb(21), 2, 1, 1)])})
    user.do("Review Workspace")
    table = user.window.tabs.calls.table
    assert len(column(table, "Finding")) == 2
    user.do("Next Call")
    assert len(user.state.selection) == 4
    follow(user, "part:1")
    assert [finding.call.chrom for finding in user.state.selection] == ["chr4"]
    assert user.state.range.contains(user.state.selection[0].call) and table.selected_rows() == [2]
    user.key(Qt.Key.Key_3)
    assert column(table, "Class") == ["", "uncertain, not classified", "uncertain"]


def test_the_parents_show_whose_alleles_a_disomy_lacks(user, bench, monkeypatch):
    bench.imports.take(list(demo_snp_arrays(hg19()))[:3])
    user.open(bench)
    user.do("Review Workspace")
    assert labels_along_genome(user, monkeypatch) == ["Maternal UPD 15"]
    assert "both copies from the mother" in evidence(user) and "isodisomic, in chr15:" in evidence(user)
    mother, father = user.views.chromosome.stacked
    assert inked(father, "red") > 200 > inked(mother, "red")
    assert mother.frame.height >= 50
    data = user.state.plot_data
    assert np.isnan(data.alleles.y[data.result.positions.on("chrY")]).all()  # she has none, so they are noise
    user.state.set_range(mb(3))
    user.settle()
    zoom = user.views.chromosome.zoom
    assert zoom.shows_alleles and not (mother.shows_alleles or father.shows_alleles)
    for parent in (mother, father):
        assert parent.frame.height == pytest.approx(zoom.ratio_frame(zoom.frame).height, abs=4)


def test_a_parent_who_does_not_fit_is_named_in_the_banner(user, bench):
    child, _ = take(bench, {"child": person(), "stranger": person(seed=7)}, {})
    for key, sample in list(bench.samples.items()):
        details = replace(sample.details, family="F", relation="proband" if key == child else "mother")
        bench.details.change(key, sample.name, details)
    user.open(bench)
    (alert,) = user.window.banner.alerts
    assert alert.layout().itemAt(0).widget().text() == "Identity problem"


def test_an_earlier_cases_run_is_in_the_earlier_track(lab, user, bench, tmp_path):
    with earlier_run(tmp_path / "week1.cghdesk") as old:
        key = admit(old, "earlier", person(RUN, seed=5))
        old.review.classify(key, old.samples[key].findings, "uncertain")
    admit(bench, "new", person(RUN))
    user.open(bench)
    user.do("Review Workspace")
    (row,) = (row for row in user.views.chromosome.tracks.rows if row.title == "Earlier")
    assert [feature.name for feature in row.features] == ["VUS copy-neutral change"]
    assert "Seen in 1 of 1" in evidence(user)


def test_a_tumour_shows_loh_and_the_copies_by_parent(user, bench, monkeypatch):
    changes = [(mb(17, 0, 22), 2, 0, 0.6), (mb(7), 2, 1, 0.6), (mb(10), 1, 0, 0.6)]
    show(user, bench, {"tumour": person(changes=changes)}, {"preset": "tumour"})
    tabs = user.window.tabs
    assert "TP53 LOH" in labels_along_genome(user, monkeypatch)
    genes = {row[0].text: (row[1].text, row[2].text) for row in user.tab(tabs.genes).table.cells.rows}
    assert (genes["TP53"], genes["EGFR"]) == (("LOH", "2 (2+0)"), ("Gain", "3 (2+1)"))
    comb = user.tab(tabs.tumour).plot
    tips = "\n".join(comb.tip_at(QPointF(x, 10)) for x in range(int(comb.frame.width)))
    assert "2+0 by parental chromosome" in tips
    cohort = user.tab(tabs.cohort)
    user.pick(cohort.mode, "genes")
    assert column(cohort.table, "TP53")[1] == "LOH"


def test_the_cohort_marks_runs_and_counts_only_samples_with_ratios(user, bench):
    show(user, bench, {"trisomy": person(changes=[(mb(8), 2, 1, 1)]), "genotypes": genotypes_of(person(RUN, seed=3))})
    cohort = user.tab(user.window.tabs.cohort)
    assert cohort.frequency.frequencies["chr8"].gain.max() == 1
    assert violet_pixels(cohort.heat_map.grab().toImage()) > 20


def test_an_export_of_alleles_leaves_out_samples_that_have_none(user, bench, tmp_path):
    take(bench, {"two-colour": array()})
    show(user, bench, {"SNP array": person()})
    user.choose(0)
    dialog = user.do("Export")
    user.pick(dialog.format, "alleles")
    assert "None of these samples" in user.ok().problem.text()
    user.pick(dialog.samples, "all")
    user.ok()
    user.choose_path(tmp_path / "alleles.tsv")
    assert len((tmp_path / "alleles.tsv").read_text().splitlines()) > 50_000


@pytest.mark.parametrize("as_read", [lambda probes: probes, genotypes_of], ids=["shares", "genotypes"])
def test_reports_and_pictures_have_the_alleles(user, bench, as_read):
    (key,) = take(bench, {"case": as_read(person(RUN))}, {})
    bench.signing.sign_off(bench.samples[key], "First reader", "Copy number is tested elsewhere")
    bench.signing.reopen(key, "Not real")
    bench.review.reject(key, bench.samples[key].findings)
    signed, draft = (render_report(bench.reports.load(key, version)).picture(0, 1) for version in (1, 2))
    assert violet_pixels(signed) > 500 > violet_pixels(draft)
    bench.review.undo(key)
    user.open(bench)
    assert violet_pixels(draw_image([user.views.chromosome.zoom])) > 500
