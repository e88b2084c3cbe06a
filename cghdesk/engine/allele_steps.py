"""The steps that a SNP array adds to the shared ones: its alleles set its zero, and join in the calling."""

from dataclasses import dataclass, replace
from typing import Any

from cghdesk.engine.alleles.reading import AlleleProfile
from cghdesk.engine.alleles.summary import summarize_alleles
from cghdesk.engine.calling.confirming import Confirmer
from cghdesk.engine.calling.imbalances import ImbalanceCaller
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.calling.run_calls import RunCaller
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.copy_number.allele_scale import AlleleScale, fit_scale
from cghdesk.engine.kinds import Tumour
from cghdesk.engine.profile import Profile
from cghdesk.engine.summary import Corrections, Segmentation
from cghdesk.model.alleles import AlleleRules, AlleleSummary, MakeUp
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import order
from cghdesk.model.flags import FlagKind


@dataclass(frozen=True, eq=False)
class Scaled:
    """The earlier stages, with zero where the alleles put it."""

    corrections: Corrections
    segmentation: Segmentation
    segments: Segments
    scale: AlleleScale | None = None  # None for two colours


def scale_by_alleles(
    profile: Profile, corrections: Corrections, segmentation: Segmentation, segments: Segments, tumour: Tumour | None
) -> Scaled:
    if not profile.probes.has_one_channel:
        return Scaled(corrections, segmentation, segments)
    centring = corrections.centring
    scale = fit_scale(segments, profile.alleles, tumour, keeps_zero=centring.is_chosen)
    if scale.zero is None:
        return Scaled(corrections, segmentation, segments, scale)
    zero = scale.zero
    settled = (FlagKind.AMBIGUOUS_BASELINE, FlagKind.BASELINE_DRIFT)
    flags = tuple(flag for flag in centring.flags if flag.kind not in settled)
    return Scaled(
        replace(
            corrections,
            centring=replace(centring, values=centring.values - zero, offset=centring.offset + zero, flags=flags),
            normalized=corrections.normalized - zero,
            gc_corrected=corrections.gc_corrected - zero,
            final=corrections.final - zero,
        ),
        replace(segmentation, smoothed=segmentation.smoothed - zero, levels=segmentation.levels - zero),
        replace(segments, sums=segments.sums.less(zero)) if zero else segments,
        scale,
    )


def call_with_alleles(
    measurer: CallMeasurer,
    alleles: AlleleProfile,
    of_ratios: tuple[Call, ...] | None,
    rules: AlleleRules,
    *,
    is_tumour: bool,
    has_two_x: bool,
) -> tuple[tuple[Call, ...], tuple[Call, ...], AlleleSummary]:
    """The calls, the possible ones, and the summary. `of_ratios` is None for a file without ratios."""
    has_ratios = of_ratios is not None
    context: dict[str, Any] = {
        "measurer": measurer,
        "alleles": alleles,
        "rules": rules,
        "is_tumour": is_tumour,
        "has_ratios": has_ratios,
        "has_two_x": has_two_x,
    }
    found = Confirmer(measurer, alleles).confirmed(of_ratios or ())
    run_sizes = None
    positions = measurer.positions
    if alleles.make_up in (MakeUp.DIPLOID, MakeUp.HOMOZYGOUS):
        if alleles.shows_balance:
            found = ImbalanceCaller(**context).added_to(found)
        # In a tumour, homozygosity is one of the states.
        if not (is_tumour and has_ratios and alleles.shows_balance):
            found, runs = RunCaller(**context).added_to(found)
            run_sizes = [run.bases for run in runs if positions.autosomal[run.rows.start]]
    found.sort(key=lambda call: (order(call.chrom), call.start, -call.end))
    log2 = measurer.values if has_ratios else None
    return (
        tuple(call for call in found if not call.is_doubt),
        tuple(call for call in found if call.is_doubt),
        summarize_alleles(alleles, positions, log2, measurer.genome, run_sizes, rules),
    )
