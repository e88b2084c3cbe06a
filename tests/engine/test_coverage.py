"""Where an array has no data, and where it only has the gaps of any design. Simulated unless a test says real."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cghdesk.engine.coverage import Unseen, find_holes
from cghdesk.engine.simulation import Planted
from cghdesk.model.flags import FlagKind
from cghdesk.model.regions import Region
from tests.arrays import analyse, coriell, design, leukaemia, noise_profile, pack, planted, probes_of, simulated, table
from tests.shared import shared

MB = 1_000_000


def without(positions, region, but_every=None):
    gone = np.zeros(len(positions), bool)
    gone[positions.within(region)] = True
    if but_every:
        gone[::but_every] = False
    return positions.take(np.flatnonzero(~gone))


def on_positions(positions):
    chroms = np.repeat(positions.chromosomes, np.diff(positions.offsets))
    return probes_of(chroms, positions.start, np.random.default_rng(0).normal(0, 0.15, len(positions)))


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("probes", "absent"),
    [
        (40_000, Region("chr4", 0, 6 * MB)),
        (40_000, Region("chr7", 70 * MB, 76 * MB)),
        (40_000, Region("chr13", 0, 60 * MB)),
        (40_000, Region("chrX", 64 * MB, 156 * MB)),
        (40_000, Region("chrX", 150_500_000, 155 * MB)),  # with MECP2
        (3000, Region("chr2", 100 * MB, 243 * MB)),
        (3000, Region("chr22", 20 * MB, 51 * MB)),
    ],
)
def test_a_part_that_is_absent_from_the_file_has_no_data(probes, absent, known, hg38):
    [hole] = find_holes(without(design(probes), absent), (), hg38 if known else None).regions
    assert hole.reciprocal_overlap(absent) > 0.6


@pytest.mark.parametrize(
    ("absent", "but_every", "arm"), [(Region("chr18", 0, 18 * MB), None, "18p"), (Region("chr5", 0, 48 * MB), 8, "5p")]
)
def test_an_arm_with_too_few_probes_is_named(absent, but_every, arm, hg38):
    summary = analyse(on_positions(without(design(3000), absent, but_every)), hg38).summary
    [flag] = [flag for flag in summary.flags if flag.kind is FlagKind.ARM_NOT_SEEN]
    assert f" {arm} " in flag.detail
    assert summary.qc == "review"


def test_the_block_that_x_shares_with_y_is_no_hole(hg38):
    assert find_holes(without(design(40_000), Region("chrX", 89 * MB, 93 * MB)), (), hg38).regions == ()


def test_of_an_unknown_species_one_gap_may_be_the_centromere():
    positions = without(noise_profile().design, Region("chr3", 20 * MB, 30 * MB))
    assert find_holes(positions, (), None).regions == ()
    [hole] = find_holes(without(positions, Region("chr3", 40 * MB, 46 * MB)), (), None).regions
    assert hole.reciprocal_overlap(Region("chr3", 40 * MB, 46 * MB)) > 0.9


def test_without_a_genome_a_human_array_still_needs_its_last_autosome():
    probes = on_positions(without(design(3000), Region("chr22", 0, 60 * MB)))
    assert analyse(probes).summary.has_flag(FlagKind.PARTIAL_GENOME)


def test_the_gaps_of_real_designs_are_no_holes():
    designs = [(leukaemia(1).design, "hg18"), (coriell()["GM00143"].design, None)]
    for name, build in (("tumours/horlings_breast_bac", "hg19"), ("tumours/eide_lymphoma_bac", "hg18")):
        frame = table(f"{name}.tsv.gz")
        designs.append((probes_of(frame.chrom, frame.position, frame.position).design, build))
    track = pd.read_csv(shared("data/PyCGH/ucsc_hg19_agilentCgh4x44k.txt.gz"), sep="\t", header=None)
    track = track[~track[1].str.contains("_|M")]
    designs.append((probes_of(track[1], track[2], track[2]).design, "hg19"))
    for positions, build in designs:
        for genome in (None, build and pack(build)):
            assert find_holes(positions, (), genome) == Unseen((), ())


def with_flagged(probes, rows):
    flagged = probes.flagged.copy()
    flagged[rows] = True
    return replace(probes, flagged=flagged)


def five_probes(copies):
    first = design().on("chr6").start + 900
    rows = np.arange(first, first + 5)
    region = design().span(slice(first, first + 5))
    return simulated([Planted(region.chrom, region.start, region.end, copies)]), rows, region


@pytest.mark.parametrize(("copies", "dropped"), [(0, [0, 1, 2, 3, 4]), (0, [0, 2, 3]), (1, range(5)), (9, range(5))])
def test_a_short_run_of_flagged_spots_that_read_extreme_has_no_data(copies, dropped, hg38):
    probes, rows, region = five_probes(copies)
    summary = analyse(with_flagged(probes, rows[list(dropped)]), hg38).summary
    assert [gap.reciprocal_overlap(region) > 0.8 for gap in summary.no_data] == [True]
    assert summary.has_flag(FlagKind.EXTREME_SPOTS_DROPPED)


def test_a_short_run_of_flagged_spots_that_read_normal_is_no_doubt(hg38):
    probes, rows, _ = five_probes(2)
    assert analyse(with_flagged(probes, rows), hg38).summary.no_data == ()


@pytest.mark.parametrize("share", [0.002, 0.03, 0.15])
def test_wild_spots_that_fail_one_by_one_are_no_doubt(share, hg38):
    probes = simulated()
    bad = np.random.default_rng(3).random(len(probes.design)) < share
    test, reference = probes.channels
    test = replace(test, signal=np.where(bad, 5, test.signal))
    assert analyse(with_flagged(replace(probes, channels=(test, reference)), bad), hg38).summary.no_data == ()


def test_a_short_run_of_missing_ratios_has_no_data():
    summary = analyse(planted(noise_profile(), "chr9", 200, 6, np.nan)).summary
    assert summary.no_data == (Region("chr9", 20_000_000, 20_500_001),)


def test_dropped_probes_over_a_dosage_sensitive_gene_have_no_data():
    probes = simulated(build="hg19")
    nf1 = Region("chr17", 29_350_000, 29_750_000)
    summary = analyse(with_flagged(probes, probes.design.within(nf1)), pack("hg19")).summary
    assert [gap.reciprocal_overlap(nf1) > 0.5 for gap in summary.no_data] == [True]
    assert ["NF1" in flag.detail for flag in summary.flags if flag.kind is FlagKind.GENE_NOT_SEEN] == [True]


def test_one_position_given_many_times_is_one_probe():
    probes = planted(noise_profile(), "chr4", 100, 1, -1.2)
    rows = np.r_[np.arange(len(probes.design)), [1600] * 7]
    chroms = np.repeat(probes.design.chromosomes, 500)
    summary = analyse(probes_of(chroms[rows], probes.design.start[rows], probes.log2[rows])).summary
    assert (summary.probes, summary.calls) == (11_000, ())
