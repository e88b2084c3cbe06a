"""Real SNP arrays and sequenced samples. Their facts are in SOURCES.md beside them."""

import pytest

from cghdesk.model.alleles import MakeUp
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Genotype
from cghdesk.model.regions import Region
from tests import snp_arrays
from tests.arrays import analyse, pack, table
from tests.snp_arrays import genotypes_in, only, real, state_on


def of_cohort(name):
    return analyse(only(f"brgedata/{name}.txt.gz"), pack("hg18")).summary


def test_the_trio_has_penncnvs_calls_and_none_that_the_alleles_contradict():
    found = 0
    for who, probes in snp_arrays.penncnv_trio().items():
        result = analyse(probes, pack("hg18"))
        calls = result.summary.calls
        found += sum(any(snp_arrays.agrees(call, *each) for call in calls) for each in snp_arrays.penncnv_calls(who))
        losses = [call for call in calls if call.copy_number == 1]
        assert not any(Genotype.AB in result.genotype[result.positions.within(call)] for call in losses)
    assert found >= 9


def test_the_trio_has_plinks_runs():
    plinks = table("alleles/peers/plink_homozyg_trio.txt").iloc[:, 0].str.split()
    for who, probes in snp_arrays.penncnv_trio().items():
        theirs = [Region(f"chr{row[3]}", int(row[6]), int(row[7])) for row in plinks if row[0] == who]
        theirs = [run for run in theirs if run.size >= 1_500_000]
        ours = [call for call in analyse(probes, pack("hg18")).summary.calls if call.is_run]
        assert all(run.reciprocal_overlap(other) > 0.9 for run, other in zip(ours, theirs, strict=True))


@pytest.mark.parametrize(("name", "sex"), [("SAMPLE_2", "male"), ("FEMALE_2291", "female")])
def test_a_normal_person_has_no_change(name, sex):
    summary = of_cohort(name)
    assert (summary.pairing.sample, summary.possible, summary.qc) == (sex, (), "pass")
    assert all(call.is_run for call in summary.calls)


@pytest.mark.parametrize(("name", "cells"), [("SAMPLE_33", 0.38), ("SAMPLE_21", 0.48), ("SAMPLE_29", 0.77)])
def test_the_loss_of_y(name, cells):
    (call,) = [call for call in of_cohort(name).calls if call.chrom == "chrY"]
    assert (call.whole_chromosome, call.mosaic_fraction) == (True, pytest.approx(cells, abs=0.06))


def test_mixtures():
    assert of_cohort("SAMPLE_89").alleles.foreign_share > 0.45
    assert of_cohort("SAMPLE_47").make_up is MakeUp.MIXTURE
    mother, son = (
        analyse(each).summary for each in real("cnvkit-mix/na12878_na12882_mix.vcf.gz", build="hg19").values()
    )
    assert (mother.make_up, mother.qc) == (MakeUp.DIPLOID, "pass")
    assert son.alleles.foreign_share == pytest.approx(0.28, abs=0.02)


def test_a_failed_array_fails():
    assert of_cohort("SAMPLE_42").qc == "fail"


def test_hapmap_people_have_their_sex_and_are_no_mixtures():
    for scan, probes in snp_arrays.hapmap_scans()[::5]:
        summary = analyse(probes, pack("hg18")).summary
        assert (summary.pairing.sample[0], summary.make_up) == (scan.sex.lower(), MakeUp.DIPLOID)


def test_an_exomes_run():
    (run,) = analyse(only("ngs-bits/RohHunter_in2.vcf.gz", "hg19"), pack("hg19")).summary.calls
    assert run.reciprocal_overlap(Region("chr15", 36_905_833, 48_580_713)) > 0.99


def test_an_affymetrix_tumour_has_its_gains_in_about_half_of_the_cells():
    probes = only("rCGH-affy/Affy_cytoScan.cyhd.CN5.CNCHP.txt.bz2", "hg19")
    summary = analyse(probes, pack("hg19"), preset="tumour").summary
    gained = [number for number in range(1, 23) if state_on(summary, f"chr{number}") == (1, 2)]
    assert gained == [2, 3, 5, 7, 10, 11, 14, 15, 19, 20, 22]
    assert 0.45 < summary.solution.purity < 0.65


@pytest.mark.parametrize(("nominal", "ascats"), [(1, 0.98), (0.79, 0.79), (0.5, 0.42), (0.34, 0.29), (0.3, 0.25)])
@pytest.mark.parametrize("has_normal", [False, True])
def test_the_dilution_series(nominal, ascats, has_normal):
    probes, truth = snp_arrays.dilution(nominal)
    normal = genotypes_in(analyse(snp_arrays.dilution(0)[0])) if has_normal else None
    summary = analyse(probes, normal=normal, preset="tumour").summary
    assert {chrom: state_on(summary, chrom) for chrom in truth} == truth
    assert summary.solution.purity == pytest.approx(ascats, abs=0.05)


def test_a_cell_line_is_nearly_pure_though_its_raw_shares_stop_short_of_0_and_1():
    probes, normal, _ = snp_arrays.h1395(1)
    assert analyse(probes, normal=normal, preset="tumour").summary.solution.purity > 0.9


@pytest.mark.parametrize("nominal", [0.21, 0.14, 0.1])
def test_a_dilute_tumour_is_right_or_open(nominal):
    probes, truth = snp_arrays.dilution(nominal)
    summary = analyse(probes, preset="tumour").summary
    assert summary.calls
    assert summary.has_flag(FlagKind.PLOIDY_OPEN) or all(state_on(summary, each) == truth[each] for each in truth)


def test_without_a_genome_a_wave_that_the_alleles_do_not_show_is_not_called():
    summary = analyse(only("brgedata/SAMPLE_33.txt.gz")).summary
    assert [call for call in summary.calls if call.chrom == "chr21"] == []
