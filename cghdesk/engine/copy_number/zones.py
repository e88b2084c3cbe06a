"""The level at which each chromosome, and each part of X and Y, is normal, and how its ratios turn into copies."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cghdesk.engine.copy_number.complements import (
    LEAST_Y_CROSS_HYBRIDIZATION,
    NORMAL_COPIES,
    X_SD,
    Y_SD,
    SexEvidence,
    absent_y_sd,
)
from cghdesk.engine.copy_number.response import STRAY, Level
from cghdesk.engine.copy_number.sexes import Count, SexFit
from cghdesk.engine.pseudoautosomal import fixed_edges, pseudoautosomal_regions, sex_linked
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.probes import Floats, Positions

SHIFTED = 0.2  # log2: a chromosome that lies further from zero differs from the reference's
# Read by brightness, a probe without a target errs by no more copies than one with two: by twice the SD in log2.
_MOST_NOISE_WITHOUT_Y = 4.0
_MOST_Y_BACKGROUND = 1.0  # copies, unless the whole array has a high one


@dataclass(frozen=True)
class ZoneModel:
    """A zone, with what the callers need to know of it."""

    zone: Zone
    rows: slice
    sd: float = 0.0  # of its expected level, beyond the array's noise
    surrounding: float | None = None  # the level to which a change of the whole of X or Y has brought it
    has_ratio: bool = True  # Y has none unless both sample and reference have one
    most_noise: float = math.inf  # without a change, as a multiple of the array's variance
    step: float = 1.0  # what one copy in every abnormal cell adds to the mean of all cells


def model_zones(
    positions: Positions, values: Floats, genome: Genome | None, evidence: SexEvidence, fit: SexFit, k: float
) -> tuple[ZoneModel, ...]:
    """One for each run of rows between the fixed edges. `k` is the array's cross-hybridization."""
    exact_pars = bool(genome and genome.has("par"))
    on_y = values[sex_linked(positions, Y, genome)]
    models = []
    for first, stop in pairwise(fixed_edges(positions, genome).tolist()):
        rows = slice(first, stop)
        model = ZoneModel(plain_zone(positions, rows, k), rows)
        chrom = model.zone.chrom
        if not is_autosome(chrom):
            in_par = lies_in_par(model.zone, positions, genome)
            follows_y = chrom == Y and _follows_y(values[rows], on_y, evidence)
            if in_par and exact_pars and not follows_y:
                model = replace(model, surrounding=_par_level(model.zone, evidence, fit))
            else:
                model = _x_model(model, evidence, fit) if chrom == X else _y_model(model, evidence, fit)
                # Somewhere in such an end the normal level changes, and without a build none knows where.
                steps = abs(model.zone.expected_log2) > SHIFTED or model.zone.normal_copies == 0 or not fit.is_normal
                if in_par and steps:
                    model = replace(model, zone=replace(model.zone, assessed=False))
        models.append(model)
    return tuple(models)


def lies_in_par(zone: Zone, positions: Positions, genome: Genome | None) -> bool:
    return any(par.overlap(zone) > zone.size / 2 for par in pseudoautosomal_regions(positions, zone.chrom, genome))


def plain_zone(positions: Positions, rows: slice, k: float) -> Zone:
    span = positions.span(rows)
    end = span.end
    if rows.stop < positions.on(span.chrom).stop:
        # Zones must not share probes, though long clones overlap.
        end = max(min(end, int(positions.start[rows.stop])), int(positions.start[rows.stop - 1]) + 1)
    return Zone(span.chrom, span.start, end, cross_hybridization=k)


def _follows_y(own: Floats, on_y: Floats, evidence: SexEvidence) -> bool:
    """Some designs give Y's own probes a pseudo-autosomal position. Against the other sex, they go with Y."""
    if not len(on_y):
        return False
    level = float(np.median(own))
    y_level = float(np.median(on_y))
    if evidence.y_by_brightness and y_level <= SHIFTED:
        return False
    return abs(y_level) > SHIFTED and abs(level - y_level) < abs(level)


def _par_level(zone: Zone, evidence: SexEvidence, fit: SexFit) -> float | None:
    """Each X and each Y brings its pseudo-autosomal regions with it."""
    if not fit.counts:
        is_changed = fit.likeliest_total != 2 and evidence.x and evidence.is_uniform(X) and evidence.is_uniform(Y)
        return zone.level_of(fit.likeliest_total) if is_changed else None
    if fit.is_normal or not all(count.uniform for count in fit.counts.values()):
        return None
    x_copies = fit.counts[X].copies
    if x_copies != fit.counts[X].normal:
        # The response may be off, and then the count is no measure of how far X has moved.
        x_copies = _x_model(ZoneModel(zone, slice(0)), evidence, fit).zone.copies_at(_main(evidence.x))
    return zone.level_of(x_copies + fit.counts[Y].copies)


def _main(levels: Iterable[Level]) -> float:
    return max(levels, key=lambda level: level.share, default=Level(0, 0)).log2


def _at_count(levels: tuple[Level, ...], log2: float) -> float:
    """The largest part of X that lies about where its count should, or else the nearest."""
    near = [level for level in levels if abs(level.log2 - log2) < 2 * np.hypot(X_SD, STRAY * log2)]
    return _main(near) if near else min(levels, key=lambda level: abs(level.log2 - log2)).log2


def _x_model(model: ZoneModel, evidence: SexEvidence, fit: SexFit) -> ZoneModel:
    """Against the other sex, X's own level stands for its count, for X responds in its own measure."""
    zone = model.zone
    if not fit.counts:
        return replace(model, zone=replace(zone, expected_log2=_main(evidence.x), normal_copies=None), sd=X_SD)
    count = fit.counts[X]
    zone = replace(zone, normal_copies=count.normal)
    if fit.pairing.sample != fit.pairing.reference:
        k = zone.cross_hybridization
        own = _at_count(evidence.x, np.log2((count.copies + k) / (NORMAL_COPIES[fit.pairing.reference][0] + k)))
        zone = replace(zone, expected_log2=own - zone.level_of(count.copies))
    # With two copies in both channels, X is as bright as an autosome, and is normalized as well.
    return replace(model, zone=zone, sd=0 if fit.pairing.sample == fit.pairing.reference == "female" else X_SD)


def _y_model(model: ZoneModel, evidence: SexEvidence, fit: SexFit) -> ZoneModel:
    if not fit.counts and not evidence.is_uniform(Y):
        # Whatever the sexes are, a Y with two levels has a change.
        zone = replace(model.zone, expected_log2=_main(evidence.y), normal_copies=None)
        return replace(model, zone=zone, sd=float(absent_y_sd(zone.cross_hybridization)), has_ratio=False)
    if not fit.counts or not evidence.y:
        normal = NORMAL_COPIES[fit.pairing.sample][1] if fit.pairing.sample != "unsure" else None
        return replace(model, zone=replace(model.zone, normal_copies=normal, assessed=False))
    count = fit.counts[Y]
    zone = replace(model.zone, normal_copies=count.normal)
    if fit.pairing.reference == "male":
        zone = _y_against_a_male(zone, evidence, count)
    else:
        zone = _y_against_a_female(zone, evidence, count)
    if count.normal == 0:
        sd = float(absent_y_sd(zone.cross_hybridization))
        most_noise = _MOST_NOISE_WITHOUT_Y if evidence.y_by_brightness else math.inf
        return replace(model, zone=zone, sd=sd, has_ratio=False, most_noise=most_noise)
    if fit.pairing.reference == "female":
        return replace(model, zone=zone, sd=STRAY * zone.expected_log2, has_ratio=False)
    return replace(model, zone=zone, sd=Y_SD)


def _y_against_a_male(zone: Zone, evidence: SexEvidence, count: Count) -> Zone:
    """Where Y is missing or few, its level gives its own cross-hybridization: the ratio is (y + k) / (1 + k)."""
    lowest = min(level.log2 for level in evidence.y)
    ratio = 2 ** _main(level for level in evidence.y if level.log2 <= lowest / 3)
    k = zone.cross_hybridization
    if count.copies < 1 and ratio < 2**-SHIFTED:
        k = (ratio - count.copies) / (1 - ratio)
        if count.normal and not count.copies:  # a man's Y that lies only a little low is not gone
            k = min(k, max(2 * zone.cross_hybridization, _MOST_Y_BACKGROUND))
    k = max(k, LEAST_Y_CROSS_HYBRIDIZATION if count.copies else 1e-3)
    expected = float(np.log2(k / (1 + k))) if count.normal == 0 else 0.0
    return replace(zone, expected_log2=expected, cross_hybridization=k)


def _y_against_a_female(zone: Zone, evidence: SexEvidence, count: Count) -> Zone:
    """No Y reads zero. Where there is one, its level gives its own cross-hybridization: the ratio is (y + k) / k."""
    highest = max(level.log2 for level in evidence.y)
    with_y = [level for level in evidence.y if level.log2 > highest / 3]
    present = _main(with_y)
    if evidence.y_by_brightness and with_y:
        # Brightness has a scale of its own, so it tells which part has the counted copies.
        present = min((level.log2 for level in with_y), key=lambda log2: abs(log2 - np.log2(1 + count.copies)))
    k = 1.0 if evidence.y_by_brightness else max(zone.cross_hybridization, LEAST_Y_CROSS_HYBRIDIZATION)
    if count.copies > 0 and highest > SHIFTED:
        k = count.copies / (2**present - 1)
    return replace(zone, expected_log2=float(np.log2(1 + count.normal / k)), cross_hybridization=k)
