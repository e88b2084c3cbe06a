"""What is said of a tumour: its drivers, genes, patterns, germ line and cohort."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import Planted
from cghdesk.genome.cancer_genes import place_of_gene
from cghdesk.interpretation.tumours.recurrence import recurrent_regions
from cghdesk.model.errors import SettingsError
from cghdesk.model.flags import FlagKind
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


SUPPRESSORS = ("TP53", "PTEN", "RB1", "NF1", "ATM", "APC", "IKZF1", "CDKN2A")


@pytest.mark.parametrize("purity", [0.25, 0.5, 0.9])
def test_a_lost_gene_is_never_said_to_have_no_change(bench, purity):
    places = [place_of_gene(symbol, HG19) for symbol in SUPPRESSORS]
    lost = [Planted(gene.chrom, gene.start, gene.end, 1) for gene in places]
    genes = statuses(patient_with(bench, [*HYPERDIPLOID[:2], whole(16, 1), *lost], purity))
    assert [symbol for symbol in SUPPRESSORS if genes[symbol] == "no change"] == []


def test_a_gene_without_probes_is_not_covered(bench):
    genes = overview(patient_with(bench, [], **{"tumour.purity": 90})).genes
    assert {status.state for status in genes if not status.probes} == {"not covered"}
    assert {status.state for status in genes if status.probes} == {"no change", "no large change"}


def test_a_gene_whose_call_is_omitted_is_not_a_negative(bench):
    patient = patient_with(bench, CLL)
    patient.do("set_reportable", [each for each in patient.findings if "TP53" in each.cancer_genes], False)
    assert statuses(patient)["TP53"] == "not reported"


def test_the_single_copy_of_a_haploid_baseline_is_a_loss(bench):
    lost = [whole(chrom, 1) for chrom in range(1, 23) if chrom not in (10, 14, 18, 21)]
    genes = statuses(patient_with(bench, lost, **{"tumour.chosen_purity": 70, "tumour.chosen_copies": 1}))
    assert (genes["TP53"], genes["PTEN"]) == ("loss", "no change")


def test_too_few_tumour_cells_are_not_normal(bench):
    patient = patient_with(bench, GLIOBLASTOMA[:2], 0.03, **{"tumour.purity": 5})
    assert patient.sample.verdict == "review"
    assert overview(patient).facts["Purity"].startswith("5%") and statuses(patient)["PTEN"] == "not assessed"


def test_a_broad_change_is_named_by_its_place(bench):
    patient = patient_with(bench, [part(5, 85, 160, 1), whole(8, 3), part(17, 35, 81, 3)])
    assert patient.sample.headline == "5q loss (APC); +8; 17q gain"
    assert overview(patient).karyotype.modal_number == 47


def test_a_lone_homozygous_loss_that_may_be_of_one_copy_says_so(bench):
    subclone = [part(11, 100, 118, 1, 0.45), part(17, 0, 22, 1, 0.45), part(2, 0, 88, 3, 0.45)]
    patient = patient_with(bench, [part(13, 50, 52, 1), *subclone], 0.95)
    assert patient.sample.headline.startswith("Probable MIR15A homozygous loss")
    patient.rerun({"tumour.purity": 95})
    assert patient.sample.summary.has_flag(FlagKind.PLOIDY_OPEN)
    assert any(abs(each.purity - 0.95) < 0.03 for each in patient.sample.summary.purity_fit.solutions)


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
    assert set(karyotype.arm_changes) == {"+4", "+6", "+10", "+14", "+17", "+18", "+21 (×4)", "−9p"}
    assert karyotype.changed_share == pytest.approx(0.29, abs=0.03)


def test_a_panel_has_its_own_genes_and_loci_and_hides_no_driver(bench):
    save_panel("Mine", "Gene\ntp53, erbb2\nchr11:80,000,000-81,000,000 loss MY-RNA", HG19)
    genes = statuses(patient_with(bench, NEUROBLASTOMA, **{"tumour.gene_panel": "mine"}))
    assert genes.items() >= {"MY-RNA": "loss", "TP53": "no change", "MYCN": "amplification"}.items()
    assert "CDKN2A" not in genes


def test_a_panels_arms_name_no_call_and_take_no_focal_changes_copies(bench):
    save_panel("Arms", "7p gain\n10q loss\n12q gain\n1q gain", HG19)
    patient = patient_with(bench, [*GLIOBLASTOMA, part(12, 58, 59, 30)], **{"tumour.gene_panel": "Arms"})
    arms = {each.gene.symbol: (each.state, each.copies_text) for each in overview(patient).genes if each.gene.is_broad}
    assert arms == {"7p": ("gain", "3"), "10q": ("loss", "1"), "12q": ("gain", ""), "1q": ("no change", "")}
    assert not {"7p", "10q", "12q"} & {gene for finding in patient.findings for gene in finding.cancer_genes}


def test_a_panel_is_read_as_people_type_it():
    save_panel("Mine", "HER2 amp, p53 del\nCDKN2A/B\n1p loss", HG19)
    (panel,) = current_panels()
    assert [(gene.symbol, gene.direction) for gene in panel.genes] == [
        ("ERBB2", "gain"),
        *((symbol, "loss") for symbol in ("TP53", "CDKN2A", "CDKN2B")),
    ]
    assert [(locus.name, locus.direction) for locus in panel.loci] == [("1p", "loss")]


def test_a_panel_with_an_unknown_gene_is_refused_and_the_old_one_kept():
    save_panel("Mine", "TP53", HG19)
    with pytest.raises(SettingsError, match="no coding gene 'TP35'"):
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
    bench.details.change(key, "tumour", replace(bench.samples[key].details, matched_normal="blood"))
    assert groups() == ["common", "review"]
    assert "It has a loss at TP53" in bench.cases.load(key).tumour.facts["Germ line"]
    assert not any("omozygous" in each.name for each in bench.samples[key].findings if not each.reportable)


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
