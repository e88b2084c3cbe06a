"""Quality metrics, and the limits that turn a metric into pass, review or fail."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from cghdesk.model.settings import Stored


class QcStatus(StrEnum):
    """From best to worst."""

    PASS = "pass"
    REVIEW = "review"
    FAIL = "fail"

    @property
    def severity(self) -> int:
        return list(QcStatus).index(self)


def worst(statuses: Iterable[QcStatus]) -> QcStatus:
    return max(statuses, key=lambda status: status.severity, default=QcStatus.PASS)


@dataclass(frozen=True, kw_only=True)
class QcLimit:
    name: str  # "dlrs" for the settings qc.dlrs_review and qc.dlrs_fail
    review: float
    fail: float
    low_is_bad: bool = False

    def judge(self, value: float) -> QcStatus:
        if self._is_beyond(value, self.fail):
            return QcStatus.FAIL
        if self._is_beyond(value, self.review):
            return QcStatus.REVIEW
        return QcStatus.PASS

    def _is_beyond(self, value: float, limit: float) -> bool:
        return value < limit if self.low_is_bad else value > limit

    def as_set_in(self, settings: Stored) -> "QcLimit":
        review = float(settings[f"qc.{self.name}_review"])
        fail = float(settings[f"qc.{self.name}_fail"])
        return replace(self, review=review, fail=fail)


def is_qc_limit(key: str) -> bool:
    """Whether a setting only judges a metric, and so has no part in computing one."""
    return key.startswith("qc.") and key.endswith(("_review", "_fail"))


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    value: float
    limit: QcLimit | None = None  # None for a metric that is shown but not judged

    @property
    def qc(self) -> QcStatus:
        return self.limit.judge(self.value) if self.limit else QcStatus.PASS

    @property
    def limit_text(self) -> str:
        if self.limit is None:
            return ""
        side = "below" if self.limit.low_is_bad else "above"
        return f"review {side} {self.limit.review:g}, fail {side} {self.limit.fail:g}"

    def judged_by(self, settings: Stored) -> "Metric":
        """The same value under the limits of other settings."""
        return replace(self, limit=self.limit.as_set_in(settings)) if self.limit else self
