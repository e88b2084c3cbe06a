"""Turns a run of probes into a call with all its figures. The analyst's own calls are measured here too."""

from dataclasses import dataclass

import numpy as np

from cghdesk.engine.calling.base import Caller
from cghdesk.engine.robust import autosomal_mask, winsorized_mean
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Call, CallType, Zone
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.results import Noise

_HIGH_Z, _MEDIUM_Z = 8.0, 5.0
_MOSAIC_PROBES, _MOSAIC_SIZE = 10, 1_000_000  # a shorter change is low for many reasons beside mosaicism


def p_snr(inside: Floats, background: Floats) -> float | None:
    """The posterior signal-to-noise ratio of Hu et al. 2007."""
    if len(background) < 2:
        return None
    noise = max(inside.std(ddof=1) if len(inside) > 1 else 0, background.std(ddof=1))
    return float(abs(inside.mean() - background.mean()) / noise) if noise > 1e-6 else None


@dataclass(frozen=True, eq=False)
class Ruler:
    positions: Positions
    values: Floats
    zones: tuple[Zone, ...]
    called: Mask
    noise: Noise
    rules: Caller
    genome: Genome | None

    def _zone(self, rows: slice) -> tuple[Zone, slice]:
        """The zone that holds most of the rows, and those rows."""
        chrom = self.positions.chrom_of(rows.start)
        parts = ((zone, self.positions.within(zone)) for zone in self.zones if zone.chrom == chrom)
        shared = ((zone, slice(max(part.start, rows.start), min(part.stop, rows.stop))) for zone, part in parts)
        return max(shared, key=lambda pair: pair[1].stop - pair[1].start)

    def _background(self, zone: Zone, rows: slice) -> Floats:
        """The uncalled rest of the chromosome, or the uncalled autosomes where next to none is left."""
        around = self.positions.within(zone)
        free = ~self.called[around]
        free[rows.start - around.start : rows.stop - around.start] = False
        if free.sum() >= 5:
            return self.values[around][free] - zone.expected_log2
        free = autosomal_mask(self.positions) & ~self.called
        free[rows] = False
        return self.values[free]

    def _state(self, zone: Zone, deviation: float, gain: bool) -> tuple[CallType, int | None]:
        normal = zone.normal_copies
        copies = round((normal or 0) * 2 ** min(deviation, 12))
        if gain:
            kind = CallType.AMPLIFICATION if deviation >= self.rules.amplification else CallType.GAIN
            return kind, None if normal is None else max(copies, normal + 1)
        if deviation <= self.rules.homozygous_loss and normal == 2:
            return CallType.HOMOZYGOUS_LOSS, 0
        return CallType.LOSS, None if normal is None else max(normal - 1, 0)

    def _mosaic_fraction(self, normal: int | None, copies: int | None, deviation: float, sd: float) -> float | None:
        if not normal or copies is None or abs(copies - normal) != 1:
            return None
        fraction = normal * (2**deviation - 1) / (copies - normal)
        error = normal * 2**deviation * np.log(2) * sd
        # With no copy left, cross-hybridization keeps the ratio from falling far, so it says less.
        limit = self.rules.mosaic_below / 100 * (1 if copies else 0.7)
        return float(fraction) if fraction > 0 and fraction + 2 * error < limit else None

    def measure(self, rows: slice, gain: bool | None = None) -> Call:
        positions, span = self.positions, self.positions.span(rows)
        zone, main = self._zone(rows)
        values = self.values[main].astype(np.float64)
        log2, sd = winsorized_mean(values), self.noise.at(len(values))
        deviation = log2 - zone.expected_log2
        kind, copies = self._state(zone, deviation, deviation > 0 if gain is None else gain)
        chromosome = positions.on(span.chrom)
        probes, length = rows.stop - rows.start, self.genome.lengths.get(span.chrom, 0) if self.genome else 0
        whole = rows == chromosome or (
            main == positions.within(zone) and probes >= 0.9 * (chromosome.stop - chromosome.start)
        )
        # A targeted array may hold one small region of a chromosome.
        whole = whole and probes >= _MOSAIC_PROBES and span.size >= 0.3 * length
        broad = whole or (probes >= _MOSAIC_PROBES and span.size >= _MOSAIC_SIZE)
        z = abs(deviation) / sd
        return Call(
            span.chrom, span.start, span.end, type=kind, probes=probes, log2=log2, expected_log2=zone.expected_log2,
            p_snr=p_snr(values - zone.expected_log2, self._background(zone, main).astype(np.float64)),
            z=z,
            confidence="high" if z >= _HIGH_Z and probes > 2 else "medium" if z >= _MEDIUM_Z else "low",
            copy_number=copies,
            normal_copies=zone.normal_copies,
            mosaic_fraction=self._mosaic_fraction(zone.normal_copies, copies, deviation, sd) if broad else None,
            outer_start=min(int(positions.end[rows.start - 1]), span.start) if rows.start > chromosome.start else 0,
            outer_end=max(int(positions.start[rows.stop]) if rows.stop < chromosome.stop else length, span.end),
            whole_chromosome=whole,
        )  # fmt: skip
