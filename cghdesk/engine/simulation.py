"""Simulated two-channel arrays, for the demo, the tests and the benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from cghdesk.engine.robust import dlrs
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Design, Floats, Integers, Probes, Source
from cghdesk.model.regions import Region

SIMULATED = Flag(FlagKind.SIMULATED, "These data are simulated. They come from no person.")

_PROBE_LENGTH = 60
_LOG2_SIGNAL = 9.8  # of a usual probe at two copies
_AFFINITY_SD = 0.8  # log2: how much probes differ in brightness
_BACKGROUND = 40.0
_BACKGROUND_NOISE = 4.0
_FLAGGED_SHARE = 0.001
_SLIDE_ASPECT = 1.5  # columns over rows
_GC_WINDOW = 400_000
_USUAL_GC = 0.41
_MAPPABLE_STAINS = ("gneg", "gpos")
_CROSS_HYBRIDIZATION = 0.05  # copies that a probe sees where there are none
_WAVE_LENGTHS = (3, 12, 50, 200)  # probes; equal waves at each give correlation over a long range


@dataclass(frozen=True)
class Planted(Region):
    copies: float
    cells: float = 1.0  # the share of cells that have it


@dataclass(frozen=True)
class Target(Region):
    """A place that a design covers more densely."""

    probes: int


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


def whole_chromosome(genome: Genome, chrom: str, copies: float, cells: float = 1.0) -> Planted:
    """A change of a whole chromosome."""
    return Planted(chrom, 0, genome.lengths[chrom], copies, cells)


def _mappable_regions(genome: Genome, chrom: str) -> list[Region]:
    """Probes avoid centromeres and heterochromatin, and pseudo-autosomal ones are mapped to X."""
    chromosome = Region(chrom, 0, genome.lengths[chrom])
    bands = genome.track("cytobands")
    if bands is None:
        return [chromosome]
    rows = [row for row in bands.overlapping(chromosome) if bands["stain"][row].startswith(_MAPPABLE_STAINS)]
    regions = [bands.region(row) for row in rows]
    pseudoautosomal = genome.pseudoautosomal(chrom)
    if chrom == Y and pseudoautosomal:
        start = pseudoautosomal[0].end
        regions = [Region(Y, max(region.start, start), region.end) for region in regions if region.end > start]
    return regions


def _probe_starts(regions: list[Region], spacing: float, random: np.random.Generator) -> Integers:
    """Lays the regions end to end, and puts one probe at a random place in each stretch of `spacing`."""
    offsets = np.cumsum([0, *(region.size - _PROBE_LENGTH for region in regions)])
    count = int(offsets[-1] / spacing)
    distance = (np.arange(count) + random.random(count)) * spacing
    index = np.searchsorted(offsets, distance, "right") - 1
    region_starts = np.array([region.start for region in regions])
    return (region_starts[index] + distance - offsets[index]).astype(np.int64)


def simulated_design(genome: Genome, probes: int, seed: int = 0, targets: Sequence[Target] = ()) -> Design:
    """About so many probes spread evenly over the genome, and more on the targets. All lie at random on the slide."""
    random = np.random.default_rng(seed)
    mappable = {chrom: _mappable_regions(genome, chrom) for chrom in genome.lengths}
    spacing = sum(region.size for regions in mappable.values() for region in regions) / probes
    starts = [_probe_starts(regions, spacing, random) for regions in mappable.values()]
    for number, chrom in enumerate(mappable):
        extra = [
            _probe_starts([each], (each.size - _PROBE_LENGTH - 1) / each.probes, random)
            for each in targets
            if each.chrom == chrom
        ]
        starts[number] = np.unique(np.concatenate([starts[number], *extra])) if extra else starts[number]
    start = np.concatenate(starts)
    count = len(start)
    row, column = np.divmod(random.permutation(count).astype(np.int32), int(np.sqrt(count * _SLIDE_ASPECT)))
    return Design(
        chromosomes=tuple(mappable),
        offsets=np.cumsum([0, *map(len, starts)]),
        start=start,
        end=start + _PROBE_LENGTH,
        name=np.char.add(b"SIM_", np.arange(1, count + 1).astype("S8")),
        row=row,
        column=column,
        probe_gc=np.clip(random.normal(0.42, 0.06, count), 0.2, 0.7).astype(np.float32),
    )


def _copies(design: Design, genome: Genome, sex: str, planted: Sequence[Planted]) -> Floats:
    """The copies that each probe sees, averaged over the cells."""
    normal_y = 1 if sex == "male" else 0
    normal = np.full(len(design), 2.0)
    normal[design.on(X)] = 2 - normal_y
    normal[design.on(Y)] = normal_y
    copies = normal.copy()
    for change in planted:
        rows = design.within(change)
        copies[rows] = normal[rows] + change.cells * (change.copies - normal[rows])
    # Each X carries the pseudo-autosomal regions, and so does each Y.
    y_copies = np.median(copies[design.on(Y)]) if Y in design.chromosomes else normal_y
    for region in genome.pseudoautosomal(X):
        copies[design.within(region)] += y_copies
    return copies


def _log2_dose(copies: Floats, compression: float) -> Floats:
    """What the copies add to a probe's log2 signal."""
    return np.where(copies > 0, compression, 1) * np.log2(np.maximum(copies, _CROSS_HYBRIDIZATION) / 2)


def _standardize(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() or 1)


def waves(random: np.random.Generator, count: int, lengths: Sequence[float]) -> Floats:
    """Smooth noise with an SD of 1, in equal parts at each length, in probes."""
    total = np.zeros(count)
    for length in lengths:
        stride = max(int(length / 3), 1)
        coarse = gaussian_filter1d(random.normal(size=count // stride + 2), length / stride)
        total += _standardize(np.interp(np.arange(count) / stride, np.arange(len(coarse)), coarse))
    return _standardize(total)


def _channel(log2: Floats, random: np.random.Generator) -> Channel:
    signal = 2 ** (_LOG2_SIGNAL + log2) + random.normal(0, _BACKGROUND_NOISE, len(log2))
    return Channel(signal.astype(np.float32), _BACKGROUND, _BACKGROUND_NOISE)


def simulate(
    design: Design, genome: Genome, planted: Sequence[Planted] = (), how: Hybridization | None = None, seed: int = 0
) -> Probes:
    """A channel's log2 signal is the probe's affinity plus its dose. The test channel also has the bias and noise."""
    how = how or Hybridization()
    count = len(design)

    # What belongs to the design is the same on each of its arrays.
    design_random = np.random.default_rng(count)
    affinity = design_random.normal(0, _AFFINITY_SD, count)
    artefacts = waves(design_random, count, [count / 6000, count / 1500]) if how.artefacts else 0
    gc = np.nan_to_num(genome.gc_around(design, _GC_WINDOW).astype(np.float64) - _USUAL_GC)

    test_dose = _log2_dose(_copies(design, genome, how.sex, planted), how.compression)
    reference_dose = _log2_dose(_copies(design, genome, how.reference_sex, ()), how.compression)

    random = np.random.default_rng([seed, count])
    noise = random.standard_t(how.tail_freedom, count)
    noise *= how.noise / dlrs(noise)
    shared = how.wave * waves(random, count, _WAVE_LENGTHS)
    gc_wave = how.gc_wave * random.uniform(0.7, 1.3) * _standardize(gc - 2 * gc**2)
    dye_bias = how.dye_curve * (np.tanh(affinity + (test_dose + reference_dose) / 2) - 1.2)
    bias = shared + gc_wave + how.artefacts * artefacts + dye_bias

    test = _channel(how.test_spread * affinity + bias + noise + test_dose, random)
    reference = _channel(affinity + reference_dose, random)
    source = Source(
        "simulated", format="Simulated", design=f"SIM{count / 1000:.0f}K", build=genome.name, flags=(SIMULATED,)
    )
    return Probes(design, source, (test, reference), flagged=random.random(count) < _FLAGGED_SHARE)
