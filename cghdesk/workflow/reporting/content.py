"""What a sample's report says: the result and its meaning first, and all else in an appendix."""

from dataclasses import replace

from cghdesk.model.report_template import ReportTemplate
from cghdesk.model.reports import Letterhead, Report, Signatures
from cghdesk.model.samples import Sample
from cghdesk.workflow.cases import LoadedCase
from cghdesk.workflow.laboratory.report_template import current_template
from cghdesk.workflow.reporting.appendix import appendix
from cghdesk.workflow.reporting.figure_data import cytoband_rows
from cghdesk.workflow.reporting.first_page import first_page
from cghdesk.workflow.reporting.material import Material, sample_title
from cghdesk.workflow.reporting.signatures import NOT_AUTHORISED, footer_mark, signatures_of, status_of

# Nobody signed the laboratory's present words or letterhead.
_FORMAT_1_TEMPLATE = ReportTemplate(
    countersignatures="",
    normal_meaning="",
    advice_if_normal="",
    advice_if_abnormal="",
    advice_if_uncertain="",
    advice_if_no_result="",
)


def compose_report(loaded: LoadedCase) -> Report:
    return _compose(Material(loaded, current_template(), with_knowledge=True))


def compose_format_1_report(loaded: LoadedCase) -> Report:
    """Format 1 stored no report, so this one's words owe nothing to the tables and the template of today."""
    return _compose(Material(loaded, _FORMAT_1_TEMPLATE, with_knowledge=False))


def with_check(report: Report, sample: Sample) -> Report:
    """A signed report with its second signature. All else stays as it was signed, whatever this computer's tables."""
    parts = []
    for part in report.parts:
        if isinstance(part, Letterhead):
            part = replace(part, status=status_of(sample))
        elif isinstance(part, Signatures):
            part = signatures_of(sample, part.roles)
        parts.append(part)
    return replace(report, parts=tuple(parts), footer=report.footer.removeprefix(NOT_AUTHORISED).removeprefix(" · "))


def _compose(material: Material) -> Report:
    sample = material.sample
    remarks = [
        footer_mark(sample),
        f"Amended, version {sample.version}" if sample.earlier_versions else "",
        material.template.footer,
    ]
    front = first_page(material)
    return Report(
        title=sample_title(sample),
        footer=" · ".join(filter(None, remarks)),
        parts=(*front, *appendix(material, front)),
        chromosome_lengths=material.lengths,
        cytobands=cytoband_rows(material.genome),
    )
