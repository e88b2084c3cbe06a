"""What both parts of a report are made from."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from cghdesk.interpretation.evidence import Evidence
from cghdesk.interpretation.tumours.drivers import is_aimed
from cghdesk.interpretation.tumours.overview import TumourOverview
from cghdesk.model.ranking import ranked
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import Facts
from cghdesk.model.review import Finding
from cghdesk.model.verdict import Verdict
from cghdesk.workflow.cases import LoadedCase, chromosome_lengths

# With more findings than this, the report gives a summary and a table, as ISCN allows in place of a long string.
MOST_PLOTTED_FINDINGS = 12
_LEADING_FINDINGS = 5  # that are then still plotted


class Material:
    def __init__(self, loaded: LoadedCase, template: ReportTemplate, with_knowledge: bool) -> None:
        """Without knowledge, nothing is said or drawn that rests on the dosage and disease tables."""
        self.loaded = loaded
        self.template = template
        self.with_knowledge = with_knowledge
        self.case = loaded.case
        self.sample = loaded.case.sample
        self.genome = loaded.genome
        self.lengths = chromosome_lengths(loaded.design, loaded.genome) if loaded.design else {}

    @cached_property
    def reportable(self) -> list[Finding]:
        """The leading one first."""
        return ranked(finding for finding in self.sample.findings if finding.reportable)

    @cached_property
    def genome_wide(self) -> dict[str, list[Finding]]:
        """The reportable findings that are one with others, by their label and in genome order."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.sample.findings:
            if finding.reportable and finding.part_of:
                groups.setdefault(finding.part_of, []).append(finding)
        return groups

    @cached_property
    def single(self) -> list[Finding]:
        """The other reportable findings."""
        return [finding for finding in self.reportable if not finding.part_of]

    @property
    def is_summarized(self) -> bool:
        return len(self.single) > MOST_PLOTTED_FINDINGS

    @property
    def plotted(self) -> list[Finding]:
        if self.tumour:  # its whole chromosomes and arms show well enough along the genome
            return [each for each in self.reportable if each.cancer_genes and is_aimed(each.call)][:_LEADING_FINDINGS]
        return self.single[:_LEADING_FINDINGS] if self.is_summarized else self.single

    @property
    def tumour(self) -> TumourOverview | None:
        return self.loaded.tumour if self.with_knowledge and self.sample.verdict is not Verdict.NO_RESULT else None

    def evidence(self, finding: Finding) -> Evidence:
        return self.loaded.evidence(finding) if self.with_knowledge else Evidence()


def facts(rows: Mapping[str, str] | Sequence[tuple[str, str]], small: bool = False, paired: bool = False) -> Facts:
    """Those that have a text."""
    pairs = rows.items() if isinstance(rows, Mapping) else rows
    return Facts(tuple((name, text) for name, text in pairs if text), small, paired)


def time_text(stamp: str) -> str:
    """2026-01-05 10:00 (UTC+01:00), from ISO 8601."""
    return f"{stamp[:10]} {stamp[11:16]} (UTC{stamp[19:]})"
