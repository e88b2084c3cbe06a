"""Common profiles and reference panels, on simulated single cells."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.correction.panel import LEAST_MEMBERS, build_panel
from cghdesk.engine.correction.smooth_profile import spline
from cghdesk.engine.pipeline import Pipeline
from cghdesk.engine.settings import VARIANT, Settings, apply_changes, resolve, variants
from cghdesk.engine.simulation import SINGLE_CELL, Planted, simulate, whole_chromosome
from cghdesk.model.calls import CallType
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import FlagKind
from tests.arrays import analyse, analyse_batch, design, ratios_of
from tests.benchmarks.papers.channel_clone import SHARED, cells, single_cells

PROBES = 40_000
PRESET = {"preset": "single-cell"}


def members(arrays, genome):
    return [Pipeline(probes, genome).member(f"cell {i}", Settings.of(PRESET)) for i, probes in enumerate(arrays)]


@pytest.fixture(scope="module")
def panel(hg38):
    return build_panel(members(cells(((),) * 6, PROBES), hg38), "hg38", Settings.of(PRESET).upstream)


def has_only(result, change):
    return [call.reciprocal_overlap(change) > 0.7 for call in result.summary.calls] == [True]


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("form", [lambda probes: probes, ratios_of], ids=["channels", "ratios"])
def test_a_change_that_half_the_siblings_share_is_called_in_those_alone(copies, form, hg38):
    change = replace(SHARED, copies=copies)
    results = analyse_batch(list(map(form, cells(((change,), ()) * 4, PROBES))), hg38, PRESET)
    assert all(has_only(result, change) for result in results[::2])
    assert [result.summary.calls for result in results[1::2]] == [()] * 4


def test_a_change_that_all_share_is_flagged():
    results = single_cells(((replace(SHARED, copies=1),),) * 5, PROBES)
    assert all(result.summary.has_flag(FlagKind.SHARED_CHANGE) for result in results)


def test_sex_chromosomes_survive_a_batch_of_nearly_one_sex(hg38):
    cases = [("male", [])] * 4 + [("female", []), ("female", [whole_chromosome(hg38, "chrX", 1)])]
    arrays = [
        simulate(design(PROBES), hg38, own, replace(SINGLE_CELL, sex=sex), i) for i, (sex, own) in enumerate(cases)
    ]
    summaries = [result.summary for result in analyse_batch(arrays, hg38, PRESET)]
    assert [summary.pairing.sample for summary in summaries] == [sex for sex, _ in cases]
    assert [[(c.chrom, c.copy_number) for c in s.calls] for s in summaries] == [[]] * 5 + [[("chrX", 1)]]


def with_added(probes, log2):
    test, reference = probes.channels
    return replace(probes, channels=(replace(test, signal=test.signal * 2**log2), reference))


def bump(height, around=SHARED, width=15e6):
    """A smooth artefact."""
    on = design(PROBES).on(around.chrom)
    values = np.zeros(len(design(PROBES)), np.float32)
    values[on] = height * np.exp(-(((design(PROBES).start[on] - (around.start + around.end) / 2) / width) ** 2) / 2)
    return values


def test_one_cells_gain_that_cancels_an_artefact_is_not_taken_for_normal(hg38):
    arrays = [with_added(probes, bump(-0.6)) for probes in cells(((SHARED,), *((),) * 6), PROBES)]
    carrier, *others = analyse_batch(arrays, hg38, PRESET)
    assert has_only(carrier, SHARED)
    assert [result.summary.calls for result in others] == [()] * 6


def siblings_in(artefact, genome):
    arrays = [with_added(probes, bump(artefact, width=25e6)) for probes in cells(((SHARED,), ()) * 4, PROBES)]
    return analyse_batch(arrays, genome, PRESET)


def test_siblings_are_told_apart_by_their_edges_where_both_are_as_far_from_zero(hg38):
    results = siblings_in(-0.35, hg38)
    assert all(has_only(result, SHARED) for result in results[::2])
    assert [result.summary.calls for result in results[1::2]] == [()] * 4


def test_siblings_in_an_artefact_as_deep_as_their_gain_are_flagged(hg38):
    assert all(result.summary.has_flag(FlagKind.SPLIT_BATCH) for result in siblings_in(-0.45, hg38))
    assert not any(result.summary.has_flag(FlagKind.SPLIT_BATCH) for result in siblings_in(0, hg38))


def test_skewed_noise_does_not_move_the_baseline(hg38):
    random = np.random.default_rng(0)
    count = len(design(PROBES))
    arrays = [with_added(p, -random.gamma(1, 0.7, count)) for p in cells(((SHARED,), *((),) * 5), PROBES)]
    result = analyse_batch(arrays, hg38, PRESET)[0]
    assert abs(result.final[result.positions.on("chr2")].mean()) < 0.06
    assert has_only(result, SHARED)


def test_the_pseudoautosomal_level_is_not_taken_for_an_artefact(hg38):
    how = replace(SINGLE_CELL, reference_sex="male", noise=0.3, artefacts=0.05)
    results = analyse_batch([simulate(design(PROBES), hg38, (), how, seed) for seed in range(6)], hg38, PRESET)
    par = hg38.pseudoautosomal("chrX")[0]
    assert abs(np.mean([result.final[result.positions.within(par)].mean() for result in results])) < 0.2
    assert [result.summary.calls for result in results] == [()] * 6


def test_one_cell_is_analysed_against_a_panel(panel, hg38):
    change = Planted("chr3", 20_000_000, 45_000_000, 3)
    result = analyse(cells(((change,),), PROBES, 50)[0], hg38, panel, **PRESET)
    assert has_only(result, change)
    assert result.summary.calls[0].mosaic_fraction is None
    assert (result.summary.panel, result.summary.panel_size) == (panel.digest, 6)
    without_panel = analyse(cells(((),), PROBES, 50)[0], hg38, **PRESET)
    assert result.summary.noise.at(50) < 0.75 * without_panel.summary.noise.at(50)


def test_a_panel_does_not_depend_on_the_order_of_its_members(panel, hg38):
    assert build_panel(members(cells(((),) * 6, PROBES), hg38)[::-1], "hg38", panel.upstream).digest == panel.digest


def test_a_member_is_left_out_of_its_own_profile(panel, hg38):
    arrays = cells(((),) * 6, PROBES)
    own = panel.member_digests.index(arrays[0].digest)
    values = panel.values.copy()
    values[own] = 5
    finals = [analyse(arrays[0], hg38, one, **PRESET).final for one in (panel, replace(panel, values=values))]
    assert np.array_equal(*finals)


def test_a_panel_of_another_design_is_refused(panel, hg38):
    with pytest.raises(AnalysisError, match="another design"):
        analyse(cells(((),), 15_000)[0], hg38, panel, **PRESET)


@pytest.mark.parametrize("method", ["spline", "residual"])
@pytest.mark.parametrize("left", [0, 1, LEAST_MEMBERS - 1])
def test_a_panel_that_has_lost_too_many_members_is_no_panel(left, method, panel, hg38):
    pipeline = Pipeline(cells(((),), PROBES, 50)[0], hg38)
    settings = Settings.of(PRESET | {"recurrent.method": method})
    result = pipeline.run(settings, panel.without(panel.member_digests[left:]))
    assert result.summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)
    assert (result.summary.panel, result.summary.panel_size) == ("", 0)
    assert result.summary == pipeline.run(settings).summary


def test_a_panel_that_has_lost_a_member_but_has_enough_is_used(panel, hg38):
    smaller = panel.without(panel.member_digests[LEAST_MEMBERS:])
    summary = analyse(cells(((),), PROBES, 50)[0], hg38, smaller, **PRESET).summary
    assert not summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)
    assert (summary.panel, summary.panel_size) == (smaller.digest, LEAST_MEMBERS)


def test_skipped_steps_are_flagged(hg38):
    probes = cells(((),), PROBES, 50)[0]
    assert analyse(probes, hg38, **PRESET).summary.has_flag(FlagKind.NO_RECURRENT_CORRECTION)
    assert analyse(probes, None, gc__method="probe").summary.has_flag(FlagKind.NO_GC_CORRECTION) is False
    assert analyse(replace(probes, design=replace(probes.design, probe_gc=None))).summary.has_flag(
        FlagKind.NO_GC_CORRECTION
    )


@pytest.mark.parametrize("variant", variants())
def test_each_of_the_papers_variants_finds_a_monosomy(variant, hg38):
    results = single_cells(((whole_chromosome(hg38, "chr4", 1),), (), (), (), ()), PROBES, {VARIANT: variant})
    assert any(
        call.chrom == "chr4" and call.type == CallType.LOSS and call.probes > 500 for call in results[0].summary.calls
    )


def test_the_spline_minimizes_its_penalized_error():
    values = np.random.default_rng(0).normal(size=30)
    second = np.diff(np.eye(30), 2, axis=0)
    assert spline(values, 2) == pytest.approx(np.linalg.solve(np.eye(30) + 2**4 * second.T @ second, values))


def test_a_variant_keeps_the_changes_that_come_with_it():
    changed = apply_changes(resolve({"preset": "single-cell"}), {VARIANT: "CA", "calling.min_probes": 25})
    assert (changed["preset"], changed["gc.method"], changed["calling.min_probes"]) == ("single-cell", "none", 25)
