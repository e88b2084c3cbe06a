"""An embryo in brief: the state of each chromosome, its findings in a line, and a parent's translocation in words."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from cghdesk.genome.translocations import Segment
from cghdesk.model.calls import Direction
from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.coverage import assessed_chromosomes, sex_chromosomes_assessed
from cghdesk.model.cycles import Cycle
from cghdesk.model.embryos import EmbryoClass, embryo_class
from cghdesk.model.probes import Positions
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.regions import size_text
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import counted, first_few

_FEWEST_PROBES = 3  # with fewer, a segment says little by itself
_NAMED_FINDINGS = 6


class ChromosomeState(StrEnum):
    NORMAL = "normal"
    GAIN = "gain"
    LOSS = "loss"
    SEGMENTAL_GAIN = "segmental gain"
    SEGMENTAL_LOSS = "segmental loss"
    MOSAIC_GAIN = "mosaic gain"
    MOSAIC_LOSS = "mosaic loss"
    GAIN_AND_LOSS = "gain and loss"
    OPEN = "to review"
    NOT_ASSESSED = "not assessed"


_WHOLE = {Direction.GAIN: ChromosomeState.GAIN, Direction.LOSS: ChromosomeState.LOSS}
_SEGMENTAL = {Direction.GAIN: ChromosomeState.SEGMENTAL_GAIN, Direction.LOSS: ChromosomeState.SEGMENTAL_LOSS}
_MOSAIC = {Direction.GAIN: ChromosomeState.MOSAIC_GAIN, Direction.LOSS: ChromosomeState.MOSAIC_LOSS}


def chromosome_states(sample: Sample, chromosomes: Sequence[str]) -> dict[str, ChromosomeState]:
    summary = sample.summary
    if summary is None or sample.verdict is Verdict.NO_RESULT:
        return dict.fromkeys(chromosomes, ChromosomeState.NOT_ASSESSED)
    assessed = assessed_chromosomes(summary)
    if sex_chromosomes_assessed(summary):
        assessed.add(Y)  # its presence or absence is what gave the sex
    return {
        chrom: _state([finding for finding in sample.findings if finding.call.chrom == chrom], chrom in assessed)
        for chrom in chromosomes
    }


def _state(findings: Sequence[Finding], is_assessed: bool) -> ChromosomeState:
    """A change in every cell goes before a mosaic, and that before what is open."""
    calls = [each.call for each in findings if each.reportable and not (each.call.to_normal or each.call.is_neutral)]
    if not calls:
        if any(finding.is_open or (finding.reportable and finding.call.is_neutral) for finding in findings):
            return ChromosomeState.OPEN
        return ChromosomeState.NORMAL if is_assessed else ChromosomeState.NOT_ASSESSED
    in_every_cell = [call for call in calls if not call.is_mosaic]
    for call in in_every_cell:
        if call.whole_chromosome:
            return _WHOLE[call.direction]
    if len({call.direction for call in calls}) > 1:
        return ChromosomeState.GAIN_AND_LOSS
    return (_SEGMENTAL if in_every_cell else _MOSAIC)[calls[0].direction]


def findings_text(sample: Sample) -> str:
    """What is reported, what is open, and any other doubt; or why there is no result."""
    if sample.summary is None:
        return sample.message or sample.outcome
    if sample.verdict is Verdict.NO_RESULT:
        causes = [flag.label for flag in sample.flags if flag.qc is QcStatus.FAIL]
        causes += [metric.label for metric in sample.summary.metrics if metric.qc is QcStatus.FAIL]
        return f"Failed QC: {'; '.join(causes)}"
    findings = ranked(sample.findings)
    reported = [_finding_text(finding) for finding in findings if finding.reportable]
    open_ones = [_finding_text(finding) for finding in findings if finding.is_open]
    overruled = [_overruled_text(each) for each in findings if _is_overruled(each)]
    held = [flag.label for flag in sample.flags if flag.qc is not QcStatus.PASS]
    held += [metric.label for metric in sample.summary.metrics if metric.qc is not QcStatus.PASS]
    parts = [
        first_few(list(dict.fromkeys(reported)), _NAMED_FINDINGS),
        f"To review: {first_few(open_ones, _NAMED_FINDINGS)}" if open_ones else "",
        first_few(overruled, _NAMED_FINDINGS),
        f"QC to review: {'; '.join(held)}" if held else "",
        sample.outcome if sample.has_other_doubts and not held else "",
    ]
    return ". ".join(filter(None, parts))


def _is_overruled(finding: Finding) -> bool:
    """One on X or Y could tell a masked sex, and is left to the embryo's own report."""
    return finding.edit is not None and finding.group.is_settled and is_autosome(finding.call.chrom)


def _overruled_text(finding: Finding) -> str:
    return f"{_finding_text(finding)}: {'set aside' if finding.is_called else 'rejected'} by the analyst"


def _finding_text(finding: Finding) -> str:
    call = finding.call
    figures = [] if call.whole_chromosome else [size_text(call.size)]
    if call.mosaic_fraction is not None:
        figures.append(f"{call.mosaic_fraction:.0%} of cells")
    return f"{finding.short_name} ({', '.join(figures)})" if figures else finding.short_name


def cycle_text(cycle: Cycle) -> str:
    """8 embryos: 3 euploid, 1 mosaic, 3 aneuploid, 1 no result."""
    counts = Counter(map(embryo_class, cycle.embryos))
    classes = [f"{counts[each]} {each.label.lower()}" for each in EmbryoClass if counts[each]]
    return f"{counted(len(cycle.embryos), 'embryo')}: {', '.join(classes)}"


def cover_lines(segments: Sequence[Segment], positions: Positions) -> list[str]:
    """How many probes each segment of a translocation has, and what follows from that."""
    lines = []
    poorly_covered = []
    for segment in segments:
        widest = segment.reaching(1)
        probes, most = (len(positions.start[positions.within(region)]) for region in (segment, widest))
        if segment.is_translocated:
            sizes = f"{size_text(segment.size) if segment.size else 0} to {size_text(widest.size)}"
            lines.append(f"{segment.name}, translocated: {sizes}, {probes:,} to {counted(most, 'probe')}")
        else:
            lines.append(f"{segment.name}, centric: {size_text(segment.size)}, {counted(probes, 'probe')}")
        if probes < _FEWEST_PROBES:
            poorly_covered.append(segment)
    if len(poorly_covered) > 1:
        lines.append("Two segments may have so few probes that some embryos will stay open.")
    elif poorly_covered:
        lines.append(
            f"{poorly_covered[0].name} may have too few probes to speak alone. The other segments must decide."
        )
    return lines
