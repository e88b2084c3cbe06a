import pytest

from cghdesk.engine.simulation import whole_chromosome
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.iscn import call_iscn, sample_iscn, typeset
from tests.arrays import analyse, pack, simulated, wavy_chr15
from tests.model.cases import (
    DIGEORGE,
    DIGEORGE_FLANKS,
    HG19,
    NEVER_NORMAL,
    NOISY,
    call,
    case,
    case_of,
    finding,
    summary,
)

STS = "chrX:6,500,001-8,100,000"
WORKED = {
    "arr[GRCh37] 22q11.21(18,916,842_21,465,659)x1": [call(DIGEORGE)],
    "arr[GRCh37] 1q21.1q21.2(146,500,001_147,800,000)x3": [call("chr1:146,500,001-147,800,000", 3)],
    "arr[GRCh37] 4p16.3p16.1(70,001_8,700,000)x1": [call("chr4:70,001-8,700,000")],
    "arr[GRCh37] 16p11.2q11.2(34,000,001_46,600,000)x3": [call("chr16:34,000,001-46,600,000", 3)],
    "arr (21)x3": [call("chr21", 3)],
    "arr (13,21)x3": [call("chr21", 3), call("chr13", 3)],
    "arr (13)x3,(18)x1,(21)x3": [call("chr13", 3), call("chr18"), call("chr21", 3)],
    "arr (X)x1": [call("chrX")],
    "arr (1q)x3": [call("chr1:144,000,001-249,200,000", 3, outer_start=121_000_000, outer_end=249_250_621)],
    "arr[GRCh37] 1q21.1q44(144,000,001_249,200,000)x3": [call("chr1:144,000,001-249,200,000", 3)],
    "arr (8)x3[0.4]": [call("chr8", 3, mosaic_fraction=0.4)],
    "arr (8)x2~3": [call("chr8", 3, copy_number=2)],
    "arr[GRCh37] 22q11.21(18,916,842_21,465,659)x1dn[0.5]": [
        finding(call(DIGEORGE, mosaic_fraction=0.5), inheritance="dn")
    ],
    "arr[GRCh37] Xp22.31(6,500,001_8,100,000)x0mat": [finding(call(STS, 0, normal=1), inheritance="mat")],
    "arr[GRCh37] 22q11.21(18,916,842_21,465,659)x4mat pat": [finding(call(DIGEORGE, 4), inheritance="mat pat")],
    "arr[GRCh37] 17q12(37,700,001_38,000,000)amp[?]": [call("chr17:37,700,001-38,000,000", 20, type="amplification")],
    "arr[GRCh37] Xp22.31(6,500,001_8,100,000)x3,16p11.2(29,650,001_30,190,000)x1dn,(21)x3": [
        call("chr21", 3),
        finding(call("chr16:29,650,001-30,190,000"), inheritance="dn"),
        call(STS, 3),
    ],
    "arr[GRCh37] (13)x3,16p11.2(29,650,001_30,190,000)x3,(21)x3": [
        call("chr13", 3),
        call("chr16:29,650,001-30,190,000", 3),
        call("chr21", 3),
    ],
}


@pytest.mark.parametrize("written", WORKED)
def test_worked_strings(written):
    assert case(*WORKED[written]).iscn == written


@pytest.mark.parametrize(
    ("sex", "reference", "written"),
    [
        ("female", "female", "arr (X,1-22)x2"),
        ("female", "male", "arr (X,1-22)x2"),
        ("male", "male", "arr (X,Y)x1,(1-22)x2"),
        ("male", "female", "arr (X,Y)x1,(1-22)x2"),
        ("unsure", "female", ""),
        ("female", "unsure", ""),
    ],
)
def test_a_normal_string_needs_x_and_y_counted(sex, reference, written):
    assert case(sex=sex, reference=reference).iscn == written


def test_without_probes_on_y_a_male_is_not_told_from_45_x():
    assert case(sex="male", without=["chrY"]).iscn == ""


@pytest.mark.parametrize("doubt", NEVER_NORMAL)
def test_a_doubtful_sample_has_no_normal_string_but_keeps_its_calls(doubt):
    assert case(**NEVER_NORMAL[doubt]).iscn == ""
    assert case(call("chr18", 3), **NEVER_NORMAL[doubt]).iscn == "arr (18)x3"


def test_xxy_that_fails_qc_does_not_read_as_a_normal_female():
    assert case(call("chrX", 2, normal=1), sex="male", metrics=NOISY).iscn == "arr (X)x2,(Y)x1"


def test_only_reported_findings_are_written():
    others = [finding(call("chr8", 3), state) for state in ("possible", "rejected", "lapsed")]
    assert case(*others, call("chr21", 3)).iscn == "arr (21)x3"


def test_no_genome_no_iscn():
    sample = case(call("chr21", 3), genome=None)
    assert (sample.iscn, sample.annotations[0].iscn, case(genome=None).iscn) == ("", "", "")


def test_the_extended_form_has_the_flanking_probes_and_no_commas():
    written = call_iscn(finding(call(DIGEORGE, **DIGEORGE_FLANKS)), HG19, extended=True)
    assert written == "arr[GRCh37] 22q11.21(18640000x2,18916842_21465659x1,21800000x2)"


def test_the_typeset_form():
    assert typeset(sample_iscn(summary("male"), [], HG19)) == "arr (X,Y)×1,(1–22)×2"


def test_a_pseudoautosomal_change_in_a_male_may_be_on_x_or_y():
    shox = call("chrX:580,001-620,000")
    assert case(shox).iscn == "arr[GRCh37] Xp22.33(580,001_620,000)x1"
    assert case(shox, sex="male").iscn == "arr[GRCh37] Xp22.33(580,001_620,000)x1 or Yp11.32(530,001_570,000)x1"


@pytest.mark.parametrize(
    ("build", "written"),
    [("hg18", "arr[NCBI36] 22q11.21q11.22"), ("hg19", "arr[GRCh37] 22q11.21"), ("hg38", "arr[GRCh38] 22q11.21")],
)
def test_each_build_has_its_own_name_and_bands(build, written):
    assert call_iscn(finding(call(DIGEORGE)), pack(build)) == f"{written}(18,916,842_21,465,659)x1"


COMPLEMENTS = {
    "46,XX": ("female", None, "arr (X,1-22)x2"),
    "46,XY": ("male", None, "arr (X,Y)x1,(1-22)x2"),
    "45,X": ("female", ("chrX", 1), "arr (X)x1"),
    "47,XXX": ("female", ("chrX", 3), "arr (X)x3"),
    "47,XXY": ("male", ("chrX", 2), "arr (X)x2,(Y)x1"),
    "47,XYY": ("male", ("chrY", 2), "arr (X)x1,(Y)x2"),
}


@pytest.mark.parametrize("reference", ["female", "male"])
@pytest.mark.parametrize("karyotype", COMPLEMENTS)
def test_the_sex_table_from_simulated_arrays(karyotype, reference):
    genome, (sex, change, written) = find_genome("hg38"), COMPLEMENTS[karyotype]
    changes = [whole_chromosome(genome, *change)] if change else []
    # Without a dye curve, so that the strings are tested and not the normalization of a male's dim X and Y.
    probes = simulated(changes, sex=sex, reference_sex=reference, probes=15_000, compression=0.9, dye_curve=0)
    stated = analyse(probes, genome, sample__sex=sex, sample__reference_sex=reference).summary
    assert case_of(stated, genome=genome).iscn == written

    inferred = case_of(analyse(probes, genome).summary, genome=genome)
    if inferred.sample.summary.pairing.assessed:
        assert inferred.iscn == written
    else:
        assert "sex chromosomes not assessed" in inferred.sample.outcome
        assert not inferred.iscn.startswith("arr (X")


def test_a_swapped_sample_is_not_normal():
    genome = find_genome("hg38")
    probes = simulated(sex="male", probes=15_000)
    sample = case_of(analyse(probes, genome, sample__sex="female", sample__reference_sex="female").summary)
    assert "1-22" not in sample.iscn
    assert sample.sample.outcome.startswith("Failed QC; sex conflict")


def test_one_real_normal_chromosome_is_not_a_normal_genome():
    genome = pack("hg18")
    result = analyse(wavy_chr15(), genome).summary
    assert sample_iscn(result, [], genome) == ""
