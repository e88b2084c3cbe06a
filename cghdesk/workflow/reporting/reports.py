"""A sample's report: as it was signed, now or earlier, or a draft of how it stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.model.cycles import Cycle, cycle_of, cycles_of
from cghdesk.model.errors import ExportError
from cghdesk.model.reports import Report
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import Cases, LoadedCase
from cghdesk.workflow.laboratory.report_template import current_template
from cghdesk.workflow.reporting.content import compose_format_1_report, compose_report
from cghdesk.workflow.reporting.cycle_report import compose_cycle_report


@dataclass(frozen=True, eq=False)
class LoadedReport:
    """All that the pages are drawn from. Once it has been signed, none of it can change."""

    report: Report
    findings: tuple[Finding, ...]
    result: Result | None
    embryos: tuple[LoadedCase, ...] = ()  # of a cycle, those that have a result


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

    def load_cycle(self, key: int) -> LoadedReport:
        """Of the cycle of one embryo, as its embryos now stand."""
        with self._project.lock:
            cycle = cycle_of(key, self._project.samples.values())
            if cycle is None:
                raise ExportError(f"{self._project.sample(key).name} is not an embryo.")
            embryos = [self._cases.load(embryo.id) for embryo in cycle.embryos]
            cycles = cycles_of(self._project.samples.values())
        namesakes = sum(len(each.embryos) for each in cycles if each.name.casefold() == cycle.name.casefold())
        cases = [embryo.case for embryo in embryos]
        report = compose_cycle_report(cycle, cases, namesakes - len(cycle.embryos), current_template())
        return LoadedReport(report, (), None, tuple(embryo for embryo in embryos if embryo.result))

    def whole_cycles_among(self, keys: Sequence[int]) -> list[Cycle]:
        """Those of which every embryo that was analysed is among the samples."""
        return [
            cycle
            for cycle in cycles_of(self._project.samples.values())
            if (analysed := {embryo.id for embryo in cycle.embryos if embryo.summary}) and analysed <= set(keys)
        ]

    def _signed_in_format_1(self, loaded: LoadedCase) -> Report:
        """Its figures take their bands and genes from the installed genome until it can be stored."""
        report = compose_format_1_report(loaded)
        if not self._project.read_only and not self._project.has_old_format:
            self._project.keep_report(loaded.case.sample, report)
        return report
