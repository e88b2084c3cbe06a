"""What must not be overlooked about a sample."""

from dataclasses import dataclass

from cghdesk.model.flags import FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample


@dataclass(frozen=True)
class Alert:
    title: str
    detail: str
    qc: QcStatus
    kind: FlagKind | None = None  # of the flag that raised it


def alerts_of(sample: Sample) -> list[Alert]:
    """A failure, or else each flag that bears on QC, an assumed dye, and the metrics that fail."""
    if sample.message:
        return [Alert("Failed", sample.message, QcStatus.FAIL)]
    alerts = [
        Alert(flag.title, flag.detail, flag.qc, flag.kind)
        for flag in sample.flags
        if flag.qc is not QcStatus.PASS or flag.kind is FlagKind.DYE_ASSUMED
    ]
    metrics = sample.summary.metrics if sample.summary else ()
    if failed := [metric for metric in metrics if metric.qc is QcStatus.FAIL]:
        detail = "; ".join(f"{metric.label} {metric.value:.3g} ({metric.limit_text})" for metric in failed)
        alerts.append(Alert("Failed QC", detail, QcStatus.FAIL))
    return alerts
