"""Runs of homozygosity, and the sets of chromosomes in a sample, on simulated SNP arrays."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.alleles.bands import bins_of, block_counts, fit_bands
from cghdesk.engine.alleles.mixtures import find_mixture
from cghdesk.interpretation.quality import alleles_text
from cghdesk.model.alleles import AlleleRules, MakeUp
from cghdesk.model.flags import FlagKind
from tests.arrays import analyse
from tests.snp_arrays import gamete, genotypes_of, hg19, mb, snp_array, states


def summary_of(*sets, **how):
    return analyse(snp_array(*sets, **how), hg19()).summary


def test_runs_are_found_with_their_share_of_the_autosomes():
    runs = [mb(1, 20, 70), mb(2, 140, 200), mb(5, 90, 96)]
    summary = summary_of(gamete(0), gamete(1).with_alleles_of(gamete(0), *runs))
    assert [call.reciprocal_overlap(run) > 0.9 for call, run in zip(summary.calls, runs, strict=True)] == [True] * 3
    assert all(call.is_run for call in summary.calls)
    assert summary.alleles.roh_percent == pytest.approx(100 * 116 / 2881, abs=0.1)


def test_a_deletion_is_never_homozygosity_even_within_a_run():
    one = gamete(0).with_copies(mb(1, 40, 43), 0).with_copies(mb(2, 20, 32), 0)
    calls = summary_of(one, gamete(1).with_alleles_of(one, mb(1, 20, 70))).calls
    assert states(calls) == [("1", "loh", 2, 0), ("1", "loss", 1, 0), ("1", "loh", 2, 0), ("2", "loss", 1, 0)]
    assert not any(run.overlap(loss) for run in calls if run.is_run for loss in calls if not loss.is_run)


def test_a_short_run_does_not_grow_by_a_centromere():
    one = gamete(0, markers=300_000)
    summary = summary_of(one, gamete(1, markers=300_000).with_alleles_of(one, mb(9, 45, 68)))
    assert [call.size < 4e6 for call in summary.calls] == [True, True]


def test_the_limits_are_settings():
    probes = snp_array(gamete(0), gamete(1).with_alleles_of(gamete(0), mb(5, 90, 96)))
    assert analyse(probes, hg19(), alleles__least_run_mb=8).summary.calls == ()
    assert analyse(probes, hg19(), alleles__counted_run_mb=8).summary.alleles.roh_percent == 0


def test_genotypes_alone_give_runs_and_no_copies():
    probes = snp_array(gamete(0), gamete(1, "Y").with_alleles_of(gamete(0), mb(15)))
    summary = analyse(genotypes_of(probes), hg19()).summary
    assert (states(summary.calls), summary.pairing.sample) == ([("15", "loh", None, 0)], "male")
    assert summary.has_flag(FlagKind.NO_RATIOS) and not any(zone.assessed for zone in summary.zones)


@pytest.mark.parametrize(("sexes", "extra"), [("XXX", ("X", 3)), ("XXY", ("X", 2)), ("XYY", ("Y", 2))])
@pytest.mark.parametrize("allele_noise", [0.025, 0.05])
def test_triploidy(sexes, extra, allele_noise):
    summary = summary_of(*(gamete(*each) for each in enumerate(sexes)), allele_noise=allele_noise)
    assert (summary.make_up, summary.qc, summary.possible) == (MakeUp.TRIPLOID, "pass", ())
    assert [(call.chrom[3:], call.copy_number) for call in summary.calls] == [
        *((str(n), 3) for n in range(1, 23)),
        extra,
    ]


def test_a_triploid_with_one_set_twice_and_a_fourth_chromosome():
    summary = summary_of(gamete(0), gamete(0), gamete(1).with_copies(mb(16), 2))
    assert summary.make_up is MakeUp.TRIPLOID
    assert [call.chrom for call in summary.calls if call.copy_number != 3] == ["chr16"]


def test_isodisomy_in_a_third_of_the_cells_is_no_sure_triploid():
    other = gamete(1).with_alleles_of(gamete(0), *(mb(chrom, 0, 40) for chrom in range(1, 11)))
    summary = summary_of(gamete(0).in_cells(4 / 3), other.in_cells(2 / 3))
    assert summary.qc == "review" and summary.has_flag(FlagKind.PLOIDY_OPEN)


def test_a_triploid_whose_sets_from_one_parent_are_mostly_alike_is_sure():
    second = gamete(2).with_alleles_of(gamete(0), *(mb(chrom, 0, 110) for chrom in range(1, 23)))
    summary = summary_of(gamete(0), second, gamete(1))
    assert (summary.make_up, summary.qc) == (MakeUp.TRIPLOID, "pass")


@pytest.mark.parametrize(("reach", "is_tested"), [(1, True), (0.6, False)])
def test_another_persons_dna_is_ruled_out_only_where_it_was_sought(reach, is_tested):
    probes = snp_array(gamete(0), gamete(1))
    share = 0.5 + reach * (probes.alleles.share - 0.5)
    summary = analyse(replace(probes, alleles=replace(probes.alleles, share=share)), hg19()).summary
    assert ("No other person's DNA shows" in alleles_text(summary, AlleleRules())) == is_tested
    assert summary.has_flag(FlagKind.RAW_SHARES) != is_tested


def test_two_like_sets():
    summary = summary_of(gamete(0), gamete(0))
    assert (summary.make_up, len(summary.calls)) == (MakeUp.HOMOZYGOUS, 23)
    assert summary.alleles.roh_percent > 90


@pytest.mark.parametrize("share", [0.1, 0.25, 0.4])
@pytest.mark.parametrize("allele_noise", [0.025, 0.05])
@pytest.mark.parametrize("who", ["mother", "stranger"])
def test_a_mixture_has_its_share_and_is_no_triploid(share, allele_noise, who):
    fetus = [gamete(0).in_cells(1 - share), gamete(1, "Y").in_cells(1 - share)]
    other = [gamete(0 if who == "mother" else 3).in_cells(share), gamete(2).in_cells(share)]
    summary = summary_of(*fetus, *other, allele_noise=allele_noise)
    assert (summary.make_up, summary.qc, summary.calls) == (MakeUp.MIXTURE, "review", ())
    assert summary.alleles.foreign_share == pytest.approx(share, abs=0.03)


def test_a_trisomy_shows_through_maternal_cells():
    summary = summary_of(gamete(0), gamete(1).with_copies(mb(21), 2).in_cells(0.8), gamete(2).in_cells(0.2))
    assert summary.make_up is MakeUp.MIXTURE
    assert [state[:3] for state in states(summary.calls)] == [("21", "gain", 3)]


@pytest.mark.parametrize("sets", [(1, 1, 0.4), (1.15, 0.85, 0)])
def test_a_mosaic_of_the_whole_genome_is_never_passed(sets):
    summary = summary_of(*(gamete(seed).in_cells(share) for seed, share in enumerate(sets)))
    assert summary.qc == "review" and summary.make_up is not MakeUp.TRIPLOID


@pytest.mark.parametrize("seed", range(3))
def test_a_slight_imbalance_of_the_whole_genome_is_not_taken_for_noise_or_for_a_lost_x(seed):
    summary = summary_of(gamete(0).in_cells(1.09), gamete(1).in_cells(0.91), seed=seed)
    assert summary.has_flag(FlagKind.PLOIDY_OPEN)
    assert all(call.is_neutral for call in summary.calls)


def test_a_mole_with_maternal_cells_keeps_both_x():
    summary = summary_of(gamete(0).in_cells(1.8), gamete(1).in_cells(0.2))
    assert summary.has_flag(FlagKind.PLOIDY_OPEN)
    assert [state for state in states(summary.calls) if state[0] == "X"] == [("X", "loh", 2, 0)]


@pytest.mark.parametrize("cells", [0.15, 0.25])
def test_triploid_cells_whose_third_set_is_from_the_same_parent(cells):
    third = gamete(2).with_alleles_of(gamete(0), *(mb(chrom) for chrom in range(2, 23, 2)))
    assert summary_of(gamete(0), gamete(1), third.in_cells(cells)).qc == "review"


def test_a_triploid_without_ratios_is_held():
    summary = analyse(replace(snp_array(gamete(0), gamete(1), gamete(2)), log2=None), hg19()).summary
    assert summary.qc == "review" and any("triploidy" in flag.detail for flag in summary.flags)


@pytest.mark.parametrize("depth", [15, 30, 60])
@pytest.mark.parametrize("share", [0, 0.25])
def test_maternal_cells_show_in_a_list_of_variants(depth, share):
    sets = (gamete(0), gamete(1).in_cells(1 - share), gamete(2).in_cells(share))
    true_share = sum(each.copies * each.has_b for each in sets)[sets[0].design.autosomal] / 2
    random = np.random.default_rng(depth)
    reads = 8 + random.poisson(depth - 8, len(true_share))
    shares = random.binomial(reads, true_share.clip(0.003, 0.997)) / reads
    counts = block_counts(bins_of(shares[shares >= 0.15]))
    mixture = find_mixture(counts, fit_bands(counts, of_reads=True), is_tumour=False)
    assert (mixture is not None and mixture.share >= 0.08) == bool(share)


def test_a_list_of_faint_variants_alone_is_no_mixture():
    counts = block_counts(bins_of(np.random.default_rng(0).uniform(0.02, 0.2, 2000)))
    assert find_mixture(counts, fit_bands(counts, of_reads=True), is_tumour=False) is None
