"""What must not be overlooked about a sample."""

from dataclasses import dataclass

from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict

EARLIER_CALLER = "That version could read an abnormal or broken array as normal. Run the sample again."


@dataclass(frozen=True)
class Alert:
    title: str
    detail: str
    qc: QcStatus
    kind: FlagKind | None = None  # of the flag that raised it


def is_normal_by_earlier_caller(sample: Sample) -> bool:
    """Only a result of version 0.1.0 has no response."""
    return sample.verdict is Verdict.NORMAL and sample.summary is not None and sample.summary.response is None


def alerts_of(sample: Sample) -> list[Alert]:
    """A failure, or else each flag that bears on QC, an assumed dye, an outdated result, and the metrics that fail."""
    if sample.message:
        return [Alert("Failed", sample.message, QcStatus.FAIL)]
    alerts = [
        Alert(flag.title, flag.detail, flag.qc, flag.kind)
        for flag in sample.flags
        if flag.qc is not QcStatus.PASS or flag.kind is FlagKind.DYE_ASSUMED
    ]
    if sample.sent_back:
        alerts.append(Alert("Sent back", sample.sent_back, QcStatus.REVIEW))
    if is_normal_by_earlier_caller(sample):
        alerts.append(Alert("Analysed by version 0.1.0", EARLIER_CALLER, QcStatus.REVIEW))
    metrics = sample.summary.metrics if sample.summary else ()
    if failed := [metric for metric in metrics if metric.qc is QcStatus.FAIL]:
        detail = "; ".join(f"{metric.label} {metric.value:.3g} ({metric.limit_text})" for metric in failed)
        alerts.append(Alert("Failed QC", detail, QcStatus.FAIL))
    return alerts
