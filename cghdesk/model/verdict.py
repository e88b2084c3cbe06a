"""The one rule for normal, abnormal, review and no result. Everything else only shows what it gives."""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from cghdesk.model.coverage import missing_autosomes, regions_without_data, sex_chromosomes_assessed
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Summary
from cghdesk.model.review import Finding


class Verdict(StrEnum):
    NORMAL = "normal"
    ABNORMAL = "abnormal"
    REVIEW = "review"
    NO_RESULT = "no_result"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


class Doubt(Enum):
    """A reason why a lack of calls does not make a sample normal."""

    QC = auto()
    OPEN_FINDING = auto()
    SEX_CONFLICT = auto()
    PARTIAL_GENOME = auto()
    AUTOSOMES_NOT_ASSESSED = auto()
    SEX_CHROMOSOMES_NOT_ASSESSED = auto()
    NO_DATA = auto()
    NO_RATIOS = auto()  # nothing was assessed but the alleles
    UNBALANCED = auto()  # for a parent's translocation, though the calls that say so are not reported


def decide_verdict(summary: Summary | None, findings: Sequence[Finding]) -> Verdict:
    """Normal is what is left when nothing is reportable and nothing is in doubt."""
    if summary is None or summary.qc is QcStatus.FAIL:
        return Verdict.NO_RESULT
    if any(finding.reportable for finding in findings):
        return Verdict.ABNORMAL
    if doubts_about(summary, findings):
        return Verdict.REVIEW
    return Verdict.NORMAL


def doubts_about(summary: Summary, findings: Sequence[Finding]) -> set[Doubt]:
    applies = {
        Doubt.QC: summary.qc is not QcStatus.PASS,
        Doubt.OPEN_FINDING: any(finding.is_open for finding in findings),
        Doubt.SEX_CONFLICT: summary.has_flag(FlagKind.SEX_CONFLICT),
        Doubt.PARTIAL_GENOME: summary.has_flag(FlagKind.PARTIAL_GENOME),
        Doubt.AUTOSOMES_NOT_ASSESSED: summary.has_ratios and bool(missing_autosomes(summary)),
        Doubt.SEX_CHROMOSOMES_NOT_ASSESSED: summary.has_ratios and not sex_chromosomes_assessed(summary),
        Doubt.NO_RATIOS: not summary.has_ratios,
        Doubt.NO_DATA: bool(regions_without_data(summary)),
        Doubt.UNBALANCED: summary.is_unbalanced and not any(finding.reportable for finding in findings),
    }
    return {doubt for doubt, found in applies.items() if found}
