"""The smallest changes that a sample surely shows, from the same noise and the same tests that call them."""

import numpy as np

from cghdesk.engine.calling.base import Segmented
from cghdesk.engine.calling.constants import CAUTIOUS_UNEVEN_RESPONSE, FAINT_MARGIN, MOST_GC_SCORE, SURE_Z
from cghdesk.engine.calling.levels import needed_z
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.calling.sums import Stretch
from cghdesk.engine.calling.tails import tailed_variance
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import is_autosome, short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Sensitivity

_HEIGHT_LEFT = 0.9  # a low mosaic lifts the baseline and the dye curve a little, and so loses some of its height
_LIKELY_Z = 2.33  # past the threshold: it is then found 99 times in 100
_UNKNOWN_STEP = 0.5  # a tumour of unknown purity is taken to be half pure
_AMPLICON_STEPS = 4  # copies more than the baseline
_LEAST_CHROMOSOMES = 3  # fewer are their own baseline, so a change of a whole one cannot show


def detection_limits(sample: Segmented, risk: float, segment_size: float, lowest_level: float) -> Sensitivity:
    """At the lowest response that the array is likely to have."""
    noise = sample.segments.noise
    sums = sample.segments.sums
    autosome = sample.copies.autosome_at(sample.copies.response.least)
    longest = int(np.diff(sample.positions.offsets).max())

    chromosomes = [
        sums.between(model.rows.start, model.rows.stop) for model in sample.assessed() if is_autosome(model.zone.chrom)
    ]
    usual_fraction = None
    any_fraction = None
    if len(chromosomes) >= _LEAST_CHROMOSOMES:
        sds = [noise.sd(chromosome) for chromosome in chromosomes]
        z = needed_z(noise, 1, risk, free_edges=0)
        usual_fraction = _cell_fraction(float(np.median(sds)), z, lowest_level, autosome)
        any_fraction = _cell_fraction(max(sds), z, lowest_level, autosome)

    probes = max(segment_size / sums.spacing, 1)
    segment_fraction = None
    if 2 <= probes <= longest:
        segment_fraction = _cell_fraction(
            noise.sd(_even(probes)), needed_z(noise, probes, risk), lowest_level, autosome
        )
    fit = sample.copies.purity_fit
    step = min(fit.solution.step, 1) if fit else _UNKNOWN_STEP
    return Sensitivity(
        loss_probes=_fewest_probes(autosome.level_of(1), sample.segments, risk, longest),
        gain_probes=_fewest_probes(autosome.level_of(3), sample.segments, risk, longest),
        probe_spacing=round(sums.spacing),
        mosaic_fraction=usual_fraction,
        any_mosaic_fraction=any_fraction,
        segment_size=round(segment_size),
        segment_fraction=segment_fraction,
        tumour_loss_probes=_fewest_probes(autosome.level_of(2 - step), sample.segments, risk, longest),
        tumour_amplicon_probes=_fewest_probes(
            autosome.level_of(2 + _AMPLICON_STEPS * step), sample.segments, risk, longest
        ),
    )


def blind_spot_flags(sample: Segmented, risk: float) -> tuple[Flag, ...]:
    """An array that could hide a trisomy in every cell cannot be called normal."""
    noise = sample.segments.noise
    autosomes = [model for model in sample.assessed() if is_autosome(model.zone.chrom)]
    needed = needed_z(noise, 1, risk, free_edges=0) + _LIKELY_Z
    blind = [
        short(model.zone.chrom)
        for model in autosomes
        if model.zone.level_of(3) < needed * noise.sd(sample.segments.sums.between(model.rows.start, model.rows.stop))
    ]
    if not blind or len(autosomes) < _LEAST_CHROMOSOMES:
        return ()
    detail = f"At this noise, even a trisomy of chromosome {', '.join(blind)} in every cell might not show."
    return (Flag(FlagKind.TRISOMY_MAY_HIDE, detail, QcStatus.REVIEW),)


def _even(probes: float) -> Stretch:
    """So many probes of the backbone, where GC is at its most unusual: a limit must hold in 16p13 and 22q11 too."""
    return Stretch(
        probes=probes,
        weight=probes,
        weighted_log2=0,
        weighted_gc=MOST_GC_SCORE * probes,
        weighted_noise=probes,
        white=probes,
        reach=probes,
    )


def _cell_fraction(sd: float, z: float, lowest_level: float, autosome: Zone) -> float | None:
    """For a gain of one copy, which is lower than a loss. None if not even every cell would do."""
    # Under the lowest level of a call, a change must pass by the margin to be listed.
    listed = min((z + FAINT_MARGIN) * sd, max(z * sd, lowest_level))
    fraction = autosome.change_at((listed + SURE_Z * sd) / _HEIGHT_LEFT)
    return fraction if fraction <= 1 else None


def _fewest_probes(level: float, segments: Segments, risk: float, longest: int) -> int | None:
    """At which a change of this level would pass, even if it read SURE_Z SDs too low."""
    noise = segments.noise
    probes = 3
    while probes <= longest:
        stretch = _even(probes)
        sd = np.hypot(noise.sd(stretch), CAUTIOUS_UNEVEN_RESPONSE * level)
        lowest = abs(level) - SURE_Z * sd
        if lowest > 0:
            tailed = tailed_variance(np.full(probes, np.sign(level) * lowest), segments.tails)
            variance = max(noise.white_variance(stretch), tailed) + noise.shared_variance(stretch)
            if lowest / np.sqrt(variance) >= needed_z(noise, probes, risk):
                return probes
        probes += max(1, probes // 10)
    return None
