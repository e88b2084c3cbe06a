"""The state of each cancer gene in a tumour. "No change" is said only where the probes could have shown one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from cghdesk.genome.cancer_genes import CancerGene, Listing
from cghdesk.interpretation.dosage import MIN_COVERAGE
from cghdesk.interpretation.tumours.drivers import (
    ONE_COPY_DOUBT,
    deciding_findings,
    driven_genes,
    may_be_one_copy,
    may_drive,
)
from cghdesk.model.calls import PLAIN_TYPES, Call, CallType, Direction
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.coverage import assessed_chromosomes
from cghdesk.model.probes import Positions
from cghdesk.model.regions import Region, size_text
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding, FindingState
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.model.words import with_capital

_GAIN_TO_LOSS = 3  # a gain of one copy is lower than a loss, and takes so many times the probes


class GeneState(StrEnum):
    """In the order in which they are listed."""

    AMPLIFICATION = "amplification"
    HOMOZYGOUS_LOSS = "homozygous loss"
    LOSS = "loss"
    GAIN = "gain"
    LOH = "LOH"  # without a change of copies
    OPEN = "open"
    NOT_REPORTED = "not reported"  # it has a call, which was omitted or folded away
    NO_CHANGE = "no change"
    NO_LARGE_CHANGE = "no large change"  # at this purity and noise, a change of the gene alone might not show
    NOT_COVERED = "not covered"
    NOT_ASSESSED = "not assessed"


_STATE_OF_TYPE = {
    each: GeneState.LOH if each.direction is Direction.NEUTRAL else GeneState(each.label) for each in CallType
}


@dataclass(frozen=True, kw_only=True)
class GeneStatus:
    gene: CancerGene
    state: GeneState
    probes: int  # in the gene
    finding: Finding | None = None
    copies: int | None = None  # in a tumour cell, where no call gives them and the baseline is not diploid
    remark: str = ""

    @property
    def is_changed(self) -> bool:
        return self.state in _STATE_OF_TYPE.values()

    @property
    def call_type(self) -> CallType:
        """Of a gene that has changed."""
        return CallType[self.state.name]

    @property
    def is_driver(self) -> bool:
        """Whether it has changed in the way in which it matters. A broad gain is aimed at none of its oncogenes."""
        finding = self.finding
        if not self.is_changed:
            return False
        if finding is None:  # the single copy of a haploid baseline, or a part of an arm
            return self.copies == 1 and self.gene.matters_for(Direction.LOSS)
        return self.gene.symbol in finding.cancer_genes and may_drive(finding.call)

    @property
    def copies_text(self) -> str:
        call = self.finding.call if self.finding and self.is_changed else None
        if call is None or call.copy_number is None:
            return "" if self.copies is None else str(self.copies)
        if call.tumour_share is None and call.copy_number:  # the mean of all cells, for want of a purity
            return f"{call.copy_number} or {'more' if call.direction is Direction.GAIN else 'fewer'}"
        return (
            f"{call.copy_number}, in {call.tumour_share:.0%} of tumour" if call.is_subclonal else str(call.copy_number)
        )

    @property
    def detail(self) -> str:
        parts = [self.remark]
        if self.finding and self.is_changed:
            change = f"{self.finding.short_name}, {size_text(self.finding.call.size)}"
            parts = [change, self.remark, self.finding.assessment.classification]
        return with_capital("; ".join(filter(None, parts)))


def gene_statuses(sample: Sample, genes: Sequence[CancerGene], positions: Positions) -> list[GeneStatus]:
    """Of a panel's genes, or else of the built-in copy-number loci, and of any other that a finding names."""
    listing = Listing.PANEL if any(gene.listing is Listing.PANEL for gene in genes) else Listing.COPY_NUMBER
    named = driven_genes(sample.findings)
    return [status_of(gene, sample, positions) for gene in genes if gene.listing is listing or gene.symbol in named]


def status_of(gene: CancerGene, sample: Sample, positions: Positions) -> GeneStatus:
    rows = _probes_on(gene, positions)
    probes = rows.stop - rows.start

    def status(state: GeneState, remark: str = "", finding: Finding | None = None) -> GeneStatus:
        return GeneStatus(gene=gene, state=state, probes=probes, finding=finding, remark=remark)

    summary = sample.summary
    if summary is None or sample.verdict is Verdict.NO_RESULT:
        return status(GeneState.NOT_ASSESSED, "no result")
    nearby = [
        each
        for each in sample.findings
        if each.state is not FindingState.REJECTED and each.call.outer.overlap(gene)
        if not (each.call.is_neutral and (each.group.is_settled or each.call.minor_copies))
    ]
    deciding = deciding_findings(gene, nearby)
    if open_ones := [each for each in deciding if each.is_open and _is_more(each, deciding)]:
        return status(GeneState.OPEN, f"{open_ones[0].call.label}, to review", open_ones[0])
    if reported := [each for each in deciding if each.reportable]:
        finding = min(reported, key=lambda each: _rank(gene, each.call))
        if gene.is_broad and finding.call.overlap(gene) < MIN_COVERAGE * gene.size:
            return status(_STATE_OF_TYPE[PLAIN_TYPES[finding.call.direction]], f"in part: {finding.short_name}")
        if finding.call.copy_number == 2 and finding.call.normal_copies == 1 and is_autosome(gene.chrom):
            return replace(status(GeneState.NO_CHANGE, "kept, where most of the genome has one copy"), copies=2)
        remarks = [] if gene.is_broad or finding.call.contains(gene) else ["in part"]
        has_one_allele = finding.call.minor_copies == 0 and finding.call.direction is Direction.GAIN
        remarks += ["with LOH"] if has_one_allele and finding.call.normal_copies != 1 else []
        remarks += [ONE_COPY_DOUBT] if may_be_one_copy(finding.call, sample.findings, summary) else []
        return status(_STATE_OF_TYPE[finding.call.type], "; ".join(remarks), finding)
    if deciding:
        return status(GeneState.NOT_REPORTED, f"{deciding[0].call.label}, set aside or folded away", deciding[0])
    if beside := [each for each in nearby if _may_reach(each, gene, probes)]:
        return status(GeneState.OPEN, f"between the last probe of a {beside[0].call.label} and the next", beside[0])
    if not gene.is_broad and any(candidate.overlap(gene) for candidate in summary.candidates):
        return status(GeneState.OPEN, "one extreme probe, which is no call")
    return _without_finding(gene, probes, positions, summary)


def _without_finding(gene: CancerGene, probes: int, positions: Positions, summary: Summary) -> GeneStatus:
    solution = summary.solution
    baseline = solution.baseline_copies if solution and is_autosome(gene.chrom) else 2
    needed = _needed_probes(gene, summary)
    status = GeneStatus(gene=gene, state=GeneState.NO_CHANGE, probes=probes, copies=None if baseline == 2 else baseline)
    if gene.chrom not in assessed_chromosomes(summary):
        return replace(status, state=GeneState.NOT_ASSESSED, copies=None, remark="its chromosome was not assessed")
    if baseline == 1:
        return replace(status, state=GeneState.LOSS, remark="one copy, as most of the genome has")
    if needed is None and _hides_whole_chromosomes(summary):
        return replace(status, state=GeneState.NOT_ASSESSED, copies=None, remark="too few tumour cells")
    if needed is None or probes < needed:
        state = GeneState.NO_LARGE_CHANGE if probes else GeneState.NOT_COVERED
        return replace(status, state=state, remark=_resolution(gene, positions, needed))
    return status


def _hides_whole_chromosomes(summary: Summary) -> bool:
    if summary.solution is None or summary.sensitivity is None:
        return False
    return summary.solution.step < (summary.sensitivity.mosaic_fraction or 0)


def _rank(gene: CancerGene, call: Call) -> tuple[bool, int]:
    """A gene takes its most extreme change, and a band or an arm its widest."""
    return not gene.matters_for(call.direction), -call.overlap(gene) if gene.is_broad else _severity(call)


def _severity(call: Call) -> int:
    return list(GeneState).index(_STATE_OF_TYPE[call.type])


def _is_more(finding: Finding, deciding: Sequence[Finding]) -> bool:
    """Whether an open finding says more than the reported ones do."""
    return all(_severity(finding.call) < _severity(other.call) for other in deciding if other.reportable)


def _may_reach(finding: Finding, gene: CancerGene, probes: int) -> bool:
    is_shown = not finding.group.is_settled and not finding.call.to_normal
    return is_shown and not probes and not finding.call.overlap(gene)


def _probes_on(gene: Region, positions: Positions) -> slice:
    """A clone that starts before the gene may still reach it."""
    rows = positions.within(gene)
    first = rows.start
    while first > positions.on(gene.chrom).start and positions.end[first - 1] > gene.start:
        first -= 1
    return slice(first, rows.stop)


def _needed_probes(gene: CancerGene, summary: Summary) -> int | None:
    """To be sure of seeing an oncogene's amplification, or a change of one copy of anything else."""
    limits = summary.sensitivity
    if limits is None:
        return None
    if gene.direction is not Direction.GAIN:
        return limits.tumour_loss_probes
    if gene.is_broad:
        return limits.tumour_loss_probes and _GAIN_TO_LOSS * limits.tumour_loss_probes
    return limits.tumour_amplicon_probes


def _resolution(gene: CancerGene, positions: Positions, count: int | None) -> str:
    """The size of the shortest stretch that holds the gene and so many probes."""
    on_chromosome = positions.on(gene.chrom)
    starts = positions.start[on_chromosome]
    change = "an amplification" if gene.direction is Direction.GAIN and not gene.is_broad else "a change of one copy"
    if count is None or len(starts) < count:
        return f"{change} might not show"
    spans = np.maximum(positions.end[on_chromosome][count - 1 :], gene.end)
    spans = spans - np.minimum(starts[: len(starts) - count + 1], gene.start)
    return f"{change} under {size_text(float(spans.min()))} might not show"
