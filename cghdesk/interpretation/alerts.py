"""What must not be overlooked about a sample."""

from dataclasses import dataclass

from cghdesk.model.families import Comparison, Descent, Kinship, Relation
from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict

EARLIER_CALLER = "That version could read an abnormal or broken array as normal. Run the sample again."
_OF_ONE_PARENT = {Relation.MOTHER: "an ovarian teratoma", Relation.FATHER: "a dispermic mole"}


@dataclass(frozen=True)
class Alert:
    title: str
    detail: str
    qc: QcStatus
    kind: FlagKind | None = None  # of the flag that raised it


def is_normal_by_earlier_caller(sample: Sample) -> bool:
    """Only a result of version 0.1.0 has no response."""
    return sample.verdict is Verdict.NORMAL and sample.summary is not None and sample.summary.response is None


def identity_problem(comparison: Comparison, descent: Descent) -> str:
    """For the analyst alone. It may tell of misattributed parentage, so no report or export has it."""
    parent = comparison.parent
    if comparison.kinship is Kinship.MISMATCH:
        misfit = (
            f"The genotypes of the {parent}'s sample do not fit: they share no allele with this one at "
            f"{comparison.conflicts / comparison.markers:.1%} of {comparison.markers:,} markers."
        )
        if sole := next((each.parent for each in descent.comparisons if each.has_all_alleles), None):
            return (
                f"{misfit} The {sole} alone has all of this sample's alleles, so both sets may be the {sole}'s, as in "
                f"{_OF_ONE_PARENT[sole]} or a genome-wide disomy."
            )
        return (
            f"{misfit} Rule out a sample swap, another relative's sample, or two platforms that name the alleles "
            "differently."
        )
    if comparison.kinship is Kinship.SAME_PERSON:
        return f"The {parent}'s sample has the same genotypes as this one."
    return f"The {parent}'s sample is of the other sex. Were the parents exchanged?" if comparison.has_other_sex else ""


def identity_problems(sample: Sample) -> list[str]:
    return list(filter(None, (identity_problem(each, sample.descent) for each in sample.descent.comparisons)))


def alerts_of(sample: Sample) -> list[Alert]:
    """A failure, or else each flag that bears on QC, an assumed dye, an outdated result, and the metrics that fail."""
    if sample.message:
        return [Alert("Failed", sample.message, QcStatus.FAIL)]
    alerts = [
        Alert(flag.title, flag.detail, flag.qc, flag.kind)
        for flag in sample.flags
        if flag.qc is not QcStatus.PASS or flag.kind is FlagKind.DYE_ASSUMED
    ]
    alerts += [Alert("Identity problem", problem, QcStatus.REVIEW) for problem in identity_problems(sample)]
    if sample.sent_back:
        alerts.append(Alert("Sent back", sample.sent_back, QcStatus.REVIEW))
    if is_normal_by_earlier_caller(sample):
        alerts.append(Alert("Analysed by version 0.1.0", EARLIER_CALLER, QcStatus.REVIEW))
    metrics = sample.summary.metrics if sample.summary else ()
    if failed := [metric for metric in metrics if metric.qc is QcStatus.FAIL]:
        detail = "; ".join(f"{metric.label} {metric.value:.3g} ({metric.limit_text})" for metric in failed)
        alerts.append(Alert("Failed QC", detail, QcStatus.FAIL))
    return alerts
