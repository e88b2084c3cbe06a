"""Settings, the cache of stages, progress, normalization and QC."""

import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from cghdesk.engine.calling import segments
from cghdesk.engine.calling.breakpoints import standing_breaks
from cghdesk.engine.hurst import hurst
from cghdesk.engine.methods import SECTIONS
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import VARIANT, Settings, apply_changes, copy_method, resolve, section_fields
from cghdesk.engine.simulation import Planted, whole_chromosome
from cghdesk.genome.build import Genome
from cghdesk.model.calls import CallType
from cghdesk.model.errors import AnalysisError, Cancelled, SettingsError
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Channel
from cghdesk.model.qc import QcStatus
from tests.arrays import analyse, noise_profile, simulated

DELETION = Planted("chr2", 10**7, 2 * 10**7, 1)


def sample(**how):
    return simulated([DELETION], probes=15_000, **how)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"calling.t22": 1}, "Did you mean calling.t2"),
        ({"calling.t2": "high"}, "must be a number from"),
        ({"calling.t2": "nan"}, "must be a number from"),
        ({"segmentation.method": "hmm"}, "must be one of cbs"),
        ({"segmentation.t1": 1}, "only when segmentation.method is cghss"),
        ({"preset": "mouse"}, "must be one of"),
        ({"baseline.level": "region"}, "needs baseline.region"),
    ],
)
def test_a_wrong_setting_is_named(given, message):
    with pytest.raises(SettingsError, match=message):
        resolve(given)


def test_a_preset_keeps_the_facts_about_a_sample():
    stored = resolve({"sample.sex": "male", "calling.t2": 0.5})
    for after in (apply_changes(stored, {"preset": "tumour"}), copy_method(resolve({"preset": "tumour"}), stored)):
        assert (after["sample.sex"], after["calling.t2"]) == ("male", 0.2)


def test_a_named_variant_sets_its_methods():
    stored = apply_changes(resolve({"preset": "single-cell"}), {VARIANT: "CGACBS"})
    assert (stored["gc.method"], stored["recurrent.method"]) == ("weighted", "residual")


def _extremes():
    for name, section in SECTIONS.items():
        methods = [{f"{name}.method": method} for method in section.choices]
        for method in methods or [{}]:
            for key, field in section_fields(name, method).items():
                yield from (method | {key: limit} for limit in field.limits or ())


def test_every_setting_works_at_its_limits(hg38):
    pipeline = Pipeline(simulated([DELETION], probes=2500), hg38)
    failed = []
    for stored in _extremes():
        try:
            assert np.isfinite(pipeline.run(Settings.of(stored)).final).all()
        except AnalysisError:
            failed.append(stored)
    assert failed == [{"filter.background_multiple": 100}]


def test_a_cached_run_equals_a_fresh_one(hg38):
    pipeline = Pipeline(sample(), hg38)
    stored = {}
    for change in (
        {},
        {"calling.t2": 0.4},
        {"sample.sex": "male"},
        {"segmentation.method": "haarseg"},
        {"gc.method": "none"},
        {"smoothing.window_kb": 500},
        {"baseline.level": "lowest"},
        {"normalization.method": "lowess"},
        {"qc.dropped_review": 0},
        {"spatial.method": "median"},
        {"import.invert": True},
    ):
        stored |= change
        settings = Settings.of(stored)
        assert pipeline.run(settings).summary == Pipeline(sample(), hg38).run(settings).summary


@pytest.mark.parametrize("change", [{"calling.t2": 0.4}, {"qc.signal_fail": 30}, {"sample.sex": "female"}], ids=str)
def test_a_change_to_a_later_step_segments_nothing_again(change, hg38):
    pipeline = Pipeline(sample(), hg38)
    assert pipeline.run(Settings.of({})).breaks is pipeline.run(Settings.of(change)).breaks


def test_progress_rises_and_a_cancelled_run_can_be_repeated(hg38):
    pipeline = Pipeline(sample(), hg38)
    shares = []
    settings = Settings.of({"spatial.method": "lowess"})

    def cancel(done, step):
        shares.append(done)
        if done > 0.7:
            raise Cancelled

    with pytest.raises(Cancelled):
        pipeline.run(settings, progress=cancel)
    assert shares == sorted(shares)
    assert pipeline.run(settings).summary == Pipeline(sample(), hg38).run(settings).summary


def test_a_run_can_be_cancelled_before_each_pass_over_the_breakpoints(hg38, monkeypatch):
    """CGHss cuts at every fifth probe, so on a large array a pass takes seconds."""
    events = []

    def noted_pass(*arguments):
        events.append("pass")
        return standing_breaks(*arguments)

    monkeypatch.setattr(segments, "standing_breaks", noted_pass)
    settings = Settings.of({"segmentation.method": "cghss"})
    Pipeline(sample(), hg38).run(settings, progress=lambda *_: events.append("chance to cancel"))
    assert events.count("pass") > 1
    assert ("pass", "pass") not in pairwise(events)


@pytest.mark.parametrize(
    "method", [{"variant": "o"}, {"variant": "i"}, {"variant": "c"}, {"method": "cghnormaliter"}], ids=str
)
def test_the_dye_curve_goes_and_gains_keep_their_height(method, hg38):
    probes = simulated(
        [whole_chromosome(hg38, f"chr{number}", 3) for number in (1, 2, 3, 4)], probes=15_000, dye_curve=0.5
    )
    result = analyse(probes, hg38, **{f"normalization__{key}": value for key, value in method.items()})
    normal = result.population == 0
    assert np.corrcoef(result.intensity[normal], result.raw[normal])[0, 1] > 0.7
    assert abs(np.corrcoef(result.intensity[normal], result.final[normal])[0, 1]) < 0.1
    assert abs(np.median(result.final[normal])) < 0.01
    assert [call.log2 for call in result.summary.calls] == pytest.approx([0.585] * 4, abs=0.05)


@pytest.mark.parametrize(
    ("level", "zero"), [("auto", "chr22"), ("lowest", "chr1"), ("middle", "chr22"), ("highest", "chr2")]
)
def test_the_baseline_can_be_any_population(level, zero, hg38):
    result = analyse(
        simulated([whole_chromosome(hg38, "chr1", 1), whole_chromosome(hg38, "chr2", 3)], probes=15_000),
        hg38,
        baseline__level=level,
    )
    assert abs(np.median(result.final[result.positions.on(zero)])) < 0.05


@pytest.mark.parametrize("method", ["median", "lowess"])
def test_a_gradient_on_the_slide_is_levelled(method, hg38):
    probes = sample()
    test, reference = probes.channels
    tilted = Channel(test.signal * 2 ** (probes.design.column / probes.design.column.max()), 40, 4)
    probes = replace(probes, channels=(tilted, reference))
    before = analyse(probes, hg38)
    after = analyse(probes, hg38, spatial__method=method)
    assert (before.summary.dlrs, after.summary.dlrs) == pytest.approx((0.33, 0.15), abs=0.025)
    assert np.nanstd(after.diagnostics["surface_after"]) < 0.5 * np.nanstd(after.diagnostics["surface_before"])
    assert after.summary.calls[0].reciprocal_overlap(DELETION) > 0.9


def test_the_test_dye_decides_the_sign(hg38):
    probes = sample()
    probes = replace(probes, source=replace(probes.source, usual_test_dye="cy5"))
    assumed = analyse(probes, hg38).summary
    stated = analyse(probes, hg38, import__test_dye="cy3").summary
    assert (assumed.calls[0].type, assumed.has_flag(FlagKind.DYE_ASSUMED)) == (CallType.LOSS, True)
    assert (stated.calls[0].type, stated.has_flag(FlagKind.DYE_ASSUMED)) == (CallType.GAIN, False)


@pytest.mark.parametrize(("noise", "verdict"), [(0.15, QcStatus.PASS), (0.35, QcStatus.REVIEW), (0.5, QcStatus.FAIL)])
def test_dlrs_is_the_probe_noise_and_decides_qc(noise, verdict):
    summary = analyse(noise_profile(sd=noise)).summary
    assert (summary.dlrs, summary.qc) == (pytest.approx(noise, rel=0.04), verdict)


@pytest.mark.parametrize("method", ["variance", "dfa"])
@pytest.mark.parametrize("expected", [0.5, 0.75])
def test_hurst_of_noise_with_a_known_spectrum(method, expected):
    white = np.fft.rfft(np.random.default_rng(0).normal(size=2**15))
    values = np.fft.irfft(white * np.maximum(np.arange(len(white)), 1) ** (0.5 - expected))
    assert hurst(values, method) == pytest.approx(expected, abs=0.04)


def test_a_chromosome_without_gc_keeps_its_waves_uncalled_and_qc_says_so(hg38, tmp_path):
    folder = shutil.copytree(hg38.folder, tmp_path / "pack")
    gc = pd.read_csv(folder / "gc.tsv.gz", sep="\t")
    gc[gc.chrom != "chr1"].to_csv(folder / "gc.tsv.gz", sep="\t", index=False)
    result = analyse(simulated([DELETION], gc_wave=0.2), Genome(folder))
    [flag] = [flag for flag in result.summary.flags if flag.kind is FlagKind.GC_PARTLY_CORRECTED]
    assert "chromosome 1:" in flag.detail
    on = result.positions.on("chr1")
    assert result.gc_corrected[on].std() == pytest.approx(result.normalized[on].std())
    assert [(call.chrom, call.type) for call in result.summary.calls] == [("chr2", CallType.LOSS)]
