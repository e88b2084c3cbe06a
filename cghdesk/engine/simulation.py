"""Simulated two-channel arrays, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Design, Floats, Probes, Source
from cghdesk.model.regions import Region

_PROBE_LENGTH = 60
_LOG2_SIGNAL, _AFFINITY_SD = 9.8, 0.8
_BACKGROUND, _BACKGROUND_NOISE = 40.0, 4.0
_CROSS_HYBRIDIZATION = 0.05  # copies that a probe sees where there are none
_WAVE_LENGTHS = (3, 12, 50, 200)  # probes; equal waves at each give correlation over a long range


@dataclass(frozen=True)
class Planted(Region):
    copies: float
    cells: float = 1.0  # the share of cells that have it


@dataclass(frozen=True)
class Hybridization:
    sex: str = "female"
    reference_sex: str = "female"
    noise: float = 0.15  # DLRS
    tail_freedom: float = 8.0  # of the noise's t distribution: fewer gives heavier tails
    wave: float = 0.02  # SD of the noise that neighbours share
    gc_wave: float = 0.06  # SD
    dye_curve: float = 0.25  # how far the ratio bends with intensity
    compression: float = 1.0  # the share of the true ratio that shows
    test_spread: float = 1.0  # amplification widens the test channel by this factor
    artefacts: float = 0.0  # SD of what every array of the design shows


SINGLE_CELL = Hybridization(noise=0.75, wave=0.05, gc_wave=0.25, dye_curve=0, test_spread=2.0, artefacts=0.22)
"""Raw ratios have an SD of about 1.2, as in Cheng et al. 2011."""


def whole(genome: Genome, chrom: str, copies: float, cells: float = 1.0) -> Planted:
    return Planted(chrom, 0, genome.lengths[chrom], copies, cells)


def _mappable(genome: Genome, chrom: str) -> list[Region]:
    """Probes avoid centromeres and heterochromatin, and pseudo-autosomal ones are mapped to X."""
    bands, everything = genome.track("cytobands"), Region(chrom, 0, genome.lengths[chrom])
    if bands is None:
        return [everything]
    regions = [bands.region(row) for row in bands.overlapping(everything) if bands["stain"][row][:2] in ("gn", "gp")]
    pars = genome.pseudoautosomal(chrom)
    if chrom == Y and pars:
        regions = [Region(Y, max(r.start, pars[0].end), r.end) for r in regions if r.end > pars[0].end]
    return regions


def simulated_design(genome: Genome, probes: int, seed: int = 0) -> Design:
    random = np.random.default_rng(seed)
    regions = {chrom: _mappable(genome, chrom) for chrom in genome.lengths}
    spacing = sum(region.size for parts in regions.values() for region in parts) / probes
    starts = []
    for parts in regions.values():
        before = np.cumsum([0, *(region.size - _PROBE_LENGTH for region in parts)])
        along = (np.arange(int(before[-1] / spacing)) + random.random(int(before[-1] / spacing))) * spacing
        part = np.searchsorted(before, along, "right") - 1
        starts.append((np.array([region.start for region in parts])[part] + along - before[part]).astype(np.int64))
    start = np.concatenate(starts)
    row, column = np.divmod(random.permutation(len(start)).astype(np.int32), int(np.sqrt(len(start) * 1.5)))
    names = np.char.add(b"SIM_", np.arange(1, len(start) + 1).astype("S8"))
    gc = np.clip(random.normal(0.42, 0.06, len(start)), 0.2, 0.7).astype(np.float32)
    offsets = np.cumsum([0, *map(len, starts)])
    return Design(tuple(regions), offsets, start, start + _PROBE_LENGTH, names, row, column, probe_gc=gc)


def _copies(design: Design, genome: Genome, sex: str, planted: Sequence[Planted]) -> Floats:
    normal = np.full(len(design), 2.0)
    normal[design.on(X)], normal[design.on(Y)] = (1, 1) if sex == "male" else (2, 0)
    pars = [design.within(region) for region in genome.pseudoautosomal(X)]
    copies = normal.copy()
    for change in planted:
        rows = design.within(change)
        copies[rows] = normal[rows] + change.cells * (change.copies - normal[rows])
    # Each X carries the pseudo-autosomal regions, and so does each Y.
    for rows in pars:
        copies[rows] += np.median(copies[design.on(Y)]) if Y in design.chromosomes else sex == "male"
    return copies


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() or 1)


def _waves(random: np.random.Generator, count: int, lengths: Sequence[float]) -> Floats:
    total = np.zeros(count)
    for length in lengths:
        stride = max(int(length / 3), 1)
        coarse = gaussian_filter1d(random.normal(size=count // stride + 2), length / stride)
        total += _standard(np.interp(np.arange(count) / stride, np.arange(len(coarse)), coarse))
    return _standard(total)


def simulate(
    design: Design, genome: Genome, planted: Sequence[Planted] = (), how: Hybridization | None = None, seed: int = 0
) -> Probes:
    how, count = how or Hybridization(), len(design)
    # What belongs to the design is the same on each of its arrays.
    fixed, random = np.random.default_rng(count), np.random.default_rng([seed, count])
    affinity = fixed.normal(0, _AFFINITY_SD, count)
    artefacts = _waves(fixed, count, [count / 6000, count / 1500]) if how.artefacts else 0
    gc = np.nan_to_num(genome.gc_around(design, 400_000).astype(np.float64) - 0.41)
    noise = random.standard_t(how.tail_freedom, count)
    noise *= how.noise / (np.subtract(*np.percentile(np.diff(noise), [75, 25])) / 1.349 / np.sqrt(2))
    bias = (
        how.wave * _waves(random, count, _WAVE_LENGTHS)
        + how.gc_wave * random.uniform(0.7, 1.3) * _standard(gc - 2 * gc**2)
        + how.artefacts * artefacts
    )
    test_dose, reference_dose = (
        np.where(copies > 0, how.compression, 1) * np.log2(np.maximum(copies, _CROSS_HYBRIDIZATION) / 2)
        for copies in (_copies(design, genome, how.sex, planted), _copies(design, genome, how.reference_sex, ()))
    )
    bias += how.dye_curve * (np.tanh(affinity + (test_dose + reference_dose) / 2) - 1.2)
    channels = []
    for log2 in (how.test_spread * affinity + bias + noise + test_dose, affinity + reference_dose):
        signal = 2 ** (_LOG2_SIGNAL + log2) + random.normal(0, _BACKGROUND_NOISE, count)
        channels.append(Channel(signal.astype(np.float32), _BACKGROUND, _BACKGROUND_NOISE))
    flag = Flag(FlagKind.SIMULATED, "These data are simulated. They come from no person.")
    source = Source("simulated", format="Simulated", design=f"SIM{count / 1000:.0f}K", build=genome.name, flags=(flag,))
    return Probes(design, source, (channels[0], channels[1]), flagged=random.random(count) < 0.001)
