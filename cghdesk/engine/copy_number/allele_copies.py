"""The model of copies for a SNP array: its X and Y, and the normal level of every zone."""

import math
from dataclasses import replace
from itertools import pairwise

from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.allele_scale import AlleleScale
from cghdesk.engine.copy_number.allele_sexes import NO_Y, ONE_Y, CountedSexes, count_sexes
from cghdesk.engine.copy_number.complements import X_SD, Y_SD, SexEvidence
from cghdesk.engine.copy_number.fitting import CopyModel, sex_evidence
from cghdesk.engine.copy_number.sexes import Sexes
from cghdesk.engine.copy_number.zones import ZoneModel, lies_in_par, plain_zone
from cghdesk.engine.pseudoautosomal import fixed_edges
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.presets import SampleKind

_NO_Y_SD = 0.5  # log2: without Y, its markers show whatever else they bind
_LEAST_Y_DEPTH = 0.5  # log2, of no Y below one


def fit_allele_copies(
    segments: Segments,
    alleles: AlleleProfile | None,
    genome: Genome | None,
    scale: AlleleScale,
    stated: Sexes,
    kind: SampleKind,
) -> CopyModel:
    positions = segments.sums.positions
    compression = scale.response.value
    levels = sex_evidence(segments, genome, reference_has_y=None)
    solution = scale.purity_fit.solution if scale.purity_fit else None
    at_zero = solution.copies_at_zero if solution else 2
    sexes = count_sexes(
        segments, levels, alleles, genome, stated=stated, kind=kind, compression=compression, copies_at_zero=at_zero
    )
    step = min(solution.step, 1) if solution else 1
    zones = []
    for first, stop in pairwise(fixed_edges(positions, genome).tolist()):
        rows = slice(first, stop)
        zone = replace(plain_zone(positions, rows, k=0), compression=compression)
        model = ZoneModel(zone, rows, step=step)
        if is_autosome(zone.chrom):
            zones.append(model)
        elif not sexes.fit.counts:
            zones.append(replace(model, zone=replace(zone, normal_copies=None, assessed=False)))
        elif lies_in_par(zone, positions, genome):
            zones.append(_par_model(model, sexes, levels))
        else:
            zones.append(_x_model(model, sexes) if zone.chrom == X else _y_model(model, sexes, levels))
    return CopyModel(
        response=scale.response,
        sexes=sexes.fit,
        zones=tuple(zones),
        sexes_confirm_direction=False,
        inverted_log_odds=0,
        purity_fit=scale.purity_fit,
        has_one_channel=True,
    )


def _par_model(model: ZoneModel, sexes: CountedSexes, levels: SexEvidence) -> ZoneModel:
    """Each X and each Y brings its pseudo-autosomal regions. Without a build, none knows where they end."""
    counts = sexes.fit.counts.values()
    if not levels.par_is_exact:
        return replace(model, zone=replace(model.zone, assessed=False))
    if sexes.fit.is_normal or not all(count.uniform for count in counts):
        return replace(model, sd=X_SD)
    own = max(levels.par, key=lambda level: level.share, default=None)
    surrounding = own.log2 if own else model.zone.level_of(sum(count.copies for count in counts))
    return replace(model, sd=X_SD, surrounding=surrounding)


def _x_model(model: ZoneModel, sexes: CountedSexes) -> ZoneModel:
    """X's own level stands for its count."""
    count = sexes.fit.counts[X]
    zone = replace(model.zone, normal_copies=count.normal)
    return replace(model, zone=replace(zone, expected_log2=sexes.x_level - zone.level_of(count.copies)), sd=X_SD)


def _y_model(model: ZoneModel, sexes: CountedSexes, levels: SexEvidence) -> ZoneModel:
    count = sexes.fit.counts[Y]
    zone = replace(model.zone, normal_copies=count.normal, assessed=bool(levels.y))
    if count.normal:
        expected = sexes.y_level - zone.level_of(count.copies) if count.copies else ONE_Y.log2
        return replace(model, zone=replace(zone, expected_log2=expected), sd=Y_SD)
    # The level without Y is given as cross-hybridization, so that one copy reads as it usually does.
    absent = min(NO_Y.log2 if count.copies else sexes.y_level, ONE_Y.log2 - _LEAST_Y_DEPTH)
    k = 1 / (math.exp2((ONE_Y.log2 - absent) / zone.compression) - 1)
    return replace(model, zone=replace(zone, expected_log2=absent, cross_hybridization=k), sd=_NO_Y_SD, has_ratio=False)
