"""What a report's first page and its appendix are made from, and the pieces that every report shares."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

from cghdesk.genome.build import ASSEMBLIES
from cghdesk.interpretation.evidence import Evidence
from cghdesk.interpretation.tumours.drivers import is_aimed
from cghdesk.interpretation.tumours.overview import TumourOverview
from cghdesk.model.alleles import Platform
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.qc import QcStatus
from cghdesk.model.ranking import ranked
from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import Facts, ReportTable, TableCell
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.workflow.cases import LoadedCase, chromosome_lengths

# With more findings than this, the report gives a summary and a table, as ISCN allows in place of a long string.
_MOST_PLOTTED_FINDINGS = 12
_LEADING_FINDINGS = 5  # that are then still plotted
_STOCK_TITLES = {Platform.SNP_ARRAY: "SNP array report", Platform.ALLELES_ALONE: "Genotype report"}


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
        """The calls that are reported as one finding, such as a triploidy, by its label and in genome order."""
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
        return len(self.single) > _MOST_PLOTTED_FINDINGS

    @property
    def plotted(self) -> list[Finding]:
        if self.tumour:  # its whole chromosomes and arms show well enough along the genome
            return [each for each in self.reportable if each.cancer_genes and is_aimed(each.call)][:_LEADING_FINDINGS]
        return self.single[:_LEADING_FINDINGS] if self.is_summarized else self.single

    @property
    def tumour(self) -> TumourOverview | None:
        return self.loaded.tumour if self.with_knowledge and self.sample.verdict is not Verdict.NO_RESULT else None

    @property
    def leading_flags(self) -> list[Flag]:
        """Those for the first page. The appendix has the others."""
        always = (FlagKind.DYE_ASSUMED, FlagKind.SIMULATED)
        return [flag for flag in self.sample.flags if flag.qc is not QcStatus.PASS or flag.kind in always]

    def evidence(self, finding: Finding) -> Evidence:
        return self.loaded.evidence(finding) if self.with_knowledge else Evidence()


def facts(rows: Mapping[str, str] | Sequence[tuple[str, str]], small: bool = False, paired: bool = False) -> Facts:
    """Rows without a text are left out."""
    pairs = rows.items() if isinstance(rows, Mapping) else rows
    return Facts(tuple((name, text) for name, text in pairs if text), small, paired)


def table(widths: Mapping[str, float], rows: Sequence[Sequence[TableCell]]) -> ReportTable:
    """`widths` has each column's, by its title. Columns without a text are left out."""
    kept = [any(row[column].text for row in rows) for column in range(len(widths))]
    return ReportTable(
        titles=tuple(compress(widths, kept)),
        widths=tuple(compress(widths.values(), kept)),
        rows=tuple(tuple(compress(row, kept)) for row in rows),
    )


def report_title(template: ReportTemplate, samples: Sequence[Sample]) -> str:
    """The laboratory's own title, or else the stock one of the samples' platform."""
    platforms = {sample.summary.platform for sample in samples if sample.summary}
    if template.title == ReportTemplate().title and len(platforms) == 1:
        return _STOCK_TITLES.get(platforms.pop(), template.title)
    return template.title


def sample_title(sample: Sample) -> str:
    return " · ".join(dict.fromkeys(filter(None, [sample.name, sample.details.identifier])))


def build_text(sample: Sample) -> str:
    """GRCh37 (hg19)."""
    build = sample.summary.genome if sample.summary else ""
    return f"{ASSEMBLIES[build]} ({build})" if build in ASSEMBLIES else build or sample.genome or "not known"


def time_text(stamp: str) -> str:
    """2026-01-05 10:00 (UTC+01:00), from ISO 8601."""
    return f"{stamp[:10]} {stamp[11:16]} (UTC{stamp[19:]})"
