"""Takes an embryo's sex out of its result, so that no plot, table, report or export can show it.

X and Y are counted and called as ever. Then their probes are withheld. Where X has a finding, its probes stay, moved
so that its normal level is zero, and the finding loses its copy number. An aneuploidy of X or Y in every cell, and any
finding on Y, cannot be stated without the sex: such an embryo is not masked, unless it fails QC or is triploid.

A run of homozygosity within X is withheld: only a girl can show one, and it leaves her no more at risk than any boy.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Call, CallType, Zone
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.coverage import regions_without_data, sex_chromosomes_assessed
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Genotype, Integers, Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import STAGES, Pairing, Result, Summary

_OF_ONE_SEX = (FlagKind.Y_NOT_COUNTED, FlagKind.Y_INFERRED)
_WITH_LEVELS = (FlagKind.SEX_CONFLICT, FlagKind.SEX_NOT_ASSESSED, FlagKind.MIXTURE)


def with_sex_masked(result: Result, design: Design) -> Result:
    summary = replace(result.summary, calls=tuple(call for call in result.summary.calls if not _is_run_within_x(call)))
    if summary.qc is QcStatus.FAIL or summary.make_up is MakeUp.TRIPLOID:
        summary = _without_x_and_y(summary)
    if _shows_its_sex(summary):
        return result
    keeps_x = any(finding.chrom == X for finding in (*summary.calls, *summary.possible))
    positions = result.positions
    kept = positions.autosomal.copy()
    kept[positions.on(X)] = keeps_x
    rows = np.flatnonzero(kept)
    normal_level = np.zeros(len(positions), np.float32)
    for zone in summary.zones:
        normal_level[positions.within(zone)] = zone.expected_log2
    starts = result.breaks[:-1]
    kept_starts = starts[kept[starts]]
    genotype = _autosomal(result.genotype, positions, Genotype.NO_CALL, rows)
    if summary.alleles and genotype is not None:  # a boy has more markers with a genotype, by those of Y
        markers = int(np.count_nonzero(genotype != Genotype.NO_CALL))
        summary = replace(summary, alleles=replace(summary.alleles, markers=markers))
    return replace(
        result,
        summary=_masked_summary(summary, design, len(rows)),
        positions=positions.take(rows),
        spot=result.spot[rows],
        intensity=None if result.intensity is None else _masked_intensity(result)[rows],
        allele_share=_autosomal(result.allele_share, positions, np.nan, rows),
        genotype=genotype,
        population=result.population[rows],
        breaks=np.append(np.searchsorted(rows, kept_starts), len(rows)),
        levels=result.levels[kept[starts]] - normal_level[kept_starts],
        **{stage: (result.stage(stage) - normal_level)[rows] for stage in STAGES},  # type: ignore[arg-type]
    )


def _is_run_within_x(call: Call) -> bool:
    return call.chrom == X and call.is_run and not call.whole_chromosome


def _autosomal(
    column: NDArray[Any] | None, positions: Positions, missing: float, rows: Integers
) -> NDArray[Any] | None:
    """A second allele on X tells a girl."""
    return None if column is None else np.where(positions.autosomal, column, missing).astype(column.dtype)[rows]


def _shows_its_sex(summary: Summary) -> bool:
    is_aneuploid = any(call.chrom == X and call.whole_chromosome and not call.is_mosaic for call in summary.calls)
    return is_aneuploid or any(
        finding.chrom == Y or (finding.chrom == X and finding.is_neutral)
        for finding in (*summary.calls, *summary.possible)
    )


def _without_x_and_y(summary: Summary) -> Summary:
    """A failure or a triploidy can be stated without the sex. With their findings gone, X and Y are not counted."""
    return replace(
        summary,
        calls=tuple(call for call in summary.calls if is_autosome(call.chrom)),
        possible=tuple(call for call in summary.possible if is_autosome(call.chrom)),
        pairing=replace(summary.pairing, sample="unsure"),
    )


def _masked_intensity(result: Result) -> Floats:
    """One X is dimmer than two."""
    assert result.intensity is not None
    intensity = result.intensity.copy()
    on_x = result.positions.on(X)
    if on_x.stop > on_x.start:
        intensity[on_x] += np.median(intensity[result.positions.autosomal]) - np.median(intensity[on_x])
    return intensity


def _masked_summary(summary: Summary, design: Design, probes: int) -> Summary:
    is_counted = sex_chromosomes_assessed(summary)
    masked = tuple(chrom for chrom in (X, Y) if chrom in design.chromosomes)
    spans = [design.span(design.on(chrom)) for chrom in masked]
    alleles = summary.alleles
    k = summary.zones[0].cross_hybridization
    sex_zones = [Zone(span.chrom, span.start, span.end, 0, None, is_counted, k) for span in spans]
    return replace(
        summary,
        probes=probes,
        dropped={},  # a girl's Y is too faint to use
        pairing=Pairing("masked" if is_counted else "unsure", summary.pairing.reference, ""),
        masked=masked,
        alleles=alleles
        and replace(alleles, segments=tuple(each for each in alleles.segments if is_autosome(each.chrom))),
        zones=(*(zone for zone in summary.zones if is_autosome(zone.chrom)), *sex_zones),
        calls=tuple(map(_masked_call, summary.calls)),
        possible=tuple(map(_masked_call, summary.possible)),
        candidates=tuple(candidate for candidate in summary.candidates if is_autosome(candidate.chrom)),
        no_data=tuple(regions_without_data(summary)),
        flags=tuple(_masked_flag(flag) for flag in summary.flags if flag.kind not in _OF_ONE_SEX),
    )


def _masked_call(call: Call) -> Call:
    if is_autosome(call.chrom):
        return call
    return replace(
        call,
        type=CallType.LOSS if call.type is CallType.HOMOZYGOUS_LOSS else call.type,
        log2=call.log2 - call.expected_log2,
        expected_log2=0,
        copy_number=None,
        normal_copies=None,
        minor_copies=None,
        major_share=None,
    )


def _masked_flag(flag: Flag) -> Flag:
    if flag.kind not in _WITH_LEVELS:
        return flag
    return replace(flag, detail="The sex is masked, so the levels are withheld. Check the reference's stated sex.")
