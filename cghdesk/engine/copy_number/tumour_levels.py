"""The distinct levels of a tumour's chromosomes, which its purity is fitted to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cghdesk.engine.calling.breakpoints import is_step
from cghdesk.engine.calling.constants import FALSE_SURE_BREAKPOINTS, GC_WAVE_SDS
from cghdesk.engine.calling.segments import Segment, Segments
from cghdesk.engine.calling.sums import Stretch
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.engine.robust import weighted_median
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.regions import Region

BROAD = 3_000_000  # bp: a shorter change is as likely the germ line's as the tumour's
_LEAST_PROBES = 5
_CLEAR_Z = 4.0
_LEAST_LOG2 = 0.05  # whole chromosomes of a normal array stray nearly this far
_WHOLE_SHARE = 0.9
_NEAR_BASELINE = 0.15  # log2
_LEAST_NEAR_LEVELS = 6
_MEDIAN_PER_SD = 0.674
_MOST_SCATTER = 0.07  # log2: beyond it, the levels near zero are changes themselves
_CLEAR_SCATTERS = 2.5
# A short loss with so many copies left is too deep for one copy in every cell, and too shallow for both.
_ONLY_SOMATIC = (0.25, 0.85)


@dataclass(frozen=True, kw_only=True)
class TumourLevel:
    """The segments of one chromosome that lie at one level."""

    zone: Zone
    parts: tuple[Region, ...]
    log2: float
    sd: float
    is_change: bool  # it clearly departs from the baseline
    is_whole: bool
    reference_copies: int = 2

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    @property
    def mixture(self) -> float:
        return self.zone.copies_at(self.log2)

    @property
    def is_broad(self) -> bool:
        return max(part.size for part in self.parts) >= BROAD


def tumour_levels(segments: Segments, models: Sequence[ZoneModel], gc_waves: Mapping[str, float]) -> list[TumourLevel]:
    """The broad ones, and those short losses that no germline variant could give."""
    pooled = [(model, *each) for model in models for each in _pooled(segments, model)]
    scatter = _scatter_about_baseline([stretch for model, stretch, _ in pooled if is_autosome(model.zone.chrom)])
    levels = []
    for model, stretch, parts in pooled:
        level = _level(segments, model, stretch, parts, gc_waves.get(model.zone.chrom, 0) / GC_WAVE_SDS, scatter)
        if level.is_broad or _is_somatic_loss(level):
            levels.append(level)
    return levels


def _scatter_about_baseline(stretches: Sequence[Stretch]) -> float:
    """The robust SD of the levels near zero.

    On some arrays whole chromosomes stray, which no step between neighbouring probes shows. A fine comb would fit them.
    """
    near = sorted((abs(stretch.level), stretch.reach) for stretch in stretches if abs(stretch.level) < _NEAR_BASELINE)
    if len(near) < _LEAST_NEAR_LEVELS:
        return 0
    departures, reaches = np.array(near).T
    departure = weighted_median(departures, reaches)
    return min(float(departure) / _MEDIAN_PER_SD, _MOST_SCATTER)


def _pooled(segments: Segments, model: ZoneModel) -> Iterator[tuple[Stretch, list[Region]]]:
    """Segments with no sure step between them are one event, wherever on the chromosome they lie."""
    positions = segments.sums.positions
    own: list[Segment] = [segment for segment in segments.within(model.rows) if segment[1].probes >= _LEAST_PROBES]
    stretches: list[Stretch] = []
    parts: list[list[Region]] = []
    for rows, stretch in sorted(own, key=lambda segment: -segment[1].reach):
        region = positions.span(rows)
        nearest = min(range(len(stretches)), key=lambda each: abs(stretches[each].level - stretch.level), default=None)
        if nearest is None or is_step(stretches[nearest], stretch, segments.cautious_noise, FALSE_SURE_BREAKPOINTS):
            stretches.append(stretch)
            parts.append([region])
        else:
            stretches[nearest] = stretches[nearest].plus(stretch)
            parts[nearest].append(region)
    return zip(stretches, parts, strict=True)


def _level(
    segments: Segments, model: ZoneModel, pooled: Stretch, parts: list[Region], gc_sd: float, scatter: float
) -> TumourLevel:
    """`gc_sd` is that of the GC waves, where they were not corrected. Over a whole chromosome they mostly cancel."""
    whole = segments.sums.between(model.rows.start, model.rows.stop)
    is_whole = pooled.reach >= _WHOLE_SHARE * whole.reach
    sd = float(np.hypot(segments.noise.sd(pooled), gc_sd / 2 if is_whole else gc_sd))
    departure = abs(pooled.level - model.zone.expected_log2)
    return TumourLevel(
        zone=model.zone,
        parts=tuple(parts),
        log2=pooled.level,
        sd=max(sd, scatter),
        is_change=departure >= max(_CLEAR_Z * sd, _CLEAR_SCATTERS * scatter, _LEAST_LOG2),
        is_whole=is_whole,
    )


def _is_somatic_loss(level: TumourLevel) -> bool:
    least, most = _ONLY_SOMATIC
    return level.is_change and level.mixture > least and level.zone.copies_at(level.log2 + 2 * level.sd) < most
