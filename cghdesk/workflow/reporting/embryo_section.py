"""What an embryo's own report and its cycle's both say of a parent's translocation."""

from cghdesk.model.regions import size_text
from cghdesk.model.reports import Paragraph, Part, ReportTable, Style, TableCell, Tone
from cghdesk.model.translocations import SegmentReading, Segregation

CARRIER_LIMIT = "An array cannot tell an embryo that carries the balanced translocation from a normal one."


def segregation_section(segregation: Segregation) -> list[Part]:
    tone = Tone.REVIEW if segregation.is_balanced is None else Tone.PLAIN
    text = f"Parent's {segregation.translocation}: {segregation.product}."
    if segregation.is_balanced:
        text += f" {CARRIER_LIMIT}"
    rows = tuple(
        tuple(map(TableCell, (each.name, size_text(each.size), f"{each.probes:,}", copies_text(each))))
        for each in segregation.segments
    )
    return [
        Paragraph(text, Style.FINDING, tone),
        ReportTable(("Segment", "Size", "Probes", "Copies"), (1, 1, 1, 2), rows),
    ]


def copies_text(segment: SegmentReading) -> str:
    return "not seen" if segment.copies is None else f"{segment.copies:.2f} ± {segment.sd:.2f}"
