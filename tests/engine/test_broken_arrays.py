"""An array that did not work has no result, and says why. All arrays are simulated unless a test says real."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import SINGLE_CELL, simulate
from cghdesk.model.calls import CallType
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Channel
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.storage.columns import pack_probes, unpack_probes
from cghdesk.storage.migrations import CURRENT_FORMAT
from cghdesk.storage.records import checksum, decode_sample, encode_sample
from cghdesk.workflow.importing.items import ImportItem
from cghdesk.workflow.importing.loading import load
from tests import arrays
from tests.arrays import analyse, design, leukaemia, noise_profile, probes_of, simulated, with_values
from tests.formats.readers.samples import text
from tests.projects import take

PROBES = 6000
FAULTS = {FlagKind.DEAD_CHANNEL, FlagKind.DIM_CHANNEL, FlagKind.SAME_CHANNEL, FlagKind.CHANNELS_DISAGREE}


def signals(seed=0, **how):
    return [np.maximum(channel.signal, 1) for channel in simulated(seed=seed, probes=PROBES, **how).channels]


def noisy(signal, sd, seed=1):
    return signal * 2 ** np.random.default_rng(seed).normal(0, sd, len(design(PROBES)))


def with_signals(test, reference, **levels):
    channels = tuple(Channel(np.asarray(signal, np.float32), **levels) for signal in (test, reference))
    return replace(simulated(probes=PROBES), channels=channels, flagged=None)


def faults(summary):
    return [flag for flag in summary.flags if flag.kind in FAULTS]


def shifted_on_chr3(signal):
    rows = design(PROBES).on("chr3")
    shifted = signal.copy()
    shifted[rows] = np.roll(signal[rows], 1)
    return shifted


BROKEN = {
    "dead test": (lambda test, reference: (noisy(500, 0.1), reference), "test channel is dead"),
    "dead reference": (lambda test, reference: (test, noisy(40, 0.15)), "reference channel is dead"),
    "constant test": (lambda test, reference: (noisy(500, 0), reference), "test channel is dead"),
    "bleed-through": (lambda test, reference: (noisy(400, 0.05) + reference / 25, reference), "test channel is dead"),
    "blank": (lambda test, reference: (noisy(60, 0.1), noisy(70, 0.1, 2)), "Both channels are blank"),
    "twice": (lambda test, reference: (test, test), "given twice"),
    "twice, scaled": (lambda test, reference: (noisy(1.7 * reference, 0.01), reference), "given twice"),
    "shuffled": (lambda test, reference: (np.random.default_rng(0).permutation(test), reference), "do not follow"),
    "a row out": (lambda test, reference: (np.roll(test, 1), reference), "do not follow"),
    "a row out in part": (lambda test, reference: (shifted_on_chr3(test), reference), "on chromosome 3."),
    "dim copy": (lambda test, reference: (noisy(reference / 7, 0.5), reference), "7 times dimmer"),
}


@pytest.mark.parametrize("preset", ["constitutional", "tumour", "single-cell"])
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_array_fails_with_its_cause(name, preset):
    damage, cause = BROKEN[name]
    [flag] = faults(analyse(with_signals(*damage(*signals())), preset=preset).summary)
    assert flag.qc is QcStatus.FAIL
    assert cause in flag.detail


def test_channels_that_barely_rise_above_their_background_are_blank():
    test, reference = signals()
    [flag] = faults(analyse(with_signals(test / 20, reference / 20, background=400)).summary)
    assert (flag.kind, flag.qc) == (FlagKind.DEAD_CHANNEL, QcStatus.FAIL)


@pytest.mark.parametrize(("times", "statuses"), [(6, []), (30, [QcStatus.REVIEW])])
def test_a_dim_channel_with_quiet_ratios_does_not_fail(times, statuses):
    test, reference = signals()
    assert [flag.qc for flag in faults(analyse(with_signals(test / times, reference)).summary)] == statuses


@pytest.mark.parametrize("spread", [0.08, 0.2])
def test_probes_that_differ_little_in_brightness_are_no_fault(spread):
    reference = noisy(2000, spread)
    assert faults(analyse(with_signals(noisy(reference, 0.18, 2), reference)).summary) == []


@pytest.mark.parametrize("how", [SINGLE_CELL, replace(SINGLE_CELL, test_spread=1, noise=1.2)])
def test_noisy_single_cells_are_no_fault(how, hg38):
    assert faults(analyse(simulate(design(PROBES), hg38, (), how), preset="single-cell").summary) == []


def test_real_arrays_are_no_fault():
    files = ("PyCGH/test_agilent.txt.gz", "rCGH/Agilent4x180K.txt.bz2", "cghMCR/sample2.agi.gz")
    for probes in (leukaemia(3), *map(arrays.agilent, files)):
        summary = analyse(probes, preset="tumour").summary
        assert faults(summary) == []
        assert {metric.name: metric.value for metric in summary.metrics}["channel_agreement"] > 0.75


@pytest.mark.parametrize(("sd", "statuses"), [(0.012, [QcStatus.FAIL]), (0.025, [QcStatus.REVIEW]), (0.04, [])])
def test_ratios_with_too_little_noise(sd, statuses):
    flags = analyse(noise_profile(probes=100, sd=sd)).summary.flags
    assert [flag.qc for flag in flags if flag.kind is FlagKind.NO_NOISE] == statuses


@pytest.mark.parametrize("preset", ["constitutional", "tumour"])
def test_ratios_to_a_dead_channel_fail_by_their_noise(preset):
    probes = with_values(simulated(probes=PROBES), np.log2(noisy(300, 0.1) / signals()[1]))
    dlrs = analyse(probes, preset=preset).summary.metrics[0]
    assert (dlrs.name, dlrs.qc) == ("dlrs", QcStatus.FAIL)


def scanned(red, green, ceiling=65_000):
    return min(red, ceiling), min(green, ceiling), int(red > ceiling), int(green > ceiling)


def agilent_file(path, red, green, noise=4.0, uneven=()):
    spots = design(PROBES)
    chroms = np.repeat(spots.chromosomes, np.diff(spots.offsets))
    features = (
        ["DATA", i, 0, f"P{i}", f"{chrom}:{at + 1}-{at + 60}", *scanned(r, g), int(i in uneven)]
        for i, (chrom, at, r, g) in enumerate(zip(chroms, spots.start, red, green, strict=True))
    )
    titles = "rBGSubSignal gBGSubSignal rIsSaturated gIsSaturated rIsFeatNonUnifOL"
    header = ("STATS gNegCtrlSDevBGSubSig rNegCtrlSDevBGSubSig", ["DATA", noise, noise], "*")
    path.write_text(text(*header, f"FEATURES FeatureNum ControlType ProbeName SystematicName {titles}", *features))
    return ImportItem(path)


def dye_swap(folder, first, second, noises=(4.0, 4.0)):
    """Each array is given as its test and its reference."""
    swapped = agilent_file(folder / "b.txt", *second[::-1], noises[1])
    return replace(agilent_file(folder / "a.txt", *first, noises[0]), swapped=swapped)


def summary_of(item, **settings):
    return analyse(load(item)[0].probes, **settings).summary


def failed(summary):
    return {metric.name for metric in summary.metrics if metric.qc is QcStatus.FAIL}


def test_a_good_dye_swap_passes(tmp_path):
    assert summary_of(dye_swap(tmp_path, signals(1), signals(2))).qc is QcStatus.PASS


def test_a_swap_of_arrays_with_high_backgrounds_fails(tmp_path):
    summary = summary_of(dye_swap(tmp_path, signals(1), signals(2), noises=(110, 110)))
    assert failed(summary) >= {"background_noise_cy5_array1", "background_noise_cy3_array2"}


def test_a_swap_of_noisy_arrays_fails_though_their_mean_would_not(tmp_path):
    summary = summary_of(dye_swap(tmp_path, signals(1, noise=0.46), signals(2, noise=0.46)))
    assert failed(summary) == {"dlrs_array1", "dlrs_array2"}


@pytest.mark.parametrize(("dye", "role"), [("cy5", "test"), ("cy3", "reference")])
def test_a_swap_with_one_dead_array_fails(tmp_path, dye, role):
    item = dye_swap(tmp_path, signals(1), (noisy(300, 0.1), signals(2)[1]))
    [flag] = faults(summary_of(item, import__test_dye=dye))
    assert flag.detail.startswith(f"Array 2 of the dye swap: The {role} channel is dead")


def test_a_reference_from_another_array_is_judged_by_the_scanners_limits(tmp_path):
    other = agilent_file(tmp_path / "b.txt", *signals(2), noise=110)
    item = replace(agilent_file(tmp_path / "a.txt", *signals(1)), reference=other, dyes=("cy5", "cy3"))
    assert "background_noise_reference" in failed(summary_of(item))


AMPLICON = Region("chr8", 120_000_000, 124_000_000)


def amplified(seed=0):
    test, reference = signals(seed)
    test[design(PROBES).within(AMPLICON)] *= 600
    return test, reference


def amplifications(summary):
    return [call.chrom for call in summary.calls if call.type is CallType.AMPLIFICATION]


@pytest.mark.parametrize("dye", ["cy5", "cy3"])
def test_an_amplification_that_saturates_the_scanner_is_called(tmp_path, dye):
    item = agilent_file(tmp_path / "a.txt", *amplified()[:: 1 if dye == "cy5" else -1])
    summary = summary_of(item, preset="tumour", import__test_dye=dye)
    assert amplifications(summary) == ["chr8"]
    assert summary.has_flag(FlagKind.SATURATED)


def test_a_stored_swap_keeps_its_arrays_and_its_saturated_spots(tmp_path):
    probes = load(dye_swap(tmp_path, amplified(1), amplified(2)))[0].probes
    summary = analyse(unpack_probes(pack_probes(probes), probes.design, probes.source), preset="tumour").summary
    assert amplifications(summary) == ["chr8"]
    assert summary.metrics == analyse(probes, preset="tumour").summary.metrics


def test_saturated_spots_that_bound_nothing_are_dropped(tmp_path):
    test, reference = signals()
    test[[100, 200, 300]] = 90_000
    reference[100] = 90_000
    test *= 2
    reference[200] = 60_000
    summary = summary_of(agilent_file(tmp_path / "a.txt", test, reference, uneven={300}))
    assert summary.dropped["flagged"] == 3


def test_a_deletion_of_a_tiled_gene_is_no_dead_channel():
    starts = np.r_[np.arange(1000) * 100_000, 50_000_050 + np.arange(8000) * 10]
    random = np.random.default_rng(0)
    reference = 2 ** random.normal(10, 0.7, len(starts))
    test = np.where(np.arange(len(starts)) < 1000, reference, 30) * 2 ** random.normal(0, 0.15, len(starts))
    assert faults(analyse(probes_of("1", starts, test=test, reference=reference)).summary) == []


def test_y_is_kept_against_a_female_reference():
    result = analyse(replace(simulated(probes=PROBES, sex="male"), flagged=None), filter__signal_to_noise=15)
    rows, spots = result.positions.on("chrY"), design(PROBES).on("chrY")
    assert rows.stop - rows.start == spots.stop - spots.start


def test_a_project_keeps_the_brightness_of_each_array_of_a_swap(tmp_path, bench):
    probes = load(dye_swap(tmp_path, signals(1), signals(2), noises=(4, 110)))[0].probes
    (key,) = take(bench, {"swap": probes})
    sample = bench.samples[key]
    record = encode_sample(sample)
    assert decode_sample(record, checksum(record), CURRENT_FORMAT).source == probes.source
    assert {name[-1] for name in failed(sample.summary)} == {"2"}
