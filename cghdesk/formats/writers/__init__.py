"""Writers, one for each export."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cghdesk.formats.writers.bed import write_bed
from cghdesk.formats.writers.bedgraph import write_bedgraph
from cghdesk.formats.writers.delimited import export_csv, export_tsv, write_calls, write_candidates, write_samples
from cghdesk.formats.writers.exported import Exported
from cghdesk.formats.writers.probes import write_probes
from cghdesk.formats.writers.seg import export_seg, write_segments
from cghdesk.formats.writers.vcf import write_vcf
from cghdesk.formats.writers.xlsx import write_xlsx

__all__ = [
    "EXPORTS",
    "Export",
    "Exported",
    "write_calls",
    "write_candidates",
    "write_probes",
    "write_samples",
    "write_segments",
]


@dataclass(frozen=True)
class Export:
    label: str
    suffix: str
    per_sample: bool  # a file holds one sample
    write: Callable[[Path, Sequence[Exported]], None]


EXPORTS = {
    "tsv": Export("Calls, tab-separated", ".tsv", False, export_tsv),
    "csv": Export("Calls, comma-separated", ".csv", False, export_csv),
    "xlsx": Export("Excel workbook", ".xlsx", False, write_xlsx),
    "seg": Export("Segments for IGV (SEG)", ".seg", False, export_seg),
    "bed": Export("Calls as BED", ".bed", True, write_bed),
    "bedgraph": Export("Segments as bedGraph", ".bedgraph", True, write_bedgraph),
    "vcf": Export("Calls as VCF 4.4", ".vcf", True, write_vcf),
}
