"""Which of a tumour's calls speak for a cancer gene."""

from collections.abc import Iterable, Sequence

from cghdesk.model.calls import Call, CallType, Direction
from cghdesk.model.regions import Region
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding

_FOCAL = 5_000_000  # bases
_ONE_COPY = 0.85  # the least that one copy in every cell may read as
ONE_COPY_DOUBT = "or one copy, if it is inherited or the tumour is purer"


def is_high_level(call: Call) -> bool:
    """The loss of a man's only copy is as complete as a homozygous one."""
    leaves_none = call.copy_number == 0 and not call.whole_chromosome and not call.is_mosaic
    return call.type in (CallType.AMPLIFICATION, CallType.HOMOZYGOUS_LOSS) or leaves_none


def is_aimed(call: Call) -> bool:
    """Whether it is so short or so extreme that it points at its genes."""
    return call.size <= _FOCAL or is_high_level(call)


def may_drive(call: Call) -> bool:
    """Even a broad loss counts, for it may take a suppressor's last working copy."""
    return is_aimed(call) or call.direction is Direction.LOSS or (call.is_neutral and call.minor_copies == 0)


def driven_genes(findings: Iterable[Finding]) -> set[str]:
    """The symbols of the cancer genes that these findings may drive."""
    return {symbol for finding in findings if may_drive(finding.call) for symbol in finding.cancer_genes}


def may_be_one_copy(call: Call, findings: Sequence[Finding], summary: Summary) -> bool:
    """Whether a homozygous loss could as well be of one copy, in a purer tumour or in the germ line.

    One that lies within a wider loss is a second hit, and leaves no such doubt.
    """
    if call.type is not CallType.HOMOZYGOUS_LOSS or not call.tumour_share:
        return False
    is_second_hit = any(each.call.encloses(call) and each.call.direction is Direction.LOSS for each in findings)
    return not is_second_hit and summary.zones[0].copies_at(call.log2 - call.expected_log2) >= _ONE_COPY


def deciding_findings(gene: Region, findings: Sequence[Finding]) -> list[Finding]:
    """The changes that give a gene its copies: those that touch it, unless a call within them holds all of it."""
    touching = [finding for finding in findings if finding.call.overlap(gene)]
    holding = [
        each.call for each in touching if each.is_called and each.call.contains(gene) and not each.call.is_neutral
    ]
    return [
        finding
        for finding in touching
        if not finding.call.to_normal and not any(finding.call.encloses(inner) for inner in holding)
    ]
