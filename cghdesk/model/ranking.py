"""The order in which a sample's findings deserve attention."""

from collections.abc import Iterable

from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.review import Finding
from cghdesk.model.triage import Group

_GROUP_PLACES = {group: place for place, group in enumerate(Group)}
# A call that nobody has classified may yet be the diagnosis, so it goes before one that is uncertain.
_CLASS_PLACES = {"pathogenic": 0, "tier 1": 0, "likely pathogenic": 1, "tier 2": 1, "": 2}
_UNTRIAGED_PRIORITY = 2


def triage_rank(finding: Finding) -> tuple[float, ...]:
    """Sort key that classifying and rejecting do not change, so that a list holds still while it is worked through."""
    reason = finding.call.reason
    return _rank(finding, falls_short=finding.falls_short or (reason is not None and reason.is_doubt))


def _rank(finding: Finding, falls_short: bool) -> tuple[float, ...]:
    """Among calls to report, priority goes before the fit with the phenotype. Among the others the fit goes first."""
    triage = finding.triage
    if triage is None:
        return int(not finding.is_called), _UNTRIAGED_PRIORITY, 0, 0, 0, 0, 0, -finding.call.size
    group = Group.REVIEW if falls_short and not triage.group.is_settled else triage.group
    first = triage.priority if group is Group.REPORT else 0
    call = finding.call
    # An aneuploidy is milder on X or Y, and as a mosaic.
    mildness = (not is_autosome(call.chrom), call.is_mosaic) if call.whole_chromosome else (False, False)
    return _GROUP_PLACES[group], first, -triage.fit, triage.priority, triage.place, *mildness, -call.size


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """As they stand now, with the leading finding first."""

    def rank(finding: Finding) -> tuple[float, ...]:
        class_place = _CLASS_PLACES.get(finding.assessment.classification, len(_CLASS_PLACES))
        return _GROUP_PLACES[finding.group], class_place, *_rank(finding, finding.falls_short)

    return sorted(findings, key=rank)
