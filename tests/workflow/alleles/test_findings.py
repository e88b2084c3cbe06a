"""How allele findings are sorted, named, edited, reported and exported."""

import re
from dataclasses import replace

import numpy as np
import pytest

from cghdesk.model.errors import ProjectError
from cghdesk.model.samples import Details
from cghdesk.workflow.workbench import Workbench
from tests.projects import change, rerun, rows, take
from tests.snp_arrays import gamete, genotypes_of, mb, mosaic, snp_array
from tests.workflow.alleles.people import iscn_of, report_text, take_one

MANY_RUNS = [mb(1, 20, 70), mb(2, 140, 200), mb(5, 90, 130), mb(12, 60, 66)]


def with_runs(bench, *runs, **details):
    return take_one(bench, gamete(0), gamete(1).with_alleles_of(gamete(0), *runs), **details)


@pytest.mark.parametrize(
    ("runs", "verdict", "suggests_upd"),
    [
        ([mb(4, 100, 107)], "normal", False),
        ([mb(4, 100, 112)], "abnormal", False),
        ([mb(4, 100, 118)], "abnormal", True),
        ([mb(4, 0, 7)], "abnormal", True),
        ([mb(14, 50, 62)], "abnormal", True),
        ([mb(15, 24, 31)], "review", False),
        ([mb(15, 60, 67)], "normal", False),
        ([mb(15, 60, 80), *MANY_RUNS], "abnormal", False),
        ([mb(15), *MANY_RUNS], "abnormal", True),
    ],
)
def test_a_run_stands_by_its_size_its_place_and_the_others(bench, runs, verdict, suggests_upd):
    key = with_runs(bench, *runs)
    sample = bench.samples[key]
    assert (sample.verdict, "possible UPD" in sample.headline) == (verdict, suggests_upd)


def test_homozygosity_alone_is_never_written_as_disomy(bench):
    key = with_runs(bench, mb(15))
    assert iscn_of(bench, key) == "arr (15)x2 hmz"
    assert "Prader-Willi syndrome if maternal or Angelman syndrome if paternal" in report_text(bench, key)


def test_a_short_run_is_shown_where_a_recessive_gene_in_it_fits_the_phenotype(bench):
    key = with_runs(bench, mb(7, 114, 120))
    assert bench.samples[key].verdict == "normal"
    bench.details.change(key, "child", Details(phenotype="Meconium ileus; Elevated sweat chloride"))
    (finding,) = bench.samples[key].findings
    assert (finding.group, "CFTR" in finding.triage.reason) == ("review", True)
    assert bench.cases.load(key).evidence(finding).genes[0].gene.symbol == "CFTR"


def test_many_runs_are_one_finding_and_the_report_names_no_relationship(bench):
    key = with_runs(bench, *MANY_RUNS)
    assert re.fullmatch(r"Homozygosity of 5\.\d% of the autosomes", bench.samples[key].headline)
    text = report_text(bench, key)
    assert "recessive" in text and "Finding: Homozygosity" in text
    assert not re.search(r"consanguin|cousin|incest|related|relationship|degree|descent|ancest", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("sets", "iscn", "headline"),
    [
        ([(0, "X"), (1, "X"), (2, "X")], "arr (X,1-22)x3", "Triploidy, XXX"),
        ([(0, "X"), (1, "X"), (2, "Y")], "arr (X)x2,(Y)x1,(1-22)x3", "Triploidy, XXY"),
        ([(0, "X"), (1, "Y"), (2, "Y")], "arr (X)x1,(Y)x2,(1-22)x3", "Triploidy, XYY"),
        ([(0, "X"), (0, "X")], "arr (X,1-22)x2 hmz", "Homozygosity of the whole genome"),
    ],
)
def test_a_change_of_every_chromosome_is_one_finding(bench, sets, iscn, headline):
    key = take_one(bench, *(gamete(*each) for each in sets))
    assert (iscn_of(bench, key), bench.samples[key].headline) == (iscn, headline)
    text = report_text(bench, key)
    assert iscn in text and "Down syndrome" not in text and "Klinefelter" not in text


def test_a_mosaic_of_the_whole_genome_is_one_finding(bench):
    key = take_one(bench, gamete(0).in_cells(1.2), gamete(1).in_cells(0.8))
    assert bench.samples[key].headline == "Allelic imbalance of the whole genome"
    assert "Allelic imbalance of the whole genome" in report_text(bench, key)


def test_a_gene_with_three_and_one_copies_has_no_loh(bench):
    copies = [(2, 2), (2, 1), (2, 0), (2, 2), (2, 1), (3, 1), (3, 2), (2, 1), (2, 0), (2, 2), (2, 2)] * 2
    changes = [(mb(chrom), *each, 0.7) for chrom, each in enumerate(copies, 1)] + [(mb("X"), 2, 2, 0.7)]
    key = take_one(bench, *mosaic(gamete(0), gamete(1), *changes), settings={"preset": "tumour"})
    (on_17,) = [finding for finding in bench.samples[key].findings if finding.call.chrom == "chr17"]
    assert (on_17.call.label, on_17.call.copies_by_parent) == ("allelic imbalance", "3+1")
    assert {each.gene.symbol: each.state for each in bench.cases.load(key).tumour.genes}["TP53"] != "LOH"


def test_a_mixture_is_never_normal(bench, tmp_path):
    key = take_one(bench, gamete(0), gamete(1).in_cells(0.8), gamete(2).in_cells(0.2))
    bench.exports.write_folder([key], ["tsv"], tmp_path)
    (row,) = rows(tmp_path / "calls.samples.tsv")
    assert (row["verdict"], row["iscn"], row["mixture_percent"], row["roh_percent"]) == ("review", "", "20", "")


def test_genotypes_alone_are_never_normal_and_say_why(bench, tmp_path):
    (key,) = take(bench, {"exome": genotypes_of(snp_array(gamete(0), gamete(1)))}, {})
    sample = bench.samples[key]
    assert (sample.verdict, sample.outcome, iscn_of(bench, key)) == ("review", "No call; copy number not assessed", "")
    assert not re.search(r"\bnan\b|DLRS", report_text(bench, key))
    bench.exports.write_folder([key], ["tsv", "seg", "probes", "xlsx", "vcf", "bed", "bedgraph"], tmp_path)
    assert rows(tmp_path / "segments.seg") == [] and list((tmp_path / "probes").iterdir()) == []


def test_the_share_of_a_few_autosomes_is_not_given_as_that_of_all(bench):
    probes = snp_array(gamete(0), gamete(1))
    beyond_chr2 = np.arange(len(probes.design)) >= probes.design.on("chr3").start
    (key,) = take(bench, {"part": replace(probes, flagged=beyond_chr2)}, {})
    assert "0.0% of the 2 autosomes that have probes" in report_text(bench, key)


def test_a_copy_neutral_finding_is_edited_as_any_other_and_outlives_a_run(bench):
    key = take_one(bench, *mosaic(gamete(0), gamete(1), (mb(11, 0, 20), 2, 0, 0.2)))
    bench.review.resize(key, bench.samples[key].findings[0], mb(11, 0, 15))
    bench.review.classify(key, bench.samples[key].findings, "pathogenic")
    rerun(bench, [key])
    (finding,) = bench.samples[key].findings
    assert finding.call.end < 15e6 and finding.assessment.classification == "pathogenic"
    assert re.fullmatch(r"arr\[GRCh37] 11p15.5p15.2\([\d,_]+\)x2 hmz\[0.(19|2|21)]", iscn_of(bench, key))
    with pytest.raises(ProjectError, match="keeps its type"):
        bench.review.assess(key, finding, finding.assessment, copy_number=3)
    with pytest.raises(ProjectError, match="losses and gains"):
        bench.review.save_worksheet(key, finding, finding.assessment)


def test_a_call_drawn_on_homozygous_markers_at_two_copies_is_a_run(bench):
    key = with_runs(bench, mb(4, 100, 102))
    bench.review.add(key, mb(4, 100, 102))
    assert [finding.call.is_run for finding in bench.samples[key].findings] == [True]


def test_the_exports_know_the_new_kinds_and_only_one_has_genotypes(bench, tmp_path):
    one, other = mosaic(gamete(0), gamete(1), (mb(21), 2, 1, 1))
    key = take_one(bench, one, other.with_alleles_of(one, mb(7, 100, 130)))
    bench.exports.write_folder([key], ["tsv", "vcf", "bed", "probes", "seg"], tmp_path)
    run, gain = rows(tmp_path / "calls.tsv")
    assert (run["type"], run["copy_number"], run["minor_copies"], gain["minor_copies"]) == ("loh", "2", "0", "1")
    assert "CFTR" in run["recessive_genes"] and "CHANGE=loh" in (tmp_path / "child.vcf").read_text()
    assert "child_loh_x2" in (tmp_path / "child.bed").read_text()
    texts = [path.read_text() for path in tmp_path.rglob("*.*") if path.suffix in (".tsv", ".vcf", ".bed", ".seg")]
    assert not any(re.search(r"\t(AB|0/1)\b|baf", text) for text in texts)
    bench.exports.write_folder([key], ["alleles"], tmp_path)
    markers = rows(tmp_path / "alleles" / "child.tsv")
    assert {row["genotype"] for row in markers if row["baf"] == "0.5000"} == {"AB"}


def test_a_project_keeps_the_alleles(tmp_path):
    with Workbench.create(tmp_path / "a.cghdesk") as bench:
        key = with_runs(bench, mb(15))
        before = bench.cases.load(key)
    with Workbench.open(tmp_path / "a.cghdesk") as bench:
        after = bench.cases.load(key)
        assert after.case == before.case and (after.result.genotype == before.result.genotype).all()
        change(bench, [key], {"alleles.least_run_mb": 200, "alleles.reported_run_mb": 200})
        assert bench.samples[key].findings == ()


def test_a_tumour_follows_its_matched_normal(bench):
    germ_line = gamete(0), gamete(1).with_alleles_of(gamete(0), mb(3, 10, 30))
    changes = [(mb(7), 2, 1, 1), (mb(17, 0, 22), 2, 0, 1)]
    key = take_one(bench, *mosaic(*germ_line, *changes), name="tumour", settings={"preset": "tumour"})
    normal = take_one(bench, *germ_line, name="blood", seed=1)

    def changed():
        return [finding.call.chrom for finding in bench.samples[key].findings]

    assert changed() == ["chr3", "chr7", "chr17"]
    bench.details.change(key, "tumour", Details(matched_normal="blood"))
    assert changed() == ["chr7", "chr17"]
    assert "17p LOH (TP53)" in bench.samples[key].headline
    assert {each.gene.symbol: each.state for each in bench.cases.load(key).tumour.genes}["TP53"] == "LOH"
    assert "Without a loss: 17p" in report_text(bench, key)
    bench.removal.remove([normal])
    assert changed() == ["chr3", "chr7", "chr17"]


def test_another_persons_normal_folds_nothing_away(bench):
    loss = (mb(4, 131, 133.5), 1, 0, 1)
    key = take_one(bench, *mosaic(gamete(0), gamete(1), loss), name="tumour", settings={"preset": "tumour"})
    take_one(bench, *mosaic(gamete(4), gamete(5), loss), name="blood", seed=1)
    bench.details.change(key, "tumour", Details(matched_normal="blood"))
    assert [each.group for each in bench.samples[key].findings] == ["report"]
    assert "another person's" in bench.cases.load(key).tumour.facts["Germ line"]


@pytest.mark.parametrize("third_set", ["", "X", "Y"])
def test_a_masked_embryos_alleles_do_not_tell_its_sex(bench, third_set):
    with_run_on_x = gamete(1).with_alleles_of(gamete(0), mb("X", 20, 35))
    sets = [gamete(0), with_run_on_x, *(gamete(3, sex_chromosome) for sex_chromosome in third_set)]
    key = take_one(bench, *sets, settings={"preset": "biopsy", "embryo.mask_sex": True})
    if third_set:
        assert (bench.samples[key].headline, iscn_of(bench, key)) == ("Triploidy", "arr (1-22)x3")
    result = bench.cases.load(key).result
    assert len(result.genotype) == len(result.positions) == result.positions.autosomal.sum()
    assert result.summary.alleles.markers == (result.genotype >= 0).sum()
    assert {segment.chrom for segment in result.summary.alleles.segments}.isdisjoint({"chrX", "chrY"})


@pytest.mark.parametrize("runs", [[mb(15)], MANY_RUNS])
def test_a_report_of_runs_alone_advises_counselling(bench, runs):
    text = report_text(bench, with_runs(bench, *runs))
    assert "Genetic counselling is recommended" in text and "Testing the parents" not in text


def test_a_deletion_syndrome_leads_a_disomy_that_is_only_suggested_and_the_result_names_both(bench):
    mother = gamete(0)
    father = gamete(1).with_alleles_of(mother, mb(14, 50, 70)).with_copies(mb(22, 18.8, 21.6), 0)
    key = take_one(bench, mother, father)
    assert "DiGeorge" in bench.samples[key].headline
    assert re.search(r"Also: [^.]*14q.*possible UPD", report_text(bench, key))
