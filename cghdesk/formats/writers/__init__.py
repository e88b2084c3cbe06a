"""Writers, one for each export."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cghdesk.formats.writers.alleles import write_alleles
from cghdesk.formats.writers.bed import write_bed
from cghdesk.formats.writers.bedgraph import write_bedgraph
from cghdesk.formats.writers.delimited import write_calls, write_calls_csv, write_samples, write_samples_csv
from cghdesk.formats.writers.exported import Exported, has_probe_ratios
from cghdesk.formats.writers.probes import write_probes
from cghdesk.formats.writers.seg import write_segments
from cghdesk.formats.writers.vcf import write_vcf, write_vcf_del_dup
from cghdesk.formats.writers.xlsx import write_xlsx
from cghdesk.model.results import Summary

__all__ = ["EXPORTS", "Export", "Exported", "SamplesTable", "Writer"]

Writer = Callable[[Path, Sequence[Exported]], None]


@dataclass(frozen=True)
class SamplesTable:
    """Goes beside a format that has no room for a sample's status. Without it, a failure would look like no calls."""

    suffix: str
    write: Writer

    def path_beside(self, path: Path) -> Path:
        return path.parent / f"{path.stem}.samples{self.suffix}"


@dataclass(frozen=True)
class Export:
    label: str
    suffix: str
    write: Writer
    per_sample: bool = False  # a file holds one sample
    per_build: bool = False  # the format has no place for a build, so a file holds the samples of one
    stem: str = "calls"  # of the file that holds them all
    subfolder: str = ""  # for files that would otherwise take the names of other exports
    samples_table: SamplesTable | None = None
    can_hold: Callable[[Summary], bool] | None = None  # of a table of markers: whether a result has any for it


_SAMPLES_TSV = SamplesTable(".tsv", write_samples)
_SAMPLES_CSV = SamplesTable(".csv", write_samples_csv)
EXPORTS = {
    "tsv": Export("Calls, tab-separated", ".tsv", write_calls, samples_table=_SAMPLES_TSV),
    "csv": Export("Calls, comma-separated", ".csv", write_calls_csv, samples_table=_SAMPLES_CSV),
    "xlsx": Export("Excel workbook", ".xlsx", write_xlsx),
    "seg": Export(
        "Segments for IGV (SEG)",
        ".seg",
        write_segments,
        per_build=True,
        stem="segments",
        samples_table=_SAMPLES_TSV,
    ),
    "bed": Export("Calls as BED", ".bed", write_bed, per_sample=True),
    "bedgraph": Export("Segments as bedGraph", ".bedgraph", write_bedgraph, per_sample=True),
    "vcf": Export("Calls as VCF 4.4", ".vcf", write_vcf, per_sample=True),
    "vcf-del-dup": Export(
        "Calls as VCF 4.4 with DEL and DUP, for AnnotSV",
        ".vcf",
        write_vcf_del_dup,
        per_sample=True,
        subfolder="del-dup",
    ),
    "probes": Export(
        "Probes, after each stage", ".tsv", write_probes, per_sample=True, subfolder="probes", can_hold=has_probe_ratios
    ),
    "alleles": Export(
        "Alleles and genotypes, which identify the person",
        ".tsv",
        write_alleles,
        per_sample=True,
        subfolder="alleles",
        can_hold=lambda summary: summary.alleles is not None,
    ),
}
