"""Inputs on which other tools went wrong."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, product

import numpy as np
import pytest

from cghdesk.engine.methods import CALLERS, GC_CORRECTIONS, NORMALIZATIONS, SEGMENTERS
from cghdesk.engine.simulation import Planted
from cghdesk.model.calls import Direction
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import FlagKind
from cghdesk.model.presets import PRESETS
from cghdesk.model.probes import Channel
from cghdesk.model.regions import Region
from tests.arrays import analyse, noise_profile, planted, probes_of, simulated, with_values


def places(result):
    return [(call.region, call.type) for call in result.summary.calls]


@pytest.mark.parametrize("segmenter", SEGMENTERS)
@pytest.mark.parametrize("apart", [1, 30])
def test_wild_probes_do_not_hide_a_gain(segmenter, apart):
    probes = planted(noise_profile(chromosomes=6), "chr3", 100, 170, 0.58)
    probes = planted(planted(probes, "chr3", 400, 1, -20), "chr3", 400 + apart, 1, -20)
    [gain] = [
        call
        for call in analyse(probes, segmentation__method=segmenter).summary.calls
        if call.direction is Direction.GAIN
    ]
    assert gain.reciprocal_overlap(Region("chr3", 10_000_000, 27_000_000)) > 0.97


def test_a_single_wild_probe_is_a_candidate_and_no_call():
    summary = analyse(planted(noise_profile(), "chr3", 400, 1, -20)).summary
    assert summary.calls == ()
    assert [(candidate.chrom, candidate.start) for candidate in summary.candidates] == [("chr3", 40_000_000)]


def test_runs_are_identical_on_any_thread_and_in_any_order(hg38):
    samples = [simulated([Planted("chr2", 10**7, 2 * 10**7, 1)], seed, 15_000) for seed in range(4)]
    serial = [analyse(probes, hg38) for probes in samples]
    with ThreadPoolExecutor(3) as pool:
        parallel = list(pool.map(lambda probes: analyse(probes, hg38), samples[::-1]))[::-1]
    for first, second in zip(serial, parallel, strict=True):
        assert first.summary == second.summary
        assert len(first.summary.calls) == 1
        assert np.array_equal(first.final, second.final)


@pytest.mark.parametrize("nudge", [-0.05, 0.01, 0.05])
def test_a_nudge_to_the_last_probe_changes_no_call(nudge):
    probes = noise_profile(chromosomes=1, probes=3000)
    for number in range(13):
        probes = planted(probes, "chr1", 100 + 220 * number, 60, (0.58, -1)[number % 2])
    before = places(analyse(probes))
    assert len(before) == 13
    assert places(analyse(planted(probes, "chr1", 2999, 1, nudge))) == before


@pytest.mark.parametrize("left", [0, 5, 100])
def test_a_sample_without_usable_probes_fails_with_the_cause(left):
    probes = noise_profile()
    with pytest.raises(AnalysisError, match=f"Filtering left {left} usable probes of 11,000.*missing"):
        analyse(with_values(probes, np.where(np.arange(11_000) < left, probes.log2, np.nan)))


@pytest.mark.parametrize(("dark", "cause"), [(0, "test channel is dark"), (1, "weak reference")])
def test_a_dark_channel_fails_with_the_cause(dark, cause):
    probes = simulated(probes=3000)
    channels = list(probes.channels)
    channels[dark] = Channel(np.ones(len(probes.design), np.float32), 40, 4)
    with pytest.raises(AnalysisError, match=cause):
        analyse(replace(probes, channels=tuple(channels)))


def test_a_flat_profile_finishes_and_is_flagged():
    summary = analyse(with_values(noise_profile(), np.zeros(11_000))).summary
    assert (summary.calls, summary.has_flag(FlagKind.NO_NOISE)) == ((), True)


def test_regions_without_usable_probes_are_no_data():
    probes = planted(planted(noise_profile(), "chr2", 100, 50, np.nan), "chr5", 0, 500, np.nan)
    summary = analyse(planted(probes, "chr7", 100, 3, np.nan)).summary
    assert summary.no_data == (Region("chr2", 10_000_000, 14_900_001), Region("chr5", 0, 49_900_001))
    assert summary.dropped == {"missing": 553}


def test_replicates_are_combined_with_other_probes_at_their_position():
    starts = np.r_[[0] * 4, np.arange(1, 97) * 1000]
    probes = probes_of("1", starts, np.r_[0.1, 0.2, 5, -0.3, np.random.default_rng(0).normal(0, 0.1, 96)])
    names = np.array(["a", "a", "a", "b", *map(str, range(96))], "S")
    result = analyse(replace(probes, design=replace(probes.design, name=names)))
    assert result.summary.probes == 97
    assert result.raw[0] == pytest.approx(0.15)


def test_rows_that_are_all_given_twice_add_no_call():
    probes = planted(noise_profile(), "chr4", 100, 20, -1)
    chroms = np.repeat(probes.design.chromosomes, 1000)
    doubled = probes_of(chroms, np.repeat(probes.design.start, 2), np.repeat(probes.log2, 2))
    assert places(analyse(doubled)) == places(analyse(probes))


def test_x_and_y_are_kept(hg38):
    result = analyse(simulated(probes=3000, sex="male", reference_sex="male"), hg38)
    assert result.positions.chromosomes[-2:] == ("chrX", "chrY")
    assert np.isfinite(result.final).all()


def _noise(count, sd=0.15):
    return np.random.default_rng(count).normal(0, sd, count)


AWKWARD = {
    "flat": ("1", np.ones(300)),
    "twenty probes": ("1", _noise(20)),
    "one probe each": (np.arange(1, 25), _noise(24)),
    "0, 1 and 2 probes": (np.repeat([1, 3, 4, 5, 23, 24], [400, 1, 2, 3, 4, 2]), _noise(412)),
    "X alone": ("X", _noise(300) + np.repeat([0, -1, 0], 100)),
    "X and Y alone": (np.repeat([23, 24], 100), _noise(200)),
    "steps without noise": ("1", np.repeat([0.0, 1, -1, 0], 100)),
    "alternating": ("1", np.tile([1.0, -1], 100)),
    "rounded": ("1", _noise(500, 0.03).round(1)),
    "nothing normal": (np.repeat([1, 2], 200), _noise(400) + np.repeat([3, -3], 200)),
    "huge noise": ("1", _noise(300, 20)),
    "infinite": ("1", np.r_[_noise(100), np.inf, -np.inf]),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_method_finishes_on_awkward_arrays(name, hg38):
    chroms, values = AWKWARD[name]
    starts = np.arange(len(values)) * 100_000
    reference = 2 ** (10 + _noise(len(values) + 1, 1)[1:])
    forms = (
        probes_of(chroms, starts, values),
        probes_of(chroms, starts, test=reference * 2**values, reference=reference),
    )
    others = zip(
        cycle(product(NORMALIZATIONS, forms)),
        cycle(product(GC_CORRECTIONS, (hg38, None, hg38))),
        cycle(PRESETS),
        cycle(["variance"] * 4 + ["dfa"]),
        cycle([0] * 6 + [500]),
    )
    for (segmenter, caller), other in zip(product(SEGMENTERS, CALLERS), others, strict=False):
        (normalization, probes), (gc, genome), preset, hurst, window = other
        result = analyse(
            probes,
            genome,
            preset=preset,
            normalization__method=normalization,
            gc__method=gc,
            qc__hurst_method=hurst,
            smoothing__window_kb=window,
            segmentation__method=segmenter,
            calling__method=caller,
        )
        figures = [metric.value for metric in result.summary.metrics] + [call.z for call in result.summary.calls]
        assert np.isfinite([*result.final, *result.levels, *figures]).all()
