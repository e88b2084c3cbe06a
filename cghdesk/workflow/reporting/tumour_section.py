"""A tumour on a report's first page: its karyotype in brief, the genome with its drivers, and its cancer genes."""

from collections.abc import Sequence

from cghdesk.genome.cancer_genes import Listing
from cghdesk.interpretation.tumours.gene_status import GeneState, GeneStatus
from cghdesk.interpretation.tumours.overview import TumourOverview
from cghdesk.model.reports import (
    DIRECTION_TONES,
    GenomeFigures,
    Heading,
    Paragraph,
    Part,
    ReportTable,
    Style,
    TableCell,
    Tone,
)
from cghdesk.model.words import first_few, with_capital
from cghdesk.workflow.reporting.material import facts

_MOST_TABLED_DRIVERS = 8
_MOST_LISTED_GENES = 90
_LISTS = {
    GeneState.AMPLIFICATION: "Also amplified",
    GeneState.HOMOZYGOUS_LOSS: "Also homozygous",
    GeneState.LOSS: "Also lost",
    GeneState.GAIN: "Also gained",
    GeneState.LOH: "Also LOH",
    GeneState.OPEN: "Open",
    GeneState.NOT_REPORTED: "Not reported",
    GeneState.NO_CHANGE: "No change",
    GeneState.NO_LARGE_CHANGE: "No large change",
    GeneState.NOT_COVERED: "Not covered",
    GeneState.NOT_ASSESSED: "Not assessed",
}
_MEANINGS = {
    GeneState.NOT_REPORTED: "A change that was set aside: ",
    GeneState.NO_LARGE_CHANGE: "A change of the gene alone might not show: ",
    GeneState.NOT_COVERED: "No probe in the gene: ",
}


def tumour_section(overview: TumourOverview) -> list[Part]:
    asked_for = [status for status in overview.genes if status.is_changed and status.gene.listing is Listing.PANEL]
    drivers = [status for status in overview.genes if status.is_driver][:_MOST_TABLED_DRIVERS]
    drivers += [status for status in asked_for if status not in drivers][:_MOST_TABLED_DRIVERS]
    others = [status for status in overview.genes if status not in drivers]
    lists = {}
    for state, title in _LISTS.items():
        if own := [status for status in others if status.state is state]:
            symbols = sorted(status.gene.symbol for status in own)
            lists[title] = _meaning(state, own) + first_few(symbols, _MOST_LISTED_GENES)
    return [
        facts(overview.facts, small=True),
        GenomeFigures(with_karyogram=False, with_labels=True),
        Heading("Cancer genes"),
        *([_gene_table(drivers)] if drivers else []),
        facts(lists, small=True),
        Paragraph(overview.genes_note, Style.SMALL, Tone.FAINT if overview.genes else Tone.REVIEW),
    ]


def _meaning(state: GeneState, statuses: Sequence[GeneStatus]) -> str:
    if state is GeneState.NOT_ASSESSED:
        return f"{', or '.join(dict.fromkeys(status.remark for status in statuses)).capitalize()}: "
    return _MEANINGS.get(state, "")


def gene_appendix(overview: TumourOverview) -> list[Part]:
    return [Heading(f"Cancer genes ({len(overview.genes):,})"), _gene_table(overview.genes)] if overview.genes else []


def _gene_table(statuses: Sequence[GeneStatus]) -> ReportTable:
    rows = []
    for status in statuses:
        tone = DIRECTION_TONES[status.call_type.direction] if status.is_changed else Tone.PLAIN
        row = (
            TableCell(status.gene.symbol, bold=status.is_driver),
            TableCell(with_capital(status.state), tone, bold=status.is_driver),
            TableCell(status.copies_text),
            TableCell(f"{status.probes:,}"),
            TableCell(status.detail),
        )
        rows.append(row)
    return ReportTable(("Gene", "Status", "Copies", "Probes", "Change"), (70, 105, 110, 45, 350), tuple(rows))
