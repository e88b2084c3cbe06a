"""One model of copies for a sample: its response, its X and Y, and from them the normal level of every zone."""

from dataclasses import dataclass, replace

from scipy.special import logsumexp

from cghdesk.engine.calling.breakpoints import is_step
from cghdesk.engine.calling.constants import FALSE_SURE_BREAKPOINTS
from cghdesk.engine.calling.segments import Segment, Segments
from cghdesk.engine.calling.sums import Stretch
from cghdesk.engine.copy_number.complements import SexEvidence
from cghdesk.engine.copy_number.response import (
    LEAST_CHANGES,
    PRIOR,
    Level,
    best_response,
    cross_hybridization,
    evidence_of_changes,
    evidence_of_panel,
    evidence_of_statement,
)
from cghdesk.engine.copy_number.sexes import Sexes, SexFit, fit_sexes
from cghdesk.engine.copy_number.zones import ZoneModel, model_zones
from cghdesk.engine.pseudoautosomal import is_x_transposed, pseudoautosomal_regions, sex_linked
from cghdesk.engine.robust import autosomal_mask
from cghdesk.genome.build import Genome
from cghdesk.model.calls import Zone
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.flags import FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Floats
from cghdesk.model.purity import PurityFit
from cghdesk.model.results import Response, ResponseSource

_LEAST_PROBES = 3  # for a level of X, Y or the pseudo-autosomal regions
_LEAST_SHARE = 0.1  # of X or Y: a smaller part is a change within it, whatever its level
_NEAR_REFERENCE = 0.25  # log2
_CLEAR_Z = 8.0  # a change that only just passed is higher than its truth, so only plain ones speak for the response
_CLEAR_LOG2 = 0.2  # a lower one is no whole copy on any array
_CLEAR_PROBES = 5
_INVERTED_LOSS = 0.7  # log2: above any gain of one copy, and below a loss at a usual response


@dataclass(frozen=True, eq=False, kw_only=True)
class CopyModel:
    response: Response
    sexes: SexFit
    zones: tuple[ZoneModel, ...]
    sexes_confirm_direction: bool  # they differ, and one was stated: the other way up, they would be exchanged
    inverted_log_odds: float  # how much better the clear changes fit whole copies the other way up
    purity_fit: PurityFit | None = None
    has_one_channel: bool = False

    def autosome_at(self, response: float) -> Zone:
        """How copies would turn into ratios at some response."""
        if self.has_one_channel:
            return Zone("", 0, 0, compression=response)
        return Zone("", 0, 0, cross_hybridization=float(cross_hybridization(response)))


def fit_copies(
    segments: Segments,
    genome: Genome | None,
    panel: Panel | None,
    *,
    stated: Sexes,
    kind: SampleKind,
    reference_has_y: bool | None,
    known_response: float = 0,
) -> CopyModel:
    tumour = kind is SampleKind.TUMOUR
    # A tumour's changes are diluted by normal cells, which no ratio tells from a poor response.
    changes = [] if tumour else _clear_changes(segments)
    of_changes = evidence_of_changes(changes)
    of_panel = evidence_of_panel(panel, genome)
    known: Floats = PRIOR if of_panel is None else PRIOR + of_panel
    if known_response:
        known = evidence_of_statement(known_response)

    evidence = sex_evidence(segments, genome, reference_has_y)
    sexes = fit_sexes(evidence, known + of_changes, stated, kind)
    other_sex = bool(sexes.counts) and sexes.pairing.sample != sexes.pairing.reference
    if known_response:
        response = Response(known_response, known_response, ResponseSource.STATED)
    elif (other_sex and sexes.is_normal) or (not tumour and (other_sex or sexes.has_several_extra_x)):
        response = best_response(sexes.response_posterior, ResponseSource.SEX_CHROMOSOMES)
    elif len(changes) >= LEAST_CHANGES:
        # A gain or a loss of a whole X is one of them.
        response = best_response(sexes.response_posterior, ResponseSource.CHANGES)
    else:
        response = best_response(known, ResponseSource.ASSUMED if of_panel is None else ResponseSource.PANEL)

    k = float(cross_hybridization(response.value))
    zones = model_zones(segments.sums.positions, segments.sums.values, genome, evidence, sexes, k)
    is_stated = stated != Sexes() and not any(flag.kind is FlagKind.SEX_CONFLICT for flag in sexes.flags)
    return CopyModel(
        response=response,
        sexes=sexes,
        zones=zones,
        sexes_confirm_direction=other_sex and sexes.is_normal and is_stated,
        inverted_log_odds=_inverted_log_odds(changes, known),
    )


def _inverted_log_odds(changes: list[Level], log_prior: Floats) -> float:
    """Zero unless most changes stand as high as a loss would: low ones may be a tumour's, and fit any way up."""
    if 2 * sum(change.log2 > _INVERTED_LOSS for change in changes) <= len(changes):
        return 0
    inverted = [replace(change, log2=-change.log2) for change in changes]
    return float(
        logsumexp(log_prior + evidence_of_changes(inverted)) - logsumexp(log_prior + evidence_of_changes(changes))
    )


def _level(stretch: Stretch, segments: Segments, share: float = 1.0) -> Level:
    return Level(stretch.level, segments.noise.sd(stretch), share)


def _clear_changes(segments: Segments) -> list[Level]:
    """The plainest on each autosome, for one change may lie in several segments."""
    changes = []
    for chrom, rows in segments.sums.positions.by_chromosome():
        if chrom in (X, Y):
            continue
        levels = [_level(stretch, segments) for _, stretch in segments.within(rows) if stretch.probes >= _CLEAR_PROBES]
        clear = [level for level in levels if abs(level.log2) > max(_CLEAR_Z * level.sd, _CLEAR_LOG2)]
        if clear:
            changes.append(min(clear, key=lambda level: level.sd))
    return changes


def sex_evidence(segments: Segments, genome: Genome | None, reference_has_y: bool | None) -> SexEvidence:
    positions = segments.sums.positions
    if not positions.autosomal[autosomal_mask(positions)].all():
        return SexEvidence(x=(), y=(), par=(), y_by_brightness=False, reference_has_y=None)
    on_y = _levels(segments, _sex_linked_segments(segments, Y, genome))
    return SexEvidence(
        x=_large(_levels(segments, _sex_linked_segments(segments, X, genome))),
        y=_large(on_y),
        y_is_partial=_is_partly_present(on_y, against_female=reference_has_y is False),
        par=_pseudoautosomal_levels(segments, genome),
        par_is_exact=bool(genome and genome.has("par")),
        y_by_brightness=reference_has_y is False,
        reference_has_y=reference_has_y,
    )


def _sex_linked_segments(segments: Segments, chrom: str, genome: Genome | None) -> list[Segment]:
    positions = segments.sums.positions
    is_sex_linked = sex_linked(positions, chrom, genome)
    if is_sex_linked.sum() < _LEAST_PROBES:
        return []
    return [
        (rows, stretch)
        for rows, stretch in segments.within(positions.on(chrom))
        if is_sex_linked[rows.start] and not is_x_transposed(positions.span(rows), genome)
    ]


def _pseudoautosomal_levels(segments: Segments, genome: Genome | None) -> tuple[Level, ...]:
    """Those that speak for the count of X and Y. Where a change of X runs out to an end, that end does not."""
    positions = segments.sums.positions
    on_x = _sex_linked_segments(segments, X, genome)
    longest = max((stretch for _, stretch in on_x), key=lambda stretch: stretch.reach, default=None)
    telling: list[Segment] = []
    for region in pseudoautosomal_regions(positions, X, genome):
        par = positions.within(region)
        neighbours = [stretch for rows, stretch in on_x if rows.start == par.stop or rows.stop == par.start]
        is_changed = longest and any(_is_clear_step(longest, neighbour, segments) for neighbour in neighbours)
        if par.stop - par.start >= _LEAST_PROBES and not is_changed:
            telling += segments.within(par)
    return tuple(_levels(segments, telling))


def _is_clear_step(one: Stretch, other: Stretch, segments: Segments) -> bool:
    is_high = abs(one.level - other.level) > _CLEAR_LOG2
    return is_high and other.probes >= _LEAST_PROBES and is_step(one, other, segments.cautious_noise)


def _is_partly_present(on_y: list[Level], against_female: bool) -> bool:
    """Whether Y has one level near the reference's and another far below, or against a female far above."""
    near = any(abs(level.log2) < _NEAR_REFERENCE for level in on_y)
    sign = 1 if against_female else -1
    return near and any(sign * level.log2 > 2 * _NEAR_REFERENCE for level in on_y)


def _large(levels: list[Level]) -> tuple[Level, ...]:
    largest = max((level.share for level in levels), default=0)
    return tuple(level for level in levels if level.share >= min(_LEAST_SHARE, largest))


def _levels(segments: Segments, among: list[Segment]) -> list[Level]:
    """The distinct levels of some segments. Those with no sure step between them are pooled, wherever they lie."""
    # Only their own places are tried.
    noise = replace(segments.cautious_noise, probes=sum(rows.stop - rows.start for rows, _ in among))
    pooled: list[Stretch] = []
    for stretch in sorted((stretch for _, stretch in among), key=lambda stretch: -stretch.reach):
        for number, larger in enumerate(pooled):
            if not is_step(larger, stretch, noise, FALSE_SURE_BREAKPOINTS):
                pooled[number] = larger.plus(stretch)
                break
        else:
            pooled.append(stretch)
    reach = sum(stretch.reach for stretch in pooled)
    return [_level(stretch, segments, stretch.reach / reach) for stretch in pooled]
