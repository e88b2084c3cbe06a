"""The figures of `python -m tests.benchmarks.papers`, as the manual's Validation gives them."""

import numpy as np
import pytest

from cghdesk.engine.methods import SEGMENTERS
from cghdesk.model.qc import QcStatus
from tests.arrays import analyse, leukaemia, pack, wavy_chr15
from tests.benchmarks.papers import cghss, channel_clone, poplowess


@pytest.mark.parametrize("share", [0.05, 0.4])
def test_poplowess_holds_the_baseline(share):
    diploid, gained = poplowess.levels(share, "poplowess")
    assert abs(diploid) < 0.0035
    assert gained > 0.39


@pytest.mark.parametrize(("method", "diploid"), [("median", -0.169), ("lowess", -0.160)])
def test_conventional_methods_drift(method, diploid):
    assert poplowess.levels(0.4, method)[0] == pytest.approx(diploid, abs=0.001)


def test_poplowess_leaves_the_least_scatter_within_populations():
    sds = [population.sd for population in poplowess.population_sds(leukaemia(1))]
    assert len(sds) == 2
    assert all(sd["poplowess"] < sd["lowess"] < sd["median"] for sd in sds)


@pytest.mark.parametrize(("slide", "before", "after"), [("edge", 0.033, 0.015), ("gradient", 0.456, 0.075)])
def test_block_correction_evens_out_real_slides(slide, before, after):
    assert poplowess.surface_sds(slide, "none")[0] == pytest.approx(before, abs=0.001)
    assert poplowess.surface_sds(slide, "median")[0] == pytest.approx(after, abs=0.001)


def test_p_snr_matches_table_1():
    rows = list(cghss.p_snrs())
    assert [cghss.count_within(rows, limit) for limit in (0.002, 0.05, 0.2)] == [(12, 12), (17, 16), (22, 20)]


def test_hurst_matches_table_1():
    assert np.mean(cghss.hurst_errors()) < 0.0225


@pytest.mark.parametrize("real", [False, True])
def test_cghss_beats_cghseg_on_narrow_faint_changes(real):
    ours, own_variances, common_variance = cghss.balanced_tprs(snr=1, width=5, real=real, repeats=2000)
    assert ours >= 1.235 * own_variances
    assert ours >= 1.115 * common_variance


@pytest.mark.parametrize("segmenter", SEGMENTERS)
def test_every_segmenter_finds_21_known_changes_and_nothing_else(segmenter):
    hits, other_calls = cghss.score_segmenter(segmenter)
    assert len(hits) == 21
    assert other_calls == []


def test_gc_correction_flattens_a_real_wave():
    result = analyse(wavy_chr15(), pack("hg18"))
    assert channel_clone.wave(result.normalized) == pytest.approx(0.166, abs=0.002)
    assert channel_clone.wave(result.final) < 0.0875


def test_gc_correction_keeps_a_trisomy_19():
    assert channel_clone.trisomy_19_kept() == pytest.approx(1, abs=0.015)


def test_single_cells():
    changes = channel_clone.SEVEN_CELLS
    results = channel_clone.single_cells(changes, 244_000)
    tpr, fpr = channel_clone.rates(results, changes)
    assert tpr >= 0.9975
    assert fpr < 0.0005
    assert channel_clone.gain_heights(results, changes) == pytest.approx([0.61] * 6, abs=0.04)
    assert np.mean([result.raw.std() for result in results]) == pytest.approx(1.2, abs=0.1)
    assert {result.summary.qc for result in results} == {QcStatus.PASS}
