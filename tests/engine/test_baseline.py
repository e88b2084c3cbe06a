"""Where zero falls, and when the analyst is told to doubt it."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.simulation import SINGLE_CELL, simulate
from cghdesk.model.flags import FlagKind
from cghdesk.model.presets import SampleKind
from cghdesk.model.qc import QcStatus
from cghdesk.workflow.analysis.baselines import baseline_at_region, other_levels
from tests.arrays import analyse, coriell, design, leukaemia, noise_profile, planted, simulated, with_values


def with_levels(levels, sd=0.1, probes=500):
    """Simulated ratios with the first chromosomes at these levels, and the others at zero."""
    profile = noise_profile(probes=probes, sd=sd)
    for number, level in enumerate(levels, 1):
        profile = planted(profile, f"chr{number}", 0, probes, level)
    return profile


def unchanged(result):
    return float(result.final[result.positions.on("chr19").start :].mean())


@pytest.mark.parametrize("levels", [[0.09] * 8, [-0.09] * 7, [0.09] * 6 + [0.18] * 5, [0.15, -0.15] * 6, [0.1, 0.2]])
def test_low_changes_do_not_pull_zero(levels):
    result = analyse(with_levels(levels), preset="tumour")
    assert unchanged(result) == pytest.approx(0, abs=0.016)
    assert not result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)


def test_two_close_levels_of_like_size_are_a_near_tie_and_either_can_be_chosen():
    probes = with_levels([0.14] * 11)
    result = analyse(probes, preset="tumour")
    assert result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)
    assert unchanged(result) == pytest.approx(0, abs=0.01)
    (level,) = other_levels(result.summary, SampleKind.TUMOUR)
    other = analyse(probes, preset="tumour", **baseline_at_region(level.locus))
    assert unchanged(other) == pytest.approx(-0.14, abs=0.01)


def test_real_arrays_with_one_or_two_changes_have_no_doubt_about_zero():
    for probes in coriell().values():
        assert not analyse(probes).summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)
        assert not analyse(probes, normalization__method="median").summary.has_flag(FlagKind.BASELINE_DRIFT)


def test_a_cells_artefacts_are_not_two_populations(hg38):
    probes = simulate(design(), hg38, (), replace(SINGLE_CELL, noise=0.3, artefacts=0.3))
    result = analyse(probes, hg38, preset="single-cell")
    assert not result.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)
    assert result.final[result.positions.autosomal].mean() == pytest.approx(0, abs=0.06)


@pytest.mark.parametrize("method", ["median", "lowess"])
def test_a_drifted_zero_stays_as_published_and_needs_review(method):
    result = analyse(leukaemia(1), preset="tumour", normalization__method=method)
    assert np.median(result.final[result.positions.on("chr2")]) < -0.08
    assert result.summary.has_flag(FlagKind.BASELINE_DRIFT)
    assert result.summary.qc is QcStatus.REVIEW
    mended = analyse(leukaemia(1), preset="tumour", normalization__method=method, baseline__level="largest")
    assert not mended.summary.has_flag(FlagKind.BASELINE_DRIFT)


@pytest.mark.parametrize("method", ["median", "lowess"])
def test_a_normal_array_does_not_drift(method, hg38):
    assert not analyse(simulated(), hg38, normalization__method=method).summary.has_flag(FlagKind.BASELINE_DRIFT)


@pytest.mark.parametrize(("offset", "flagged"), [(0, False), (0.02, False), (0.1, True), (-0.4, True)])
def test_ratios_that_were_not_centred_need_review_without_normalization(offset, flagged):
    probes = with_levels([0.4])
    result = analyse(with_values(probes, probes.log2 + offset), normalization__method="none")
    assert result.summary.has_flag(FlagKind.BASELINE_DRIFT) is flagged
