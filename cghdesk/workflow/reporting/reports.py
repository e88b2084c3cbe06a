"""A sample's report: as it was signed, now or earlier, or a draft of how it stands."""

from dataclasses import dataclass

from cghdesk.model.reports import Report
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import Cases, LoadedCase
from cghdesk.workflow.reporting.content import compose_format_1_report, compose_report


@dataclass(frozen=True, eq=False)
class LoadedReport:
    """All that the pages are drawn from. Once it has been signed, none of it can change."""

    report: Report
    findings: tuple[Finding, ...]
    result: Result | None


class Reports:
    def __init__(self, project: Project, cases: Cases) -> None:
        self._project = project
        self._cases = cases

    def load(self, key: int, version: int | None = None) -> LoadedReport:
        """Versions count from 1. Without one, the latest."""
        sample = self._project.sample(key)
        if version is not None and version != sample.version:
            return LoadedReport(*self._project.earlier_report(sample, sample.earlier_versions[version - 1].revision))
        loaded = self._cases.load(key)
        sample = loaded.case.sample
        if sample.signed:
            report = self._project.signed_report(sample) or self._signed_in_format_1(loaded)
        else:
            report = compose_report(loaded)
        return LoadedReport(report, sample.findings, loaded.result)

    def _signed_in_format_1(self, loaded: LoadedCase) -> Report:
        """Its figures take their bands and genes from the installed genome until it can be stored."""
        report = compose_format_1_report(loaded)
        if not self._project.read_only and not self._project.has_old_format:
            self._project.keep_report(loaded.case.sample, report)
        return report
