"""The rows of the calls table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cghdesk.gui.sample_view import whole_name
from cghdesk.gui.theme import Theme
from cghdesk.gui.widgets.copies import with_copies_by_parent
from cghdesk.gui.widgets.table import Cell
from cghdesk.model.calls import Call, Candidate, Direction, Reason
from cghdesk.model.chromosomes import order
from cghdesk.model.families import ProposedInheritance
from cghdesk.model.laboratory import UNAVAILABLE, LabCount
from cghdesk.model.outcome import open_reason
from cghdesk.model.regions import Region, size_text
from cghdesk.model.review import INHERITANCE, Annotation, Finding, FindingState, Origin
from cghdesk.model.triage import Group
from cghdesk.model.words import with_capital

CALL_COLUMNS = {
    "Type": "A call that is rejected, only possible or no longer made is not reported.",
    "Group": "Only what is to report is in the result and the ISCN.",
    "Bands": "",
    "Position": "From the first abnormal probe to the last: the inner limits.",
    "Size": "",
    "Probes": "",
    "log2": "The measured ratio.",
    "Copies": "With alleles, the copies of either parent's chromosome follow in brackets.",
    "Mosaic": "The estimated share of all cells, a tumour's normal ones among them.",
    "p-SNR": "The step from the background, in SDs of the probes.",
    "Confidence": "How far the call lies beyond the noise at its own length.",
    "Class": "",
    "Seen": "Other samples of this project with the same change.",
    "Laboratory": "The laboratory's other people with the same change, of those whose arrays could have shown it.",
    "Frequency": "Of the commonest population variant that covers the call.",
    "Of note": "ClinGen regions and genes that are established for this direction, or a tumour's cancer genes.",
    "Genes": "",
    "Exons": "Of the genes in which the call ends.",
    "ISCN": "",
    "Outer limits": "From the normal probe on one side to that on the other.",
    "Inheritance": "",
    "Proposed": "The inheritance that the parents' probes suggest. H uses it.",
    "Origin": "",
    "Comment": "",
}
"""Each column's title and tip."""
REVIEW_COLUMNS = {
    "Group": CALL_COLUMNS["Group"],
    "Finding": "",
    "Size": "",
    "Class": "Keys 1 to 5 classify the selected calls.",
    "Laboratory": CALL_COLUMNS["Laboratory"],
    "Proposed": CALL_COLUMNS["Proposed"],
    "Fit": "Of its best gene with the patient's HPO terms.",
    "Priority": "From 1, which is looked at first, to 5, with the reason.",
}
PROBE_COLUMNS = ("Probe", "Position", "log2", "")

_ARROWS = {Direction.GAIN: "▲", Direction.LOSS: "▼", Direction.NEUTRAL: "="}
_STATE_PREFIXES = {
    FindingState.CALLED: "",
    FindingState.POSSIBLE: "Possible ",
    FindingState.REJECTED: "Rejected ",
    FindingState.LAPSED: "No longer called: ",
}


@dataclass(frozen=True)
class History:
    """What is known so far of a sample's calls from the laboratory's database and the parents."""

    counts: Mapping[Call, LabCount]
    is_unavailable: bool
    proposals: Mapping[Call, ProposedInheritance]

    def count_cell(self, call: Call, theme: Theme) -> Cell:
        """Empty until the laboratory has a case to compare with."""
        count = self.counts.get(call)
        if count is None:
            return Cell(UNAVAILABLE, (-1,), colour=theme.review) if self.is_unavailable else Cell()
        text = f"{count.seen:,} of {count.cases:,}" + (f", {count.harmful:,} P/LP" if count.harmful else "")
        colour = theme.fail if count.harmful else ""
        return Cell(text, (count.seen,), colour=colour, tip=with_capital(count.text)) if count.covered else Cell()

    def proposal_cell(self, call: Call, theme: Theme) -> Cell:
        proposal = self.proposals.get(call)
        if proposal is None:
            return Cell()
        is_mosaic = proposal.suggests_mosaic_parent
        text = (proposal.code or "?") + (" (mosaic?)" if is_mosaic else "")
        return Cell(text, colour=theme.review if is_mosaic else "", bold=proposal.code == "dn", tip=proposal.reason)


def call_row(finding: Finding, annotation: Annotation, history: History, theme: Theme) -> list[Cell]:
    """A value in a tuple sorts a column of text, which then stays on the left."""
    call = finding.call
    assessment = finding.assessment
    genes = annotation.genes
    return [
        _type_cell(finding, theme),
        _group_cell(finding, theme),
        _place_cell(annotation.bands, call),
        _place_cell(call.locus, call),
        Cell(size_text(call.size), call.size),
        _number_cell(call.probes, ","),
        _number_cell(call.log2 if call.has_ratio else None, "+z.2f"),
        _copies_cell(call),
        _number_cell(call.mosaic_fraction, ".0%"),
        _number_cell(None if call.is_neutral else call.p_snr, ".1f"),
        Cell(call.confidence, (call.z,), tip=_confidence_tip(call)),
        Cell(assessment.classification),
        _number_cell(annotation.seen, "d"),
        history.count_cell(call, theme),
        _frequency_cell(annotation.population_frequency),
        Cell("; ".join([*annotation.syndromes, *annotation.dosage_genes, *finding.cancer_genes])),
        Cell(f"{len(genes):,}: {', '.join(genes)}" if genes else "", (len(genes),)),
        Cell(annotation.exons),
        Cell(annotation.iscn),
        _place_cell(call.outer.locus, call.outer),
        Cell(INHERITANCE.get(assessment.inheritance, "")),
        history.proposal_cell(call, theme),
        Cell("" if finding.origin is Origin.COMPUTED else finding.origin),
        Cell(assessment.comment),
    ]


def review_row(finding: Finding, history: History, theme: Theme) -> list[Cell]:
    call = finding.call
    triage = finding.triage
    text = f"{_ARROWS[call.direction]} {_with_state(finding, finding.name)}"
    colour = theme.faint if finding.group.is_settled else theme.call_type(call.type)
    is_rejected = finding.state is FindingState.REJECTED
    return [
        _group_cell(finding, theme),
        Cell(text, (order(call.chrom), call.start), colour=colour, bold=finding.reportable, struck=is_rejected),
        Cell(size_text(call.size), call.size),
        Cell(finding.assessment.classification),
        history.count_cell(call, theme),
        history.proposal_cell(call, theme),
        _number_cell(triage.fit if triage and triage.fit else None, ".0%"),
        Cell(f"{triage.priority}  {triage.reason}") if triage else Cell(),
    ]


def whole_row(parts: Sequence[Finding], theme: Theme) -> list[Cell]:
    """One row of the Review table for all the parts of a finding, of which the first leads."""
    first = parts[0]
    group, name, _, _, _, _, fit, priority = review_row(first, History({}, False, {}), theme)
    text = f"{_ARROWS[first.call.direction]} {_with_state(first, whole_name(parts))}"
    size = sum(part.call.size for part in parts)
    classes = dict.fromkeys(part.assessment.classification or "not classified" for part in parts)
    classification = first.assessment.classification if len(classes) == 1 else ", ".join(classes)
    return [
        group,
        replace(name, text=text),
        Cell(size_text(size), size),
        Cell(classification),
        Cell(),
        Cell(),
        fit,
        priority,
    ]


def _with_state(finding: Finding, name: str) -> str:
    """A name that begins with X, Y or LOH keeps its capital."""
    prefix = _STATE_PREFIXES[finding.state]
    return prefix + (name[0].lower() + name[1:] if prefix and not name.startswith(("X", "Y", "LOH")) else name)


def _copies_cell(call: Call) -> Cell:
    """Without ratios, or where the alleles are out of balance for an unknown cause, they are not known."""
    if call.copy_number is None or not call.has_ratio or (call.is_neutral and call.minor_copies is None):
        return Cell()
    return Cell(with_copies_by_parent(str(call.copy_number), call), call.copy_number)


def _confidence_tip(call: Call) -> str:
    """`z` is of the ratios, which say nothing of a finding that rests on the alleles."""
    if call.is_neutral or call.reason is Reason.ALLELES:
        return with_capital(call.reason.label) if call.reason else ""
    return f"{call.z:.1f} times the noise at this length"


def _group_cell(finding: Finding, theme: Theme) -> Cell:
    group = finding.group
    colour = {Group.REPORT: theme.text, Group.REVIEW: theme.review}.get(group, theme.faint)
    tip = finding.triage.reason if finding.triage else ""
    return Cell(group.label, (list(Group).index(group),), colour=colour, bold=finding.reportable, tip=tip)


def probe_row(probe: Candidate) -> list[Cell]:
    return [
        Cell(probe.probe),
        _place_cell(probe.locus, probe),
        _number_cell(probe.log2, "+.2f"),
        Cell("One extreme probe is not a call."),
    ]


def _type_cell(finding: Finding, theme: Theme) -> Cell:
    call = finding.call
    words = with_capital(_STATE_PREFIXES[finding.state] + call.label)
    text = f"{_ARROWS[call.direction]} {words}"
    if finding.is_called:
        tip = f"Called: {call.reason.label}" if call.reason else ""
        return Cell(text, colour=theme.call_type(call.type), bold=finding.reportable, tip=tip)
    if finding.state is FindingState.REJECTED:
        return Cell(text, colour=theme.faint, struck=True)
    if finding.state is FindingState.POSSIBLE:
        text += f" ({open_reason(finding).removeprefix('possible ')})"
    return Cell(text, colour=theme.review, tip="Y accepts it, and R rejects it.")


def _place_cell(text: str, region: Region) -> Cell:
    """It sorts in the genome's order."""
    return Cell(text, (order(region.chrom), region.start))


def _number_cell(value: float | None, format_spec: str) -> Cell:
    return Cell() if value is None else Cell(format(value, format_spec), value)


def _frequency_cell(frequency: float | None) -> Cell:
    """The table of common CNVs lists none that are rarer than 1%."""
    return Cell("<1%", 0) if frequency == 0 else _number_cell(frequency, ".1%")
