"""Real files of SNP arrays and of sequencing. Their facts are in SOURCES.md beside them."""

import gzip

import numpy as np
import pytest

from cghdesk.model.probes import Genotype
from cghdesk.model.regions import Region
from tests.formats.readers.samples import imported, labels, write
from tests.shared import shared


def real(*names, **how):
    return imported([shared(f"data/alleles/{name}") for name in names], **how)


def median_shares(alleles):
    """Of AA, AB and BB."""
    return [float(np.nanmedian(alleles.share[alleles.genotype == genotype])) for genotype in range(3)]


def test_the_penncnv_trio():
    trio = real(*(f"PennCNV/{who}.txt.gz" for who in ("offspring", "father", "mother")))
    child, father, mother = (sample.probes for sample in trio)
    assert (trio[1].name, len(child.design), labels(child)) == ("99HI0698C", 93_129, [])
    assert median_shares(child.alleles) == pytest.approx([0, 0.5, 1], abs=0.03)
    must_be_ab = child.design.autosomal & (father.alleles.genotype == 0) & (mother.alleles.genotype == 2)
    assert np.mean(child.alleles.genotype[must_be_ab] == Genotype.AB) > 0.98
    assert child.log2[child.design.within(Region("chr11", 55_127_596, 55_193_702))].min() < -4


def test_a_table_written_by_r_has_its_xy_markers_on_x():
    man, woman = real("brgedata/SAMPLE_2.txt.gz", "brgedata/FEMALE_2291.txt.gz", genome=str(shared("genomes/hg18")))
    design = man.probes.design
    assert (man.name, labels(man.probes), labels(woman.probes)) == ("SAMPLE_2", [], [])
    assert np.mean(abs(man.probes.alleles.share[design.within(Region("chrX", 0, 2_700_000))] - 0.5) < 0.1) > 0.2
    assert np.nanmedian(woman.probes.log2[design.on("chrY")]) == pytest.approx(-3.58, abs=0.01)


def test_a_final_report_takes_places_and_kinds_of_markers_from_its_table():
    (sample,) = real("VanillaICE/FinalReport1664.txt.gz", "VanillaICE/SNP_info.csv.gz")
    probes = sample.probes
    assert (len(probes.design), probes.source.design) == (11_780, "Human610-Quadv1_B")
    assert labels(probes) == ["incomplete file"]  # it is an excerpt
    assert np.isnan(probes.alleles.share[np.isfinite(probes.log2)]).sum() == 631
    assert median_shares(probes.alleles) == pytest.approx([0, 0.5, 1], abs=0.03)


def test_a_final_report_equals_its_column_in_a_table_of_77():
    genome = str(shared("genomes/hg18"))
    (report,) = real("GWASdata/GENEVA_1M_HapMap_37.csv.gz", "GWASdata/snp_annot.tsv.gz", genome=genome)
    samples = real("GWASdata/baf_lrr_77.tsv.gz", genome=genome)
    assert (len(samples), samples[0].name, labels(samples[0].probes)) == (77, "280", [])
    design = report.probes.design
    assert design.digest == samples[0].probes.design.digest
    assert np.allclose(report.probes.log2, samples[0].probes.log2, atol=1e-4, equal_nan=True)
    assert len(design.start[design.on("chrY")]) == 100


@pytest.mark.parametrize("strand", ["Top", "Forward", "Design"])
def test_calls_in_bases_nearly_always_give_illumina_s_own(tmp_path, strand):
    path = shared("data/alleles/GWASdata/GENEVA_1M_HapMap_37.csv.gz")
    positions = shared("data/alleles/GWASdata/snp_annot.tsv.gz")
    file = gzip.decompress(path.read_bytes()).decode().replace("B.Allele.Freq", "other")
    for coding in {"AB", "Top", "Forward", "Design"} - {strand}:
        file = file.replace(f"...{coding}", f"...other{coding}")
    own, of_bases = (
        each.probes.alleles.genotype for each in imported([path, *write(tmp_path, {"a.csv": file}), positions])
    )
    called = of_bases >= 0
    assert ((of_bases == Genotype.AB) == (own == Genotype.AB))[called].all()
    assert np.mean(of_bases == own) > 0.98


@pytest.mark.parametrize(
    ("name", "design", "count"),
    [("Affy_cytoScan.cyhd.CN5.CNCHP", "CytoScanHD_Array", 15_848), ("Affy_snp6_cnchp", "GenomeWideSNP_6", 18_118)],
)
def test_affymetrix_text(name, design, count):
    (sample,) = real(f"rCGH-affy/{name}.txt.bz2")
    probes = sample.probes
    assert (sample.genome, probes.source.design, len(probes.design), labels(probes)) == ("hg19", design, count, [])
    assert probes.alleles.share is None and np.nanmedian(abs(probes.alleles.difference)) == pytest.approx(0.8, abs=0.2)
    assert "Users" not in repr(probes.source)


def test_a_cychp():
    (sample,) = real("APT/NA06985_GW6_C.test.cychp.gz")
    probes = sample.probes
    sizes = {chrom: rows.stop - rows.start for chrom, rows in probes.design.by_chromosome()}
    assert (sample.genome, len(probes.design), sizes["chrX"], sizes["chrY"]) == ("hg18", 1974, 1046, 10)
    assert (probes.design.name[0], np.isfinite(probes.alleles.share).sum()) == (b"SNP_A-1886432", 1507)
    assert median_shares(probes.alleles) == pytest.approx([0.2, 0.5, 0.8], abs=0.03)


def test_illumina_s_vcf_does_not_say_which_allele_is_b():
    (sample,) = real("GTCtoVCF/output.vcf.gz")
    assert (sample.name, sample.genome, sample.probes.alleles.genotype) == ("NA12753", "hg19", None)
    assert np.isfinite(sample.probes.log2).all() and np.isfinite(sample.probes.alleles.share).all()
    assert "Users" not in repr(sample.probes.source)


def test_a_vcf_with_depths_keeps_its_rejected_rows():
    pure, _ = real("cnvkit-mix/na12878_na12882_mix.vcf.gz")
    assert len(pure.probes.design) > 3000
    assert median_shares(pure.probes.alleles) == pytest.approx([0, 0.5, 1], abs=0.03)


def test_a_vcf_with_ao_shows_its_run_of_homozygosity():
    (sample,) = real("ngs-bits/RohHunter_in2.vcf.gz")
    run = sample.probes.design.within(Region("chr15", 36_905_833, 48_580_713))
    assert np.mean(sample.probes.alleles.share[run] > 0.9) > 0.95


@pytest.mark.parametrize(
    ("file", "names", "chrom"),
    [
        ("ngs-bits/UpdHunter_in3.vcf.gz", ("CHILD", "FATHER", "MOTHER"), "chr22"),
        ("upd/test.vcf.gz", ("TEST_PROBAND", "TEST_FATHER", "TEST_MOTHER"), "chr15"),
    ],
)
def test_a_trio_of_genotypes_shows_its_paternal_disomy(file, names, chrom):
    trio = {sample.name: sample.probes for sample in real(file)}
    child, father, mother = (trio[name].alleles.genotype[trio[name].design.on(chrom)] for name in names)
    opposite = (abs(father - mother) == 2) & (np.minimum(father, mother) == 0) & (child >= 0)
    assert opposite.sum() > 100 and np.mean(child[opposite] == father[opposite]) > 0.95
