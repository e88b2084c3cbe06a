"""Tells the runs of homozygosity that a person was born with from a tumour's LOH, where no matched normal does.

In a nearly pure tumour the alleles of both look the same, but their ends differ. A tumour loses an allele with a change
of copies, or by a recombination that reaches to the chromosome's end. An inborn run ends anywhere.
"""

from cghdesk.engine.calling.allele_context import AlleleContext
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.alleles import MB

_LEAST_FLANK = 60  # markers
_SAME_COPIES = 0.5  # of one copy in every tumour cell


def inborn_runs(context: AlleleContext) -> list[slice]:
    """The long homozygous stretches at whose two ends only the alleles change.

    Where those hold much of the genome, a stretch that reaches a chromosome's end may be one more of them.
    """
    positions = context.measurer.positions
    enclosed: list[slice] = []
    terminal: list[slice] = []
    for rows in context.alleles.homozygous:
        if context.size_of(rows) >= context.rules.counted_run_mb * MB:
            ends = _inner_ends(context, rows)
            if ends and all(_only_alleles_change(context, inside, outside) for inside, outside in ends):
                (enclosed if len(ends) == 2 else terminal).append(rows)
    spans = [positions.span(rows) for rows in enclosed]
    percent = 100 * sum(span.size for span in spans) / sum(zone.size for zone in context.measurer.zones)
    is_widespread = len({span.chrom for span in spans}) > 1 and percent >= context.rules.reported_percent
    return enclosed + terminal if is_widespread else enclosed


def _inner_ends(context: AlleleContext, rows: slice) -> list[tuple[slice, slice]]:
    """The rows just inside and just outside each end of a stretch that is not at its chromosome's end.

    They are so many that the short runs which everyone has cannot fill them.
    """
    positions = context.measurer.positions
    chromosome = positions.on(positions.chrom_of(rows.start))
    flank = max(round(context.rules.counted_run_mb * MB / spacing_of(positions).usual), _LEAST_FLANK)
    inner = min(flank, rows.stop - rows.start)
    ends = []
    if rows.start - flank >= chromosome.start:
        ends.append((slice(rows.start, rows.start + inner), slice(rows.start - flank, rows.start)))
    if rows.stop + flank <= chromosome.stop:
        ends.append((slice(rows.stop - inner, rows.stop), slice(rows.stop, rows.stop + flank)))
    return ends


def _only_alleles_change(context: AlleleContext, inside: slice, outside: slice) -> bool:
    """Whether the rows outside have a second allele, and as many copies as those inside."""
    measurer = context.measurer
    inner = measurer.level_of(inside)
    outer = measurer.level_of(outside)
    assert inner is not None and outer is not None
    one_copy = measurer.solution.step if measurer.solution else 1
    step = abs(inner.zone.copies_at(inner.log2) - outer.zone.copies_at(outer.log2))
    return step < _SAME_COPIES * one_copy and not context.alleles.shares.balance(outside).is_homozygous
