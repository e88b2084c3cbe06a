"""A sample's report: as it was signed, or a draft of how it stands."""

from dataclasses import dataclass

from cghdesk.model.reports import Report
from cghdesk.model.results import Result
from cghdesk.model.samples import Sample
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import Cases, LoadedCase
from cghdesk.workflow.reporting.content import compose_report


@dataclass(frozen=True, eq=False)
class LoadedReport:
    """All that the pages are drawn from. For a signed sample none of it can change."""

    report: Report
    sample: Sample
    result: Result | None


class Reports:
    def __init__(self, project: Project, cases: Cases) -> None:
        self._project = project
        self._cases = cases

    def load(self, key: int) -> LoadedReport:
        loaded = self._cases.load(key)
        sample = loaded.case.sample
        if sample.signed:
            report = self._project.signed_report(sample) or self._signed_in_format_1(loaded)
        else:
            report = compose_report(loaded)
        return LoadedReport(report, sample, loaded.result)

    def _signed_in_format_1(self, loaded: LoadedCase) -> Report:
        """Format 1 stored no report, so one is made whose words owe nothing to the tables that are installed now.

        Its figures take their bands and genes from the installed genome, as they always did, until it can be stored.
        """
        sample = loaded.case.sample
        report = compose_report(loaded, with_dosage_tables=False)
        if not self._project.read_only and not self._project.has_old_format:
            self._project.keep_report(sample, report)
        return report
