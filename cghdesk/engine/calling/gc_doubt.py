"""What GC content may still do to a level: where it is unusual, and where it was not corrected."""

import numpy as np

from cghdesk.engine.calling.constants import GC_WAVE_SDS, ISOCHORE, WHOLE_COPY
from cghdesk.engine.calling.noise_model import measure_noise
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.response import cross_hybridization, ideal_log2
from cghdesk.engine.correction.gc import gc_by_window
from cghdesk.engine.profile import Profile
from cghdesk.engine.robust import autosomal_mask
from cghdesk.engine.spacing import spacing_of
from cghdesk.engine.step import StepOutput
from cghdesk.model.probes import Floats
from cghdesk.model.results import Response

# The human genome's, in windows of 1 Mb
_USUAL_GC = 0.41
_GC_SD = 0.043
_GC_RICH_CHROMOSOMES = {"chr16": 0.448, "chr17": 0.455, "chr19": 0.484, "chr20": 0.441, "chr22": 0.479}


def gc_scores(profile: Profile) -> Floats:
    """In SDs from the autosomes' mean. Where the genome gives no GC, that of the whole human chromosome stands in."""
    positions = profile.positions
    by_chromosome = [_GC_RICH_CHROMOSOMES.get(chrom, _USUAL_GC) for chrom in positions.chromosomes]
    scores = (np.repeat(by_chromosome, np.diff(positions.offsets)) - _USUAL_GC) / _GC_SD
    by_window = gc_by_window(profile.probes.design, profile.genome)
    if widest := max(by_window, default=0):
        gc = by_window[widest][profile.spot]
        known = np.isfinite(gc)
        usual = gc[known & autosomal_mask(positions) & spacing_of(positions).backbone]
        if len(usual):
            scores[known] = (gc[known] - usual.mean()) / _GC_SD
    return scores


def uncorrected_waves(
    profile: Profile, gc: StepOutput, segments: Segments, response: Response, tumour: bool
) -> dict[str, float]:
    """The height that GC waves may reach, on each chromosome that kept them."""
    if not gc.skipped:
        return {}
    removed = (profile.log2 - gc.values)[spacing_of(profile.positions).backbone]
    if removed.any():
        # The highest that was removed from the other chromosomes, with a probe's own noise on top.
        return dict.fromkeys(gc.skipped, float(np.abs(removed).max() + np.sqrt(segments.noise.white)))

    # Isochores have edges, and some pass for breakpoints. Only in a tumour are most breakpoints real.
    noise = segments.noise if tumour else measure_noise(segments.sums, profile.positions.offsets)
    measured = GC_WAVE_SDS * np.sqrt(noise.wave(ISOCHORE / segments.sums.spacing))
    # Crowded changes enter that measure, and must not put a whole copy in doubt.
    whole_copy = ideal_log2(2 + WHOLE_COPY, 2, cross_hybridization(response.value))
    return dict.fromkeys(gc.skipped, float(min(measured, whole_copy)))
