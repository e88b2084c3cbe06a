"""The cohort's two tables: cancer genes by sample, and recurrent regions."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.gui.theme import Theme, blend
from cghdesk.gui.widgets.table import Cell
from cghdesk.interpretation.tumours.gene_status import GeneState, GeneStatus
from cghdesk.interpretation.tumours.recurrence import MOST_FALSE
from cghdesk.model.chromosomes import order
from cghdesk.model.regions import Region, size_text
from cghdesk.model.samples import Sample
from cghdesk.model.words import counted, first_few
from cghdesk.workflow.cohorts import GeneGrid, Recurrence, compared_samples, groups_of

_SIGNS = {
    GeneState.AMPLIFICATION: "amp",
    GeneState.HOMOZYGOUS_LOSS: "×0",
    GeneState.LOSS: "−",
    GeneState.GAIN: "+",
    GeneState.LOH: "LOH",
    GeneState.OPEN: "!",
    GeneState.NOT_REPORTED: "o",
    GeneState.NO_CHANGE: "",
    GeneState.NO_LARGE_CHANGE: "·",
    GeneState.NOT_COVERED: "·",
    GeneState.NOT_ASSESSED: "?",
}
_NAMED = 6
# The share of its colour that a cell's background has.
_STRONG = 0.6
_PALE = 0.25


@dataclass(frozen=True, kw_only=True)
class CohortTable:
    titles: list[str]
    rows: list[list[Cell]]
    note: str
    samples: list[int | None]  # the key that a click on each row shows
    row_places: Sequence[Region] = ()
    column_places: Sequence[Region | None] = ()


def gene_table(grid: GeneGrid, theme: Theme) -> CohortTable:
    """The first row counts the tumours that each gene drives."""
    rows = sorted(grid.rows, key=lambda row: (row[0].details.group, [not status.is_driver for status in row[1]]))
    counts = [sum(statuses[column].is_driver for _, statuses in rows) for column in range(len(grid.genes))]
    cells = [[Cell("Driver in", bold=True), Cell(), *(Cell(str(count), bold=True, centred=True) for count in counts)]]
    cells += [
        [Cell(sample.name), Cell(sample.details.group), *(_gene_cell(status, theme) for status in statuses)]
        for sample, statuses in rows
    ]
    return CohortTable(
        titles=["Sample", "Group", *(gene.symbol for gene in grid.genes), ""],
        rows=[[*row, Cell()] for row in cells],
        note="· few probes or none;  ! open;  o not reported;  ? not assessed"
        if grid.genes
        else "No tumour here has a driver gene.",
        samples=[None, *(sample.id for sample, _ in rows)],
        column_places=[None, None, *grid.genes, None],
    )


def _gene_cell(status: GeneStatus, theme: Theme) -> Cell:
    background = None
    if status.is_changed:
        is_extreme = status.state in (GeneState.AMPLIFICATION, GeneState.HOMOZYGOUS_LOSS)
        colour = theme.call_type(status.call_type)
        background = blend(colour, theme.paper, _STRONG if is_extreme else _PALE)
    tip = f"{status.gene.symbol}: {status.state}. {status.detail}"
    return Cell(_SIGNS[status.state], background=background, bold=status.is_driver, tip=tip, centred=True)


def recurrence_table(recurrences: Sequence[Recurrence], samples: Sequence[Sample], theme: Theme) -> CohortTable:
    samples = compared_samples(samples)
    groups = {group: sum(sample.details.group == group for sample in samples) for group in groups_of(samples)}
    rows = []
    for each in recurrences:
        region = each.region
        place = (order(region.chrom), region.start)
        names = first_few([sample.name for sample in each.carriers], _NAMED)
        in_groups = [sum(sample.details.group == group for sample in each.carriers) for group in groups]
        row = [
            Cell(region.type.label.capitalize(), colour=theme.call_type(region.type), bold=True),
            Cell(each.bands or region.locus, place, tip=region.locus),
            Cell(size_text(region.size), region.size),
            Cell(f"{len(each.carriers)} of {len(samples)}", len(each.carriers), tip=names),
            Cell(f"{region.q:.1g}", region.q),
            *(Cell(f"{count} of {size}", count) for count, size in zip(in_groups, groups.values(), strict=True)),
            Cell(", ".join(each.genes)),
        ]
        rows.append(row)
    return CohortTable(
        titles=["Change", "Peak", "Size", "Samples", "FDR", *groups, "Cancer genes"],
        rows=rows,
        note=f"{counted(len(rows), 'region')} at a false discovery rate of {MOST_FALSE:.0%} or less",
        samples=[each.carriers[0].id for each in recurrences],
        row_places=[each.region for each in recurrences],
    )
