"""GC correction keeps the height of changes, and flattens biases of any shape."""

import numpy as np
import pytest

from cghdesk.model.regions import Region
from tests.arrays import analyse, design, pack, probes_of, table, with_values


def share_kept(probes, genome, region, height):
    values = probes.log2.copy()
    values[probes.design.within(region)] += height
    before, after = (analyse(each, genome) for each in (probes, with_values(probes, values)))
    return (after.final - before.final)[after.positions.within(region)].mean() / height


def biased(positions, genome, shape, window=300_000):
    """Simulated ratios, and their noise alone."""
    noise = np.random.default_rng(0).normal(0, 0.15, len(positions))
    bias = shape(np.nan_to_num(genome.gc_around(positions, window) - 0.41))
    chroms = np.repeat(positions.chromosomes, np.diff(positions.offsets))
    return probes_of(chroms, positions.start, bias + noise), noise


@pytest.mark.parametrize("height", [-0.45, 0.27, -0.15])
@pytest.mark.parametrize("region", [Region("chr20", 60_000_000, 62_400_000), Region("chr11", 0, 3_000_000)], ids=str)
def test_a_change_in_the_gc_richest_place_of_one_real_chromosome_keeps_its_height(region, height):
    markers = table("alleles/PennCNV/mother.txt.gz")
    markers = markers[markers.Chr.astype(str) == region.chrom.removeprefix("chr")]
    probes = probes_of(region.chrom, markers.Position, markers.iloc[:, 4])
    assert share_kept(probes, pack("hg18"), region, height) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    "region",
    [Region("chr1", 0, 28_000_000), Region("chr16", 0, 8_000_000), Region("chr19", 0, 20_000_000)],
    ids=str,
)
def test_a_low_mosaic_of_a_gc_rich_stretch_keeps_its_height(region, hg38):
    probes, _ = biased(design(), hg38, lambda gc: 1.2 * gc)
    assert share_kept(probes, hg38, region, -0.2) == pytest.approx(1, abs=0.04)


SHAPES = {
    "none": lambda gc: 0 * gc,
    "straight": lambda gc: 1.5 * gc,
    "saturating": lambda gc: 0.15 * np.tanh(gc / 0.04),
    "kinked": lambda gc: 3 * np.maximum(gc - 0.04, 0),
    "arched": lambda gc: -12 * gc**2,
}


@pytest.mark.parametrize("window", [30_000, 700_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_bias_of_any_shape_leaves_no_change_behind(shape, window, hg38):
    probes, noise = biased(design(), hg38, SHAPES[shape], window)
    result = analyse(probes, hg38)
    left = (result.final - noise)[result.positions.autosomal]
    assert np.abs(np.convolve(left, np.ones(100) / 100, "valid")).max() < 0.06
