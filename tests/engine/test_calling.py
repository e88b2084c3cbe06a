"""The callers, on simulated arrays."""

import numpy as np
import pytest
from scipy.signal import lfilter

from cghdesk.engine.simulation import Planted, whole_chromosome
from cghdesk.model.calls import CallType, Direction, Reason
from cghdesk.model.regions import Region
from tests.arrays import analyse, noise_profile, planted, simulated, with_values
from tests.benchmarks import planting


def runs(probes, **settings):
    """Each call's chromosome, first probe, probes and type."""
    calls = analyse(probes, **settings).summary.calls
    return [(call.chrom, call.start // 100_000, call.probes, call.type) for call in calls]


def quiet(*changes):
    probes = noise_profile(sd=0.06)
    for change in changes:
        probes = planted(probes, *change)
    return probes


@pytest.mark.parametrize(("probes", "noise"), [(2500, 0.08), (44_000, 0.25), (400_000, 0.2)])
def test_changes_are_found_and_counted_at_any_density(probes, noise, hg38):
    size = int(25 * 2.9e9 / probes)
    changes = [Planted(f"chr{2 + copies}", 10**7, 10**7 + size, copies) for copies in (0, 1, 3, 4)]
    changes += [whole_chromosome(hg38, "chr13", 1), whole_chromosome(hg38, "chr21", 3)]
    calls = analyse(simulated(changes, 0, probes, noise=noise), hg38).summary.calls
    assert [call.copy_number for call in calls] == [change.copies for change in changes]
    assert [call.type for call in calls] == [
        CallType.HOMOZYGOUS_LOSS,
        CallType.LOSS,
        CallType.GAIN,
        CallType.GAIN,
        CallType.LOSS,
        CallType.GAIN,
    ]
    assert [call.whole_chromosome for call in calls] == [False] * 4 + [True] * 2
    assert min(call.reciprocal_overlap(change) for call, change in zip(calls, changes[:4], strict=False)) > 0.8
    assert not any(call.mosaic_fraction for call in calls)


def test_a_rough_normal_array_has_no_call():
    assert [planting.rough_normal(seed).summary.calls for seed in range(4)] == [()] * 4


@pytest.mark.parametrize("chrom", ["chr1", "chr19"])
def test_a_trisomy_in_15_percent_of_cells(chrom):
    [call] = planting.simulated_mosaic(chrom, 0.15, 1).result.summary.calls
    assert (call.chrom, call.whole_chromosome, call.mosaic_fraction) == (chrom, True, pytest.approx(0.15, abs=0.02))


def test_a_faint_trisomy_is_only_possible():
    summary = analyse(quiet(("chr8", 0, 500, 0.06))).summary
    assert summary.calls == ()
    assert [(call.chrom, call.whole_chromosome, call.reason) for call in summary.possible] == [
        ("chr8", True, Reason.LOW)
    ]


def test_a_faint_gc_rich_chromosome_is_in_doubt_while_waves_are_uncorrected():
    probes = noise_profile()
    waves = 0.1 * np.sin(np.arange(11_000) / 20)
    probes = planted(planted(with_values(probes, probes.log2 + waves), "chr19", 0, 500, 0.13), "chr8", 0, 500, 0.13)
    summary = analyse(probes).summary
    assert [[call.chrom for call in calls] for calls in (summary.calls, summary.possible)] == [["chr8"], ["chr19"]]


def test_a_slow_wave_is_no_mosaic_but_a_step_of_its_height_is():
    probes = noise_profile(probes=2500)
    wave = np.sin(np.arange(len(probes.log2)) * 2 * np.pi / 2000)
    assert runs(with_values(probes, probes.log2 + 0.12 * wave)) == []
    stepped = with_values(probes, probes.log2 + 0.2 * (wave > 0.6))
    assert len(runs(stepped, preset="tumour")) >= 27
    # Without GC correction, so many low steps could be isochores in a constitutional sample.
    assert len(analyse(stepped).summary.possible) >= 27


def test_changes_inside_a_trisomy():
    trisomy = ("chr8", 0, 500, 0.58)
    assert runs(quiet(trisomy, ("chr8", 200, 8, -1.58))) == [
        ("chr8", 0, 500, CallType.GAIN),
        ("chr8", 200, 8, CallType.LOSS),
    ]
    assert runs(quiet(trisomy, ("chr8", 200, 8, 2.5))) == [
        ("chr8", 0, 500, CallType.GAIN),
        ("chr8", 200, 8, CallType.AMPLIFICATION),
    ]
    assert runs(quiet(trisomy, ("chr8", 200, 300, 0.42))) == [
        ("chr8", 0, 200, CallType.GAIN),
        ("chr8", 200, 300, CallType.GAIN),
    ]
    assert runs(quiet(trisomy, ("chr8", 0, 150, -0.58))) == [("chr8", 150, 350, CallType.GAIN)]


def test_a_homozygous_loss_inside_a_loss_is_its_own_call():
    found = runs(quiet(("chr9", 100, 100, -1), ("chr9", 140, 6, -3)))
    assert found == [
        ("chr9", 100, 100, CallType.LOSS),
        ("chr9", 140, 6, CallType.HOMOZYGOUS_LOSS),
    ]


def test_neighbouring_changes_stay_apart():
    found = runs(quiet(("chr2", 100, 20, -1), ("chr2", 128, 20, -1)))
    assert found == [("chr2", 100, 20, CallType.LOSS), ("chr2", 128, 20, CallType.LOSS)]


def test_a_pair_is_called_only_at_a_whole_copy():
    assert runs(quiet(("chr2", 100, 2, -1), ("chr3", 100, 2, -0.55))) == [("chr2", 100, 2, CallType.LOSS)]
    assert runs(quiet(("chr2", 100, 2, -1)), calling__pairs=False) == []


def test_many_changes_on_a_small_array_do_not_hide_one_another():
    probes = noise_profile(probes=120, sd=0.22)
    probes = with_values(probes, lfilter([1], [1, -0.4], probes.log2))
    for number in range(1, 15):
        probes = planted(probes, f"chr{number}", 30, 50, (0.58, -1)[number % 2])
    assert [chrom for chrom, *_ in runs(probes)] == [f"chr{number}" for number in range(1, 15)]


def test_a_noisy_chromosome_is_judged_by_its_own_noise():
    probes = noise_profile()
    values = probes.log2.copy()
    values[probes.design.on("chr6")] *= 3
    assert runs(with_values(probes, values)) == []


def test_heavy_aneuploidy(hg38):
    copies = {1: 3, 2: 1, 4: 4, 5: 1, 8: 3, 13: 1, 16: 3, 18: 1, 20: 4, 22: 1}
    changes = [whole_chromosome(hg38, f"chr{number}", count) for number, count in copies.items()]
    calls = analyse(simulated(changes), hg38, preset="tumour").summary.calls
    assert [(call.chrom, call.copy_number) for call in calls] == [(change.chrom, change.copies) for change in changes]


def test_a_tumour_of_low_purity(hg38):
    changes = [whole_chromosome(hg38, f"chr{number}", 1 + number % 2 * 2, 0.25) for number in range(1, 9)]
    calls = analyse(simulated(changes), hg38, preset="tumour").summary.calls
    whole = [(call.chrom, call.copy_number) for call in calls if call.whole_chromosome]
    assert whole == [(change.chrom, change.copies) for change in changes]
    assert sum(call.size for call in calls if not call.whole_chromosome) < 5_000_000


def test_size_limits():
    probes = quiet(("chr2", 100, 5, -1), ("chr3", 100, 30, -1))
    assert [
        len(runs(probes, **limit)) for limit in ({}, {"calling__min_probes": 6}, {"calling__min_size_kb": 500})
    ] == [2, 1, 1]


def test_a_call_has_inner_and_outer_limits():
    [call] = analyse(quiet(("chr2", 100, 10, -1))).summary.calls
    assert (call.region, call.outer) == (Region("chr2", 10_000_000, 10_900_001), Region("chr2", 9_900_001, 11_000_000))
    assert call.p_snr == pytest.approx(1 / 0.06, rel=0.3)


@pytest.mark.parametrize(("caller", "threshold"), [("fixed", 0.25), ("published", 0.06), ("adaptive", 0.11)])
def test_threshold_callers(caller, threshold):
    summary = analyse(quiet(("chr2", 100, 200, 0.58), ("chr3", 0, 30, -1)), calling__method=caller).summary
    assert [(call.chrom, call.probes) for call in summary.calls if call.probes > 10] == [("chr2", 200), ("chr3", 30)]
    assert summary.thresholds == pytest.approx((-threshold, threshold), rel=0.1)


@pytest.mark.parametrize(("probes", "level"), [(4, -0.6), (8, -1.3)], ids=["stray probes", "a deletion"])
def test_a_mosaic_goes_on_past_an_interruption_near_its_edge(probes, level):
    profile = planted(noise_profile(probes=1500, sd=0.12), "chr3", 600, 900, 0.24)
    summary = analyse(planted(profile, "chr3", 680, probes, level)).summary
    gains = [call for call in summary.calls if call.direction is Direction.GAIN]
    assert gains[0].start == pytest.approx(60e6, abs=1e6)
    assert sum(call.probes for call in gains) > 880
    assert summary.possible == ()


def test_a_mosaic_that_stray_probes_cut_into_short_parts_is_one_call():
    profile = planted(noise_profile(probes=1500, sd=0.08), "chr3", 600, 220, 0.24)
    profile = planted(planted(profile, "chr3", 670, 2, -0.6), "chr3", 745, 2, 0.55)
    assert runs(profile, calling__pairs=False) == [
        ("chr3", pytest.approx(600, abs=3), pytest.approx(220, abs=5), CallType.GAIN)
    ]
