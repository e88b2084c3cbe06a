"""Copy number from ratios and alleles together, on simulated SNP arrays."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.formats.tables.alleles import without_alleles_at
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Alleles
from tests.arrays import analyse
from tests.snp_arrays import gamete, genotypes_of, hg19, mb, mosaic, sex_chromosome_of, snp_array, states


def summary_of(*sets, seed=0, how=None, **settings):
    return analyse(snp_array(*sets, seed=seed, **(how or {})), hg19(), **settings).summary


def with_ratios_moved(probes, region, by):
    log2 = probes.log2.copy()
    log2[probes.design.within(region)] += by
    return replace(probes, log2=log2)


@pytest.mark.parametrize(("second", "sex"), [("X", "female"), ("Y", "male")])
@pytest.mark.parametrize("seed", range(3))
def test_a_normal_person_has_no_finding(second, sex, seed):
    how = {"noise": 0.1 + 0.06 * seed, "allele_noise": 0.02 + 0.012 * seed, "compression": 0.45 + 0.12 * seed}
    summary = summary_of(gamete(seed), gamete(seed + 9, second), seed=seed, how=how)
    assert (summary.calls, summary.possible, summary.qc, summary.pairing.sample) == ((), (), "pass", sex)


@pytest.mark.parametrize("compression", [0.45, 0.6, 0.95])
def test_changes_of_every_cell_get_their_copies_at_any_compression(compression):
    changes = [(1, 0, 1), (2, 2, 1), (3, 0, 0), (4, 2, 2), (5, 3, 1), (6, 3, 0)]
    sets = mosaic(gamete(0), gamete(1), *((mb(chrom, 10, 22), one, other, 1) for chrom, one, other in changes))
    summary = summary_of(*sets, how={"compression": compression})
    assert states(summary.calls) == [
        ("1", "loss", 1, 0),
        ("2", "gain", 3, 1),
        ("3", "homozygous_loss", 0, 0),
        ("4", "gain", 4, 2),
        ("5", "gain", 4, 1),
        ("6", "gain", 3, 0),
    ]
    assert [call.mosaic_fraction for call in summary.calls] == [None] * 6
    assert summary.response.value == pytest.approx(compression, abs=0.1)


@pytest.mark.parametrize("cells", [0.15, 0.3, 0.6])
def test_the_alleles_give_the_share_of_cells(cells):
    changes = [(mb(1, 10, 90), 0, 1, cells), (mb(2, 0, 60), 2, 0, cells), (mb(8), 2, 1, cells)]
    calls = summary_of(*mosaic(gamete(0), gamete(1), *changes)).calls
    assert states(calls) == [("1", "loss", 1, 0), ("2", "loh", 2, 0), ("8", "gain", 3, 1)]
    assert [call.mosaic_fraction for call in calls] == pytest.approx([cells] * 3, abs=0.03)
    assert calls[2].whole_chromosome


def test_loh_in_a_twentieth_of_the_cells_is_listed():
    summary = summary_of(*mosaic(gamete(0, markers=150_000), gamete(1, markers=150_000), (mb(2, 0, 60), 2, 0, 0.05)))
    assert [(call.chrom, call.type) for call in (*summary.calls, *summary.possible)] == [("chr2", "loh")]


def test_a_homozygous_stretch_does_not_cut_a_mosaic():
    one = gamete(0)
    other = gamete(1).with_alleles_of(one, mb(4, 90, 92.5))
    (call,) = [each for each in summary_of(*mosaic(one, other, (mb(4), 2, 0, 0.2))).calls if each.is_mosaic]
    assert call.whole_chromosome


def test_a_wave_that_the_alleles_do_not_show_is_no_finding_but_a_deep_one_stays_in_sight():
    probes = with_ratios_moved(snp_array(gamete(0), gamete(1)), mb(3, 20, 70), -0.1)
    probes = with_ratios_moved(probes, mb(5, 20, 25), -0.58)
    summary = analyse(probes, hg19()).summary
    assert (summary.calls, [(each.chrom, each.reason) for each in summary.possible]) == ((), [("chr5", "contradicted")])


def test_a_few_high_ratios_do_not_cut_a_deletion_in_two():
    probes = snp_array(*mosaic(gamete(0), gamete(1), (mb(2, 10, 18), 0, 1, 1)), noise=0.08)
    (call,) = analyse(with_ratios_moved(probes, mb(2, 14, 14.2), 0.6), hg19()).summary.calls
    assert call.reciprocal_overlap(mb(2, 10, 18)) > 0.95


def test_two_copies_lie_where_the_alleles_are_in_balance():
    gained = [(mb(chrom), 2, 1, 1) for chrom in range(1, 12)]
    summary = summary_of(*mosaic(gamete(0), gamete(1), *gained))
    assert states(summary.calls) == [(str(chrom), "gain", 3, 1) for chrom in range(1, 12)]
    assert summary.qc == "pass"


def _sex_chromosomes(*names):
    return [sex_chromosome_of(gamete(seed, name, 150_000)) for seed, name in enumerate(names, 2)]


@pytest.mark.parametrize(
    ("complement", "sex", "found"),
    [
        ("X", "female", [("X", "loss", 1, 0)]),
        ("XXX", "female", [("X", "gain", 3, 1)]),
        ("XXY", "male", [("X", "gain", 2, 1)]),
        ("XYY", "male", [("Y", "gain", 2, 0)]),
    ],
)
@pytest.mark.parametrize("x_offset", [0, 0.22])
def test_x_and_y_are_counted_wherever_the_array_puts_two_x(complement, sex, found, x_offset):
    autosomes = [gamete(seed, markers=150_000).with_copies(mb("X"), 0) for seed in (0, 1)]
    probes = with_ratios_moved(snp_array(*autosomes, *_sex_chromosomes(*complement)), mb("X", 2.7, 154.9), x_offset)
    summary = analyse(probes, hg19()).summary
    assert (summary.pairing.sample, states(summary.calls), summary.possible) == (sex, found, ())


@pytest.mark.parametrize(("second", "chrom"), [("X", "chrX"), ("Y", "chrY")])
def test_the_loss_of_a_sex_chromosome_from_some_cells(second, chrom):
    other = gamete(1, second, 150_000)
    lost = replace(other, copies=np.where(other.design.autosomal, 1, 0.6 * other.copies))
    (call,) = summary_of(gamete(0, markers=150_000), lost).calls
    assert (call.chrom, call.whole_chromosome, call.mosaic_fraction) == (chrom, True, pytest.approx(0.4, abs=0.08))


def test_parts_of_x_and_y():
    one, x, y = (gamete(seed, name, 150_000) for seed, name in enumerate("XXY"))
    isochromosome = x.with_copies(mb("X", 0, 58), 0).with_copies(mb("X", 60), 2)
    assert states(summary_of(one, isochromosome).calls) == [("X", "loss", 1, 0), ("X", "gain", 3, 1)]
    assert states(summary_of(one, y.with_copies(mb("Y", 14.5), 0)).calls) == [("Y", "loss", 0, 0)]
    assert states(summary_of(one, x, y.in_cells(0).with_copies(mb("Y", 2.65, 7.5), 1)).calls) == [("Y", "gain", 1, 0)]
    assert states(summary_of(one, x.with_alleles_of(one, mb("X"))).calls) == [("X", "loh", 2, 0)]


def test_a_wrong_stated_sex_fails_qc():
    summary = summary_of(gamete(0), gamete(1, "Y"), sample__sex="female")
    assert summary.has_flag(FlagKind.SEX_CONFLICT) and summary.qc == "fail"


def test_a_man_is_normal_from_a_snp_arrays_ratios_alone():
    probes = snp_array(gamete(0), gamete(1, "Y"))
    probes = replace(probes, alleles=None, source=probes.source.with_facts(SCALE_OF_SNP_ARRAYS))
    summary = analyse(probes, hg19()).summary
    assert (summary.pairing.sample, summary.calls, summary.possible, summary.alleles) == ("male", (), (), None)


def test_genotypes_beside_ratios_confirm_a_loss_and_leave_a_trisomy_alone():
    sets = mosaic(gamete(0), gamete(1), (mb(1, 10, 20), 0, 1, 1), (mb(21), 2, 1, 1), (mb(8), 2, 1, 0.4))
    summary = analyse(genotypes_of(snp_array(*sets), with_ratios=True), hg19()).summary
    assert [state[:3] for state in states(summary.calls)] == [("1", "loss", 1), ("8", "gain", 3), ("21", "gain", 3)]
    assert summary.has_flag(FlagKind.NO_SHARES)


@pytest.mark.parametrize("share", [0.0, 0.5, np.nan])
def test_a_column_that_holds_no_alleles_is_not_taken_for_a_homozygous_or_a_normal_genome(share):
    probes = snp_array(gamete(0), gamete(1))
    summary = analyse(replace(probes, alleles=Alleles(share=np.full(len(probes.design), share))), hg19()).summary
    assert (summary.calls, summary.qc, summary.has_flag(FlagKind.FEW_ALLELES)) == ((), "review", True)


def _without_pseudoautosomal_markers(probes):
    log2, share = probes.log2.copy(), probes.alleles.share.copy()
    for region in (mb("X", 0, 2.7), mb("X", 154.9)):
        log2[probes.design.within(region)] = share[probes.design.within(region)] = np.nan
    return replace(probes, log2=log2, alleles=replace(probes.alleles, share=share))


def test_xxy_shows_without_pseudoautosomal_markers():
    probes = snp_array(gamete(0), gamete(1, "Y"), sex_chromosome_of(gamete(2)))
    summary = analyse(_without_pseudoautosomal_markers(probes), hg19()).summary
    assert (summary.pairing.sample, states(summary.calls), summary.possible) == ("male", [("X", "gain", 2, 1)], ())


def test_a_y_that_the_pseudoautosomal_markers_deny_is_held():
    only_y = sex_chromosome_of(gamete(2, "Y", 150_000)).with_copies(mb("X"), 0)
    summary = summary_of(gamete(0, markers=150_000), gamete(1, markers=150_000), only_y)
    assert summary.qc == "review" or summary.calls


@pytest.mark.parametrize("share", [0.06, 0.07])
def test_a_few_maternal_cells_in_a_boy_are_no_klinefelter_syndrome(share):
    summary = summary_of(gamete(0), gamete(1, "Y").in_cells(1 - share), gamete(2).in_cells(share))
    assert summary.calls == () and summary.has_flag(FlagKind.MIXTURE)


@pytest.mark.parametrize("cells", [0.08, 0.1])
def test_a_few_cells_with_y_are_stated(cells):
    with_y = gamete(1, "Y", 150_000)
    with_y = replace(with_y, copies=with_y.copies * np.where(with_y.design.autosomal, 1, cells))
    (call,) = summary_of(gamete(0, markers=150_000), with_y).calls
    assert (call.chrom, call.mosaic_fraction) == ("chrY", pytest.approx(1 - cells, abs=0.04))


def test_a_low_y_that_nothing_counts_is_held():
    with_y = gamete(1, "Y")
    probes = _without_pseudoautosomal_markers(snp_array(gamete(0), with_y.with_copies(mb("Y"), 0.6)))
    assert analyse(probes, hg19()).summary.qc == "review"


def test_a_high_background_of_y_beside_a_homozygous_x_is_no_sure_gain():
    probes = _without_pseudoautosomal_markers(snp_array(gamete(0), gamete(1).with_alleles_of(gamete(0), mb("X"))))
    on_y = probes.design.on("chrY")
    log2 = probes.log2.copy()
    log2[on_y] = -1.4 + 0.4 * (log2[on_y] - np.median(log2[on_y]))
    calls = analyse(replace(probes, log2=log2), hg19()).summary.calls
    assert [call for call in calls if call.chrom == "chrY"] == []


def test_an_isodisomy_of_x_without_pseudoautosomal_markers_is_no_sure_monosomy():
    probes = snp_array(gamete(0), gamete(1).with_alleles_of(gamete(0), mb("X")))
    summary = analyse(_without_pseudoautosomal_markers(probes), hg19()).summary
    assert all(call.is_neutral for call in summary.calls)
    assert [call.chrom for call in (*summary.calls, *summary.possible)] == ["chrX"]


@pytest.mark.parametrize("as_genotypes", [False, True])
@pytest.mark.parametrize("blank", [mb(15), mb(21), mb("X"), mb(11, 0, 25)])
def test_a_stretch_with_ratios_but_no_alleles_is_not_taken_for_normal(blank, as_genotypes):
    probes = snp_array(gamete(0), gamete(1))
    probes = genotypes_of(probes, with_ratios=True) if as_genotypes else probes
    is_blank = np.zeros(len(probes.design), bool)
    is_blank[probes.design.within(blank)] = True
    summary = analyse(replace(probes, alleles=without_alleles_at(probes.alleles, is_blank)), hg19()).summary
    (flag,) = [flag for flag in summary.flags if flag.kind is FlagKind.FEW_ALLELES]
    assert (summary.qc, f"chromosome {blank.chrom[3:]}," in flag.detail) == ("review", True)


def test_alleles_at_only_some_markers_leave_no_gap():
    probes = snp_array(gamete(0), gamete(1))
    has_none = np.random.default_rng(0).random(len(probes.design)) < 0.9
    summary = analyse(replace(probes, alleles=without_alleles_at(probes.alleles, has_none)), hg19()).summary
    assert not summary.has_flag(FlagKind.FEW_ALLELES)


def test_probes_for_copy_number_alone_beside_a_centromere_are_no_gap():
    probes = snp_array(gamete(0), gamete(1))
    has_none = np.zeros(len(probes.design), bool)
    has_none[probes.design.within(mb(9, 38.8, 71))] = True
    summary = analyse(replace(probes, alleles=without_alleles_at(probes.alleles, has_none)), hg19()).summary
    assert not summary.has_flag(FlagKind.FEW_ALLELES)


def test_a_sample_without_x_has_a_loss_of_x():
    summary = summary_of(gamete(1).with_copies(mb("X"), 0), gamete(2, "Y"))
    assert [state[:3] for state in states(summary.calls + summary.possible)] == [("X", "loss", 0)]


@pytest.mark.parametrize("cells", [0.35, 0.4, 0.6, 0.85])
def test_mosaic_loh_of_all_x_is_not_taken_for_turner_syndrome(cells):
    (call,) = summary_of(*mosaic(gamete(1), gamete(2), (mb("X"), 2, 0, cells))).calls
    assert states([call]) == [("X", "loh", 2, 0)]
    assert call.mosaic_fraction == pytest.approx(cells, abs=0.05)


@pytest.mark.parametrize(("copies", "kind"), [(3, "gain"), (0.3, "loss")])
def test_an_arm_of_y_far_from_the_other_is_shown(copies, kind):
    summary = summary_of(gamete(1), gamete(2, "Y").with_copies(mb("Y", 14, 30), copies))
    (finding,) = summary.calls + summary.possible
    assert (finding.type, finding.reciprocal_overlap(mb("Y", 14, 29)) > 0.9) == (kind, True)


@pytest.mark.parametrize("break_mb", [16, 19, 23])
def test_an_isodicentric_y_is_a_gain_and_a_loss_and_not_xyy(break_mb):
    y = gamete(2, "Y").with_copies(mb("X", 0, 2.7), 2).with_copies(mb("X", 154.9), 0)
    y = y.with_copies(mb("Y", 0, break_mb), 2).with_copies(mb("Y", break_mb), 0)
    gain, loss = [call for call in summary_of(gamete(20), y).calls if call.chrom == "chrY"]
    assert (gain.copy_number, gain.is_mosaic, gain.whole_chromosome, loss.copy_number) == (2, False, False, 0)
    assert loss.start == pytest.approx(break_mb * 1e6, abs=200_000)


@pytest.mark.parametrize("seed", range(4))
def test_sry_in_an_xx_male_shows_on_an_array_that_responds_weakly(seed):
    sry = sex_chromosome_of(gamete(2, "Y")).with_copies(mb("X"), 0).with_copies(mb("Y", 3.3), 0)
    summary = analyse(snp_array(gamete(10), gamete(30), sry, seed=seed, compression=0.4), hg19()).summary
    assert [state[:2] for state in states(summary.calls + summary.possible)] == [("Y", "gain")]
