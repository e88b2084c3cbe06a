"""Runs of dropped probes that could hide a change.

Spots fail one by one, wherever they lie on the slide. Neighbours on the genome that fail together have a cause in
the DNA: a scanner cannot find the spots of a homozygous deletion, and flags those of an amplification.
"""

from collections.abc import Iterator

import numpy as np

from cghdesk.engine.coverage import Unseen, listed
from cghdesk.engine.platforms.two_colour.filtering import Spots
from cghdesk.engine.platforms.two_colour.probe_ratios import ProbeRatios, combine_some
from cghdesk.engine.robust import partial_sums, probe_sd
from cghdesk.engine.spacing import run_edges, spacing_of
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import Y
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask
from cghdesk.model.qc import QcStatus
from cghdesk.model.regions import Region
from cghdesk.quantiles import median

_LONG_RUN = 10  # probes: so many in a row are no data, whatever they read
_LEAST_RUN = 3  # fewer would make no call if they were usable
_LEAST_BLANK_RUN = 5  # with no ratio to go by. Poor probes are often neighbours, so it takes more.
_CHANCE_RUNS = 0.005  # on an array, of each kind, that spots failing one by one may give
_EXTREME_SDS = 2
_LEAST_EXTREME = 0.25  # log2: about half of a one-copy gain
_ESTABLISHED = 3  # ClinGen's score for sufficient evidence of dosage sensitivity


class _DesignProbes:
    """Every probe of the design, usable or not."""

    def __init__(self, design: Design, usable_spots: Integers) -> None:
        self._design = design
        self._edges = np.append(np.flatnonzero(np.diff(design.probe, prepend=-1)), len(design))
        self.positions = design.take(self._edges[:-1])
        self.lost = np.ones(len(self.positions), bool)
        self.lost[design.probe[usable_spots]] = False

    def runs(self, chosen: Mask, least: int) -> list[slice]:
        """The runs of at least so many chosen probes, within chromosomes."""
        edges = run_edges(self.positions, chosen)
        runs = np.flatnonzero(chosen[edges[:-1]] & (np.diff(edges) >= least))
        return [slice(int(edges[run]), int(edges[run + 1])) for run in runs]

    def mask(self, runs: list[slice]) -> Mask:
        mask = np.zeros(len(self.lost), bool)
        for run in runs:
            mask[run] = True
        return mask

    def region(self, run: slice) -> Region:
        return self._design.span(slice(int(self._edges[run.start]), int(self._edges[run.stop])))


def find_lost_runs(spots: Spots, usable: ProbeRatios, genome: Genome | None) -> Unseen:
    """`usable` holds the ratios of the usable probes, as they were measured."""
    probes = _DesignProbes(spots.design, usable.spot)
    if not probes.lost.any():
        return Unseen((), ())
    whole = [rows for _, rows in probes.positions.by_chromosome() if probes.lost[rows].all()]
    long = probes.mask(probes.runs(probes.lost, _LONG_RUN) + whole)
    # Y is left out, for its spots fail together in any DNA that has no Y.
    short = probes.lost & ~long
    short[probes.positions.on(Y)] = False

    deviation = _deviations(spots, usable, probes)
    limit = max(_EXTREME_SDS * probe_sd(usable.positions, usable.log2), _LEAST_EXTREME)
    low = _extreme_runs(probes, short, deviation < -limit)
    high = _extreme_runs(probes, short, deviation > limit)

    blank = short.copy()
    blank[spots.design.probe[np.isfinite(spots.log2)]] = False
    blank_runs = probes.runs(blank, max(_beyond_chance(blank), _LEAST_BLANK_RUN))

    suspects = probes.runs(long | short, max(_beyond_chance(short), _LEAST_RUN))
    genes = list(_dosage_genes(probes, suspects, spacing_of(usable.positions).usual, genome))

    unseen = long | probes.mask([*low, *high, *blank_runs, *(run for run, _ in genes)])
    flags = (
        *_extreme_flags([probes.region(run) for run in low], "low", "loss"),
        *_extreme_flags([probes.region(run) for run in high], "high", "gain"),
        *_gene_flags([symbol for _, symbol in genes]),
    )
    return Unseen(tuple(probes.region(run) for run in probes.runs(unseen, 1)), flags)


def _beyond_chance(failed: Mask) -> int:
    """The length of a run that is not expected anywhere on the array, if probes fail independently at this rate."""
    rate = (failed.sum() + 1) / (len(failed) + 2)
    return int(np.ceil(np.log(_CHANCE_RUNS / len(failed)) / np.log(rate)))


def _deviations(spots: Spots, usable: ProbeRatios, probes: _DesignProbes) -> Floats:
    """Each probe's ratio, dropped or not, less the median of its chromosome's usable ones. NaN where there is none."""
    number = spots.design.probe
    log2 = np.full(len(probes.lost), np.nan)
    log2[number[usable.spot]] = usable.log2
    # A ratio to a weak reference says nothing about the test.
    readable = probes.lost[number] & np.isfinite(spots.log2) & ~spots.weak_reference
    if readable.any():
        dropped = combine_some(spots, readable)
        log2[number[dropped.spot]] = dropped.log2
    beyond_range = probes.lost[number] & (spots.extreme != 0)
    log2[number[beyond_range]] = np.inf * spots.extreme[beyond_range]
    backbone = spacing_of(usable.positions).backbone
    for chrom, rows in usable.positions.by_chromosome():
        log2[probes.positions.on(chrom)] -= median(usable.log2[rows][backbone[rows]])
    return log2


def _extreme_runs(probes: _DesignProbes, lost: Mask, extreme: Mask) -> list[slice]:
    """Runs of extreme probes of which half or more were dropped. Where more are left, the caller sees the change."""
    least_lost = _beyond_chance(lost & extreme)
    lost_before = partial_sums(lost.astype(np.float64))
    return [
        run
        for run in probes.runs(extreme, _LEAST_RUN)
        if lost_before[run.stop] - lost_before[run.start] >= max(least_lost, (run.stop - run.start) / 2)
    ]


def _dosage_genes(
    probes: _DesignProbes, runs: list[slice], usual_spacing: float, genome: Genome | None
) -> Iterator[tuple[slice, str]]:
    """Each run with each dosage-sensitive gene that it hides. A few probes of a densely tiled gene hide none."""
    genes = genome.track("clingen_genes") if genome else None
    if genes is None:
        return
    established = (genes["hi_score"] == _ESTABLISHED) | (genes["ts_score"] == _ESTABLISHED)
    for run in runs:
        region = probes.region(run)
        if region.chrom == Y:
            continue
        for row in genes.overlapping(region):
            own = probes.lost[probes.positions.within(genes.region(row))]
            if established[row] and (region.size >= usual_spacing or 2 * own.sum() >= len(own)):
                yield run, genes["symbol"][row]


def _extreme_flags(regions: list[Region], side: str, change: str) -> Iterator[Flag]:
    if regions:
        places = listed([region.locus for region in regions])
        detail = f"Neighbouring spots that were dropped all read {side}, as they would in a {change}: {places}."
        yield Flag(FlagKind.EXTREME_SPOTS_DROPPED, detail, QcStatus.REVIEW)


def _gene_flags(symbols: list[str]) -> Iterator[Flag]:
    """The regions themselves keep the sample from being normal, so this only names the genes."""
    if symbols:
        genes = listed(list(dict.fromkeys(symbols)))
        yield Flag(FlagKind.GENE_NOT_SEEN, f"Runs of dropped probes lie over dosage-sensitive genes: {genes}.")
