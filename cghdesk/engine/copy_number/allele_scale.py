"""Where two copies lie on a SNP array, and how far it compresses its ratios. The alleles tell both."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.allele_purity import fit_allele_purity
from cghdesk.engine.copy_number.allele_search import JointSegment
from cghdesk.engine.copy_number.allele_states import DEEPEST, GAIN, LEVEL_STRAY, LOSS, MOST_CELLS
from cghdesk.engine.copy_number.tumour_levels import BROAD
from cghdesk.engine.kinds import Tumour
from cghdesk.engine.robust import median_running_mean
from cghdesk.model.alleles import MakeUp
from cghdesk.model.purity import FittedLevel, PurityFit
from cghdesk.model.results import Response, ResponseSource

USUAL_COMPRESSION = 0.6  # on Illumina's and Affymetrix's arrays, a loss reads about -0.6 and a gain +0.35
_COMPRESSION_SD = 0.12
_STATED_SD = 0.03
_COMPRESSIONS = (0.3, 1.2)  # a change that gives another is not of one copy
_LEAST_MARKERS = 20
_CLEAR_Z = 8.0
_LEAST_LEVEL = 0.12  # log2
_LEAST_BALANCED = 0.1  # of the autosomes' probes
_SAME_ZERO = 0.03  # log2


@dataclass(frozen=True, kw_only=True)
class AlleleScale:
    response: Response  # its value is the compression
    zero: float | None = None  # the level of the normal copies, or a tumour's baseline; None where alleles do not tell
    purity_fit: PurityFit | None = None


def fit_scale(
    segments: Segments, alleles: AlleleProfile | None, tumour: Tumour | None, keeps_zero: bool
) -> AlleleScale:
    """`keeps_zero` where the analyst has chosen the baseline."""
    stated = tumour.response / 100 if tumour else 0
    usual, sd = (stated, _STATED_SD) if stated else (USUAL_COMPRESSION, _COMPRESSION_SD)
    assumed = _response(usual, sd, ResponseSource.STATED if stated else ResponseSource.ASSUMED)
    if alleles is None or not alleles.shows_balance:
        return AlleleScale(response=assumed)
    if tumour:
        fitted = fit_allele_purity(_joint_segments(segments, alleles), usual, sd, tumour, keeps_zero)
        if fitted is None:
            return AlleleScale(response=assumed)
        fit, peak = fitted
        response = assumed if stated else _response(peak.compression, sd / 2, ResponseSource.ALLELES)
        return AlleleScale(response=response, zero=peak.zero, purity_fit=fit)
    if alleles.make_up is MakeUp.TRIPLOID:
        return AlleleScale(response=assumed, zero=-usual * float(np.log2(3 / 2)))
    zero = None if keeps_zero else _level_in_balance(segments, alleles)
    return AlleleScale(response=_response_of_changes(segments, alleles, zero or 0) or assumed, zero=zero)


def _response(compression: float, sd: float, source: ResponseSource) -> Response:
    return Response(round(compression, 2), round(max(compression - 1.5 * sd, _COMPRESSIONS[0]), 2), source)


def _level_in_balance(segments: Segments, alleles: AlleleProfile) -> float | None:
    """Two copies lie where the alleles are in balance, however much of the genome is gained or lost."""
    autosomal = segments.sums.positions.autosomal
    balanced = np.zeros(len(autosomal), bool)
    for rows in alleles.stretches:
        balanced[rows] = autosomal[rows.start] and alleles.shares.balance(rows).is_balanced
    if balanced.sum() <= _LEAST_BALANCED * autosomal.sum():
        return None
    level = median_running_mean(segments.sums.raw[balanced])
    return level if abs(level) > _SAME_ZERO else 0.0


def _response_of_changes(segments: Segments, alleles: AlleleProfile, zero: float) -> Response | None:
    """The alleles give a change's copies, and its level how much of them shows. Each autosome gives its plainest."""
    estimates = []
    positions = segments.sums.positions
    for _, chromosome in positions.by_chromosome():
        for rows, stretch in sorted(segments.within(chromosome), key=lambda segment: -segment[1].probes):
            level = stretch.level - zero
            is_clear = abs(level) > max(_CLEAR_Z * segments.noise.sd(stretch), _LEAST_LEVEL) and level > DEEPEST
            if not (positions.autosomal[rows.start] and is_clear and stretch.probes >= _LEAST_MARKERS):
                continue
            balance = alleles.shares.balance(rows)
            state = GAIN if level > 0 else LOSS
            is_one_step = balance.is_imbalanced and state.cells(balance.share) <= MOST_CELLS
            if is_one_step or (balance.is_homozygous and state is LOSS):
                compression = level / np.log2(state.mean_copies(min(state.cells(balance.share), 1)) / 2)
                if _COMPRESSIONS[0] <= compression <= _COMPRESSIONS[1]:
                    estimates.append(compression)
                    break
    if not estimates:
        return None
    weights = np.array([_COMPRESSION_SD, *[LEVEL_STRAY * USUAL_COMPRESSION] * len(estimates)]) ** -2
    mean = float(np.average([USUAL_COMPRESSION, *estimates], weights=weights))
    return _response(mean, float(weights.sum() ** -0.5), ResponseSource.ALLELES)


def _joint_segments(segments: Segments, alleles: AlleleProfile) -> list[JointSegment]:
    """Cut wherever either signal steps."""
    positions = segments.sums.positions
    broad = [rows for rows in (*alleles.stretches, *alleles.homozygous) if positions.span(rows).size >= BROAD]
    edges = np.union1d(segments.breaks, [edge for rows in broad for edge in (rows.start, rows.stop)]).astype(int)
    joint = []
    for first, stop in pairwise(edges.tolist()):
        rows = slice(first, stop)
        span = positions.span(rows)
        if positions.autosomal[first] and span.size >= BROAD:
            stretch = segments.sums.between(first, stop)
            balance = alleles.shares.balance(rows)
            if balance.markers >= _LEAST_MARKERS:
                level = FittedLevel(span.chrom, span.start, span.end, stretch.level)
                may_be_inborn = balance.is_homozygous and not alleles.uses_normal
                joint.append(JointSegment(level, segments.noise.sd(stretch), balance, may_be_inborn))
    return joint
