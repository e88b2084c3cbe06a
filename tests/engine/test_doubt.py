"""What is clear is never set aside, and changes hide neither one another nor their edges. All arrays are simulated."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import Planted, whole_chromosome
from cghdesk.interpretation.iscn import sample_iscn
from cghdesk.model.calls import CallType, Direction, Reason
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Channel
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import ResponseSource
from cghdesk.model.review import Finding
from tests.arrays import analyse, noise_profile, planted, probes_of, ratios_of, simulated, with_values


def quiet(*changes, sd=0.06):
    probes = noise_profile(sd=sd)
    for change in changes:
        probes = planted(probes, *change)
    return probes


@pytest.mark.parametrize(
    ("change", "settings", "reason"),
    [
        (("chr2", 100, 30, -0.22), {}, Reason.LOW),
        (("chr2", 100, 6, -1), {"calling__min_probes": 10}, Reason.FEW_PROBES),
        (("chr2", 100, 2, -0.45), {}, Reason.FEW_PROBES),
        (("chr2", 100, 12, -1), {"calling__min_size_kb": 4000}, Reason.SMALL),
    ],
)
def test_a_clear_change_under_a_floor_is_possible_with_its_reason(change, settings, reason):
    summary = analyse(quiet(change), **settings).summary
    assert summary.calls == ()
    assert [(call.chrom, call.probes, call.reason) for call in summary.possible] == [("chr2", change[2], reason)]


def test_each_call_says_why_it_was_made():
    calls = analyse(quiet(("chr2", 100, 10, -1), ("chr3", 100, 2, -1), ("chr4", 100, 200, 0.15))).summary.calls
    assert [call.reason for call in calls] == [Reason.THRESHOLD, Reason.PAIR, Reason.LONG]


@pytest.mark.parametrize("preset", ["constitutional", "tumour"])
def test_changes_on_every_chromosome_are_not_taken_for_noise(preset):
    changes = [(f"chr{number}", 170, 160, (0.12, -0.12)[number % 2]) for number in range(1, 23)]
    summary = analyse(quiet(*changes, sd=0.15), preset=preset).summary
    found = {call.chrom for call in (*summary.calls, *summary.possible) if call.probes > 100}
    assert len(found) >= 20


def test_a_long_change_no_higher_than_the_waves_is_found_by_its_edges():
    probes = noise_profile(probes=2000, sd=0.1)
    waves = 0.2 * np.sin(np.arange(len(probes.log2)) / 130)
    [call] = analyse(planted(with_values(probes, probes.log2 + waves), "chr1", 700, 300, 0.5)).summary.calls
    assert (call.start, call.probes) == (70_000_000, pytest.approx(300, abs=2))


def test_a_return_to_normal_within_a_trisomy_is_a_finding_of_its_own(hg38):
    changes = [whole_chromosome(hg38, "chr18", 3), Planted("chr18", 40_000_000, 43_000_000, 2)]
    summary = analyse(simulated(changes), hg38).summary
    whole, inner = summary.calls
    assert (whole.whole_chromosome, whole.copy_number) == (True, 3)
    assert (inner.type, inner.copy_number, inner.reason) == (CallType.LOSS, 2, Reason.RESTORES)
    assert inner.reciprocal_overlap(changes[1]) > 0.9
    iscn = sample_iscn(summary, [Finding(call) for call in summary.calls], hg38)
    assert "(18)x3" in iscn
    assert iscn.endswith(")x2")


def test_flanks_of_one_level_have_one_fraction_however_short_one_is():
    outer, core = analyse(quiet(("chr9", 100, 108, -0.35), ("chr9", 180, 20, -0.5)), preset="tumour").summary.calls
    assert (outer.probes, outer.copy_number, core.probes, core.copy_number) == (108, 1, 20, 0)
    assert outer.mosaic_fraction == pytest.approx(0.47, abs=0.05)


def test_a_gain_of_one_copy_number_is_one_call_though_its_level_drifts():
    [call] = analyse(quiet(("chr1", 200, 300, 0.45), ("chr1", 350, 150, 0.14))).summary.calls
    assert (call.probes, call.copy_number) == (300, 3)


def with_extra_probes(starts, levels):
    """A probe every 1.3 Mb, and these on chromosome 5."""
    backbone = np.tile(np.arange(100) * 1_300_000, 22)
    chroms = np.r_[np.repeat(np.arange(1, 23), 100), [5] * len(starts)]
    values = np.random.default_rng(3).normal(0, 0.13, len(chroms)) + np.r_[np.zeros(len(backbone)), levels]
    return probes_of(chroms, np.r_[backbone, starts], values)


@pytest.mark.parametrize("between", [1, 2])
def test_two_small_gains_with_few_probes_between_them_are_two(between):
    cluster = np.arange(12) * 8000
    starts = np.r_[cluster + 39_100_000, cluster + 39_100_000 + between * 1_300_000 + 1_000_000]
    calls = analyse(with_extra_probes(starts, np.full(24, 0.55))).summary.calls
    assert [(call.probes, call.direction) for call in calls] == [(12, Direction.GAIN)] * 2


def test_a_normal_probe_beyond_a_gap_is_not_in_the_least_extent():
    starts = 1_000_000 + np.arange(15) * 15_000
    [call] = analyse(with_extra_probes(starts, np.full(15, -0.9))).summary.calls
    assert (call.start, call.probes) == (1_000_000, 15)


def test_a_tile_does_not_outvote_its_chromosome():
    starts = 50_000_000 + np.arange(2000) * 50
    probes = with_extra_probes(starts, np.full(2000, 0.55))
    [call] = analyse(probes).summary.calls
    assert (call.probes, call.whole_chromosome) == (2000, False)


@pytest.mark.parametrize("compression", [0.6, 0.8])
def test_x_against_the_other_sex_gives_the_response_and_so_whole_copies(compression, hg38):
    changes = [whole_chromosome(hg38, "chr13", 3), Planted("chr4", 0, 9_000_000, 1)]
    probes = simulated(changes, sex="female", reference_sex="male", compression=compression, noise=0.1)
    summary = analyse(probes, hg38).summary
    assert summary.response.source is ResponseSource.SEX_CHROMOSOMES
    assert summary.response.value == pytest.approx(compression + 0.05, abs=0.07)
    assert [(call.copy_number, call.mosaic_fraction) for call in summary.calls] == [(1, None), (3, None)]
    assert summary.thresholds[1] == pytest.approx(0.3 * summary.response.value, abs=0.01)


def test_common_variants_give_the_response_and_so_the_share_of_cells(hg38):
    variants = [Planted(f"chr{number}", 30_000_000, 32_000_000, 1 + number % 2 * 2) for number in range(1, 7)]
    changes = [*variants, whole_chromosome(hg38, "chr8", 3, 0.4)]
    summary = analyse(simulated(changes, compression=0.6, noise=0.1), hg38).summary
    assert summary.response.source is ResponseSource.CHANGES
    assert summary.calls[-1].mosaic_fraction == pytest.approx(0.4, abs=0.08)  # the usual response would give 0.26


def test_one_low_change_is_a_mosaic_and_not_a_poor_response(hg38):
    summary = analyse(simulated([whole_chromosome(hg38, "chr8", 3, 0.5)]), hg38).summary
    assert summary.response.source is ResponseSource.ASSUMED
    assert summary.calls[0].mosaic_fraction == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("as_ratios", [False, True])
def test_a_saturated_scan_fails_though_no_spot_is_flagged(as_ratios, hg38):
    probes = simulated(probes=10_000, dye_curve=0)
    ceiling = np.median(probes.channels[1].signal)
    channels = tuple(Channel(np.minimum(channel.signal, ceiling), 40, 4) for channel in probes.channels)
    saturated = replace(probes, channels=channels)
    assert analyse(ratios_of(saturated) if as_ratios else saturated, hg38).summary.qc is QcStatus.FAIL


def test_rounded_ratios_are_no_saturation():
    probes = noise_profile(sd=0.1)
    assert analyse(with_values(probes, probes.log2.round(1))).summary.qc is QcStatus.PASS


def test_the_stated_limits_follow_the_noise(hg38):
    quiet_array, noisy = (analyse(simulated(noise=noise), hg38).summary.sensitivity for noise in (0.1, 0.28))
    assert quiet_array.loss_probes < noisy.loss_probes < noisy.gain_probes
    assert quiet_array.mosaic_fraction < quiet_array.any_mosaic_fraction
    assert quiet_array.mosaic_fraction < quiet_array.segment_fraction < noisy.segment_fraction


def test_a_mosaic_on_part_of_x_shows_against_the_other_sex(hg38):
    change = Planted("chrX", 100_000_000, 135_000_000, 3, 0.35)
    summary = analyse(simulated([change], reference_sex="male", noise=0.12), hg38).summary
    [found] = (*summary.calls, *summary.possible)
    assert found.reciprocal_overlap(change) > 0.8


def test_a_short_loss_in_some_cells_of_a_male_is_not_written_as_lost_in_all(hg38):
    probes = simulated([Planted("chrX", 31_500_000, 32_300_000, 0, 0.3)], 0, 180_000, sex="male", reference_sex="male")
    [call] = analyse(probes, hg38).summary.calls
    assert (call.copy_number, call.mosaic_fraction) == (0, pytest.approx(0.3, abs=0.08))


def test_a_whole_copy_within_a_low_mosaic_is_one_copy():
    _, inner = analyse(quiet(("chr13", 100, 400, -0.15), ("chr13", 200, 30, -0.75))).summary.calls
    assert (inner.type, inner.copy_number, inner.mosaic_fraction) == (CallType.LOSS, 1, None)


@pytest.mark.parametrize(("sd", "hides"), [(0.3, False), (0.9, True)])
def test_an_array_that_could_hide_a_trisomy_needs_review(sd, hides):
    summary = analyse(noise_profile(probes=80, sd=sd), preset="single-cell").summary
    assert summary.has_flag(FlagKind.TRISOMY_MAY_HIDE) == hides


@pytest.mark.parametrize("decimals", [1, 4])
def test_a_run_of_zeros_is_missing_data(decimals):
    probes = noise_profile()
    values = probes.log2.round(decimals)
    assert analyse(with_values(probes, values.copy())).summary.no_data == ()
    values[1100:1160] = 0
    [region] = analyse(with_values(probes, values)).summary.no_data
    assert (region.chrom, region.size) == ("chr3", pytest.approx(6e6, abs=5e5))


@pytest.mark.parametrize(
    ("cells_with_ring", "is_called", "copies", "fraction"),
    [(0.35, False, 1, 0.65), (0.5, True, 1, 0.5), (0.72, True, 2, 0.72), (1, True, 2, None)],
)
def test_a_ring_in_some_cells_of_a_45x_is_a_finding(cells_with_ring, is_called, copies, fraction, hg38):
    changes = [whole_chromosome(hg38, "chrX", 1), Planted("chrX", 50_000_000, 78_000_000, 1 + cells_with_ring)]
    summary = analyse(simulated(changes, compression=0.88), hg38, sample__sex="female").summary
    whole, ring = (*summary.calls, *summary.possible)
    assert (whole.whole_chromosome, whole.mosaic_fraction) == (True, None)
    assert ring.reciprocal_overlap(changes[1]) > 0.9
    assert (ring in summary.calls, ring.copy_number) == (is_called, copies)
    assert ring.mosaic_fraction == (fraction and pytest.approx(fraction, abs=0.08))


def test_a_further_copy_in_some_cells_of_a_trisomy_is_a_finding(hg38):
    changes = [whole_chromosome(hg38, "chr13", 3), Planted("chr13", 50_000_000, 80_000_000, 3.5)]
    summary = analyse(simulated(changes), hg38).summary
    _, inner = (*summary.calls, *summary.possible)
    assert (inner.copy_number, inner.mosaic_fraction) == (4, pytest.approx(0.5, abs=0.1))


def test_a_return_to_normal_under_a_floor_is_possible():
    summary = analyse(quiet(("chr2", 0, 500, 0.55), ("chr2", 200, 8, -0.55)), calling__min_probes=10).summary
    assert [(call.probes, call.label, call.reason) for call in summary.possible] == [
        (8, "loss to normal", Reason.FEW_PROBES)
    ]


def test_noise_on_top_of_a_possible_mosaic_is_no_call():
    summary = analyse(quiet(("chr8", 0, 500, 0.2), ("chr8", 200, 12, 0.1)), calling__broad_level=0.3).summary
    assert (summary.calls, [call.probes for call in summary.possible]) == ((), [500])


def test_a_triplication_within_a_duplication_of_x_shows_against_a_male(hg38):
    changes = [Planted("chrX", 100_000_000, 108_000_000, 3), Planted("chrX", 102_000_000, 106_000_000, 4)]
    calls = analyse(simulated(changes, reference_sex="male", noise=0.12), hg38).summary.calls
    assert [call.copy_number for call in calls] == [3, 4, 3]


def test_a_second_cell_line_on_most_of_a_45x_is_a_finding(hg38):
    changes = [whole_chromosome(hg38, "chrX", 1), Planted("chrX", 58_000_000, 156_040_895, 1.32)]
    summary = analyse(simulated(changes, compression=0.88), hg38, sample__sex="female").summary
    _, long_arm = (*summary.calls, *summary.possible)
    assert long_arm.reciprocal_overlap(changes[1]) > 0.9


def test_a_deletion_within_a_mosaic_monosomy_is_not_homozygous(hg38):
    changes = [whole_chromosome(hg38, "chr7", 1, 0.5), Planted("chr7", 72_000_000, 75_000_000, 0.5)]
    _, inner = analyse(simulated(changes, compression=0.88), hg38).summary.calls
    assert (inner.type, inner.copy_number, inner.mosaic_fraction) == (CallType.LOSS, 1, None)
