"""Adds a tumour's purity and ploidy to its model of copies."""

from collections.abc import Mapping
from dataclasses import replace

from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.fitting import CopyModel
from cghdesk.engine.copy_number.purity import fit_purity
from cghdesk.engine.copy_number.tumour_levels import TumourLevel, tumour_levels
from cghdesk.engine.kinds import Tumour
from cghdesk.genome.arms import expected_autosomes
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, is_autosome
from cghdesk.model.results import ResponseSource

_LEAST_AUTOSOMES = 0.75  # of those that the species has: a part of a genome has no ploidy
_LEAST_CHANGES_FOR_CALLING = 3  # fewer may be waves, and must not lower the bar for more waves


def with_purity(
    copies: CopyModel, segments: Segments, gc_waves: Mapping[str, float], genome: Genome | None, stated: Tumour
) -> CopyModel:
    autosomes = [model for model in copies.zones if is_autosome(model.zone.chrom)]
    is_whole_genome = len(autosomes) >= _LEAST_AUTOSOMES * expected_autosomes(segments.sums.positions, genome)
    levels = tumour_levels(segments, autosomes, gc_waves) if is_whole_genome else []
    fit = fit_purity(levels, _male_x(copies, segments, gc_waves), copies.response, stated)
    if fit is None:
        return copies
    is_trusted = fit.changes >= _LEAST_CHANGES_FOR_CALLING or fit.is_chosen or stated.purity
    step = min(fit.solution.step, 1) if is_trusted else 1
    return replace(copies, zones=tuple(replace(model, step=step) for model in copies.zones), purity_fit=fit)


def _male_x(copies: CopyModel, segments: Segments, gc_waves: Mapping[str, float]) -> TumourLevel | None:
    """Its main level. Against a female it has set the response, unless that was stated, and then says no more."""
    pairing = copies.sexes.pairing
    is_telling = pairing.reference == "male" or copies.response.source is ResponseSource.STATED
    if pairing.sample != "male" or not pairing.assessed or not is_telling:
        return None
    on_x = [model for model in copies.zones if model.zone.chrom == X and model.zone.normal_copies == 1]
    main = max(tumour_levels(segments, on_x, gc_waves), key=lambda level: level.size, default=None)
    return replace(main, reference_copies=1 if pairing.reference == "male" else 2) if main else None
