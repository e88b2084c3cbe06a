"""Quick forms of `python -m tests.benchmarks.papers`."""

import numpy as np
import pytest

from cghdesk.engine.methods import SEGMENTERS
from tests.arrays import analyse, leukaemia, pack, wavy_chr15
from tests.benchmarks.papers import cghss, channel_clone, poplowess


@pytest.mark.parametrize("share", [0.05, 0.4])
def test_poplowess_holds_the_baseline(share):
    diploid, gained = poplowess.levels(share, "poplowess")
    assert abs(diploid) < 0.02
    assert gained > 0.39


@pytest.mark.parametrize("method", ["median", "lowess"])
def test_conventional_methods_drift(method):
    assert poplowess.levels(0.4, method)[0] < -0.1


def test_poplowess_leaves_the_least_scatter_within_populations():
    rows = list(poplowess.population_sds(leukaemia(1)))
    assert len(rows) == 2
    assert all(ours < lowess < median for _, _, median, lowess, ours in rows)


@pytest.mark.parametrize("slide", ["edge", "gradient"])
def test_block_correction_evens_out_real_slides(slide):
    assert poplowess.surface_sds(slide, "median")[0] < 0.6 * poplowess.surface_sds(slide, "none")[0]


def test_p_snr_matches_table_1():
    figures = np.array([row[3:] for row in cghss.p_snrs()])
    labels, calls = np.abs(figures[:, 1:] / figures[:, :1] - 1).T
    assert (labels <= 0.002).sum() >= 12
    assert (labels <= 0.2).sum() >= 21
    assert (calls <= 0.05).sum() >= 10


def test_hurst_matches_table_1():
    assert np.mean(cghss.hurst_errors()) <= 0.04


@pytest.mark.parametrize("real", [False, True])
def test_cghss_beats_cghseg_on_narrow_faint_changes(real):
    ours, own_variances, common_variance = cghss.balanced_tprs(1, 5, real, 400)
    assert ours >= 1.15 * own_variances
    assert ours >= 1.08 * common_variance


@pytest.mark.parametrize("segmenter", SEGMENTERS)
def test_every_segmenter_yields_the_four_labelled_changes(segmenter):
    found, other = cghss.scored(["GM05296", "GM13330"], segmentation__method=segmenter)
    assert (len(found), other) == (4, [])


def test_gc_correction_flattens_a_real_wave():
    result = analyse(wavy_chr15(), pack("hg18"))
    assert channel_clone.wave(result.normalized) == pytest.approx(0.155, abs=0.002)
    assert channel_clone.wave(result.final) <= 0.09


def test_gc_correction_keeps_a_trisomy_19():
    assert 0.9 <= channel_clone.trisomy_19_kept() <= 1.1


def test_single_cells():
    changes = channel_clone.SEVEN_CELLS
    results = channel_clone.single_cells(changes, 120_000)
    tpr, fpr = channel_clone.rates(results, changes)
    assert tpr >= 0.98
    assert fpr <= 0.006
    assert channel_clone.gain_heights(results, changes) == pytest.approx([0.585] * 6, abs=0.15)
    assert np.mean([result.raw.std() for result in results]) == pytest.approx(1.2, abs=0.1)
    assert {result.summary.qc for result in results} == {"pass"}
