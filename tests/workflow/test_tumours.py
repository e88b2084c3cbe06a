"""What is said of a tumour: its drivers, genes, patterns, germ line and cohort."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.interpretation.tumours.recurrence import recurrent_regions
from cghdesk.model.errors import SettingsError
from cghdesk.model.ranking import ranked
from cghdesk.workflow.importing.planning import plan_import
from cghdesk.workflow.laboratory.gene_panels import current_panels, save_panel
from tests.model.cases import HG19, call
from tests.projects import rows, take, write_table
from tests.reports import words_of
from tests.tumours import CLL, GLIOBLASTOMA, HYPERDIPLOID, NEUROBLASTOMA, TUMOUR, part, tumour, whole
from tests.workflow.patient import Patient


def patient_with(bench, changes, purity=0.7, **settings):
    return Patient(bench, tumour(changes, purity), TUMOUR | settings)


def overview(patient):
    return patient.workbench.cases.load(patient.key).tumour


def statuses(patient):
    return {status.gene.symbol: status.state for status in overview(patient).genes}


def test_drivers_lead_and_then_the_pattern(bench):
    patient = patient_with(bench, GLIOBLASTOMA, 0.6)
    labels = [finding.label for finding in ranked(patient.findings)]
    assert set(labels[:2]) == {"CDKN2A/CDKN2B homozygous loss", "EGFR amplification"}
    assert labels[2:4] == ["+7/−10"] * 2


def test_iscn_has_the_tumours_copies_and_the_proportion_of_all_cells(bench):
    assert "(12)x3[0.4" in patient_with(bench, CLL, 0.42).case.iscn


def test_a_cll_report_names_its_genes_and_no_syndrome(bench):
    patient = patient_with(bench, CLL, 0.4)
    genes = statuses(patient)
    assert [genes[symbol] for symbol in ("TP53", "ATM", "MIR15A", "ERBB2")] == [
        "loss",
        "loss",
        "homozygous loss",
        "no change",
    ]
    words = " ".join(words_of(bench.reports.load(patient.key).report))
    assert "TP53" in patient.sample.headline and "Miller" not in words and "syndrome" not in words


def test_no_change_is_said_only_of_a_gene_that_the_design_can_see(bench):
    genes = overview(patient_with(bench, [])).genes
    by_probes = {min(status.probes, 3): status.state for status in genes if status.gene.chrom != "chrY"}
    assert by_probes == {0: "not covered", 1: "no large change", 2: "no large change", 3: "no change"}
    assert all(status.probes >= 3 for status in genes if status.state == "no change")


def test_a_tumour_that_fails_qc_has_no_negatives(bench):
    assert set(statuses(patient_with(bench, CLL, **{"qc.dlrs_review": 0.01, "qc.dlrs_fail": 0.02})).values()) == {
        "not assessed"
    }


OSCILLATING = [part(3, start, start + 5, 1) for start in range(100, 184, 12)]


@pytest.mark.parametrize(
    ("changes", "patterns"),
    [
        (HYPERDIPLOID, ["High hyperdiploidy"]),
        ([part(1, 0, 121, 1), part(19, 27, 59.2, 1)], ["1p/19q co-deletion"]),
        ([whole(1, 1), whole(19, 1)], []),
        ([part(1, 0, 30, 1), part(19, 27, 59.2, 1)], []),
        (OSCILLATING, ["Possible (3)cth"]),
        (OSCILLATING[:3], []),
    ],
)
def test_known_patterns(bench, changes, patterns):
    found = overview(patient_with(bench, changes, **{"tumour.chosen_purity": 70})).patterns
    assert [pattern.title for pattern in found] == patterns


def test_the_karyotype_in_brief(bench):
    karyotype = overview(patient_with(bench, [*HYPERDIPLOID, part(9, 0, 47, 1)])).karyotype
    assert (karyotype.modal_number, karyotype.ploidy_group) == (54, "hyperdiploid")
    assert set(karyotype.arm_changes) == {"+4", "+6", "+10", "+14", "+17", "+18", "+21", "−9p"}
    assert karyotype.changed_share == pytest.approx(0.29, abs=0.03)


def test_a_panel_has_its_own_genes_and_loci_and_hides_no_driver(bench):
    save_panel("Mine", "Gene\ntp53, erbb2\nchr11:80,000,000-81,000,000 loss MY-RNA", HG19)
    genes = statuses(patient_with(bench, NEUROBLASTOMA, **{"tumour.gene_panel": "mine"}))
    assert genes.items() >= {"MY-RNA": "loss", "TP53": "no change", "MYCN": "amplification"}.items()
    assert "CDKN2A" not in genes


def test_a_panel_with_an_unknown_gene_is_refused_and_the_old_one_kept():
    save_panel("Mine", "TP53", HG19)
    with pytest.raises(SettingsError, match="no gene 'TP35'"):
        save_panel("Mine", "TP35", HG19)
    assert [gene.symbol for gene in current_panels()[0].genes] == ["TP53"]


def test_a_matched_normal_folds_the_germ_line_away_but_never_a_cancer_gene(bench):
    germline = [part(5, 20, 21.5, 1), part(17, 7.2, 7.9, 1)]
    (key,) = take(bench, {"tumour": tumour(GLIOBLASTOMA, 0.6, germline=germline)}, TUMOUR)
    take(bench, {"blood": tumour([], 1, 1, germline)}, TUMOUR | {"preset": "constitutional"})

    def groups():
        findings = bench.samples[key].findings
        return [next(each.group for each in findings if each.call.chrom == change.chrom) for change in germline]

    assert groups() == ["report", "report"]
    bench.signing.set_details(key, "tumour", replace(bench.samples[key].details, matched_normal="blood"))
    assert groups() == ["common", "review"]


def test_a_sheet_gives_a_tumour_its_purity_group_and_normal(tmp_path):
    write_table(tmp_path / "t.tsv", {"T1": tumour(CLL, 0.5), "N1": tumour([], 1, 1)})
    (tmp_path / "sheet.csv").write_text(
        "File,Sample,Preset,Genome,Tumor content,Cohort,Paired normal\n"
        "t.tsv,T1,Tumor,hg19,40-60%,Relapse,N1\nt.tsv,N1,constitutional,hg19,,,\n"
    )
    item = plan_import([tmp_path / "sheet.csv"])[0]
    assert (item.settings["tumour.purity"], item.details.group, item.details.matched_normal) == (50, "Relapse", "N1")


def test_the_exports_have_the_fit_and_the_genes(bench, tmp_path):
    patient = patient_with(bench, NEUROBLASTOMA, 0.8)
    bench.exports.write([patient.key], "tsv", [tmp_path / "out.tsv"])
    (sample,) = rows(tmp_path / "out.samples.tsv")
    assert (float(sample["purity"]), float(sample["ploidy"])) == pytest.approx((0.8, 2), abs=0.05)
    assert [row["cancer_genes"] for row in rows(tmp_path / "out.tsv") if row["type"] == "amplification"] == ["MYCN"]


def test_a_cohort_has_a_grid_of_genes_and_recurrent_regions(bench):
    arrays = {f"g{seed}": tumour(GLIOBLASTOMA, 0.6, seed) for seed in range(3)} | {"n": tumour(NEUROBLASTOMA, 0.8, 3)}
    take(bench, arrays, TUMOUR)
    samples = list(bench.samples.values())
    grid = bench.cohorts.gene_grid(samples)
    egfr = [gene.symbol for gene in grid.genes].index("EGFR")
    assert [own[egfr].is_driver for _, own in grid.rows] == [True, True, True, False]
    peaks = {(each.region.type, *each.genes[:1]): len(each.carriers) for each in bench.cohorts.recurrences(samples)}
    assert peaks.items() >= {("amplification", "EGFR"): 3, ("homozygous_loss", "CDKN2A"): 3}.items()


def scattered_losses(random):
    """Thirty samples, with ten losses each at places that chance picks."""
    places = [(random.integers(1, 11), random.integers(1, 95_000_000)) for _ in range(300)]
    calls = [call(f"chr{chrom}:{start}-{start + 5_000_000}") for chrom, start in places]
    return [calls[sample::30] for sample in range(30)]


def test_chance_seldom_gives_a_recurrent_region_and_a_planted_one_is_found():
    lengths = {f"chr{number}": 100_000_000 for number in range(1, 11)}
    random = np.random.default_rng(0)
    assert sum(bool(recurrent_regions(scattered_losses(random), lengths)) for _ in range(40)) <= 4
    planted = call("chr3:50,000,001-52,000,000")
    cohort = [[*calls, planted] if number < 12 else calls for number, calls in enumerate(scattered_losses(random))]
    peak = recurrent_regions(cohort, lengths)[0]
    assert peak.overlap(planted) and peak.q < 0.001
