"""Simulated designs that put half of their probes on one gene, through every step before segmentation."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.engine.methods import NORMALIZATIONS
from cghdesk.engine.simulation import Hybridization, Planted, simulate
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Design, Probes, Source
from cghdesk.model.regions import Region
from tests.arrays import analyse, analyse_batch, design

GENE = Region("chr19", 1_170_000, 1_230_000)  # STK11, among the GC-richest
AROUND = Region("chr19", 2_000_000, 12_000_000)
CELL = Hybridization(noise=0.2, dye_curve=0, artefacts=0.08)


def tiled(gene=GENE, backbone=6000, probes=6500):
    even = design(backbone)
    starts = [even.start[rows] for _, rows in even.by_chromosome()]
    number = even.chromosomes.index(gene.chrom)
    starts[number] = np.union1d(starts[number], np.linspace(gene.start, gene.end - 1, probes).astype(np.int64))
    start = np.concatenate(starts)
    row, column = np.divmod(np.random.default_rng(0).permutation(len(start)), 100)
    offsets = np.cumsum([0, *map(len, starts)])
    return Design(even.chromosomes, offsets, start, start + 60, np.zeros(len(start), "S1"), row, column)


def at(region, copies):
    return Planted(region.chrom, region.start, region.end, copies)


def level(result, region):
    return float(np.median(result.final[result.positions.within(region)]))


def outside(result):
    """The autosomes' ratios, less the gene's."""
    rest = result.positions.autosomal.copy()
    rest[result.positions.within(GENE)] = False
    return result.final[rest]


def test_a_tile_is_found_and_thinned():
    positions = tiled()
    spacing = spacing_of(positions)
    gene = positions.within(GENE)
    [tile] = spacing.tiles
    assert (tile.start, tile.stop) == pytest.approx((gene.start, gene.stop), abs=1)
    assert 10 <= spacing.thinned[gene].sum() <= 20
    assert spacing.backbone[gene].sum() <= 4


def test_an_even_design_keeps_its_probes():
    spacing = spacing_of(design(6000))
    assert spacing.tiles == ()
    assert spacing.thinned.all()


@pytest.mark.parametrize("method", [name for name in NORMALIZATIONS if name != "none"])
@pytest.mark.parametrize("copies", [1, 3])
def test_a_changed_tile_is_not_the_baseline_and_bends_no_fit(method, copies, hg38):
    how = Hybridization(dye_curve=0.25 * ("lowess" in method))
    normal, changed = (
        analyse(simulate(tiled(), hg38, changes, how), hg38, normalization__method=method)
        for changes in ([], [at(GENE, copies)])
    )
    assert np.abs(outside(changed) - outside(normal)).mean() < 0.015
    assert level(changed, GENE) == pytest.approx(np.log2(copies / 2), abs=0.1)
    assert max(population.share for population in changed.summary.populations) > 0.99
    assert not changed.summary.has_flag(FlagKind.AMBIGUOUS_BASELINE)


@pytest.mark.parametrize("method", ["median", "lowess"])
def test_a_deleted_tile_adds_no_noise_when_the_slide_is_levelled(method, hg38):
    probes = simulate(tiled(), hg38, [at(GENE, 1)], Hybridization(dye_curve=0))
    plain, levelled = (analyse(probes, hg38, spatial__method=name) for name in ("none", method))
    assert outside(levelled).std() < 1.06 * outside(plain).std()
    assert level(levelled, GENE) == pytest.approx(-1, abs=0.1)


def test_siblings_keep_a_deleted_tile_and_it_spreads_to_nothing_else(hg38):
    arrays = [simulate(tiled(), hg38, [at(GENE, 1)] * (seed % 2), CELL, seed) for seed in range(6)]
    results = analyse_batch(arrays, hg38, {"preset": "single-cell"})
    assert [level(result, GENE) for result in results] == pytest.approx([0, -1] * 3, abs=0.12)
    assert [level(result, AROUND) for result in results] == pytest.approx([0] * 6, abs=0.15)


def test_a_tile_that_all_siblings_lack_is_flagged_and_leaves_its_chromosome_alone(hg38):
    arrays = [simulate(tiled(), hg38, [at(GENE, 1)], replace(CELL, artefacts=0), seed) for seed in range(6)]
    results = analyse_batch(arrays, hg38, {"preset": "single-cell", "recurrent.width": 32})
    assert all(result.summary.has_flag(FlagKind.SHARED_CHANGE) for result in results)
    assert np.mean([level(result, AROUND) for result in results]) == pytest.approx(0, abs=0.06)


@pytest.mark.parametrize("seed", range(6))
def test_a_gained_tile_is_found_when_the_backbone_probes_beside_it_read_a_little_high(seed):
    """The segmenter cuts past them, and each weighs as much as several probes of the tile."""
    positions = tiled(probes=60)
    gene = positions.within(GENE)
    values = np.random.default_rng(seed).normal(0, 0.2, len(positions))
    values[gene] += 0.3
    values[gene.start - 6 : gene.start] = values[gene.stop : gene.stop + 6] = 0.15
    summary = analyse(Probes(positions, Source("tiled"), log2=values.astype(np.float32))).summary
    assert any(finding.overlap(GENE) for finding in (*summary.calls, *summary.possible))
