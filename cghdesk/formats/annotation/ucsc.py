"""UCSC's own files: chrom.sizes or chromInfo, cytoBand, and the gene tables ncbiRefSeq and refGene."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cghdesk.formats.annotation.sources import NewTable, bad_line, provider_lines
from cghdesk.genome.build import provider_chromosome
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region

# chromInfo adds the sequence file's path.
SIZES = re.compile(r"(?P<chrom>\S+)\s+(?P<length>\d{1,10})(?:\t/\S*)?\s*")
BAND = re.compile(
    r"(?P<chrom>\S+)\t(?P<start>\d{1,10})\t(?P<end>\d{1,10})\t"
    r"(?P<band>\S*)\t(?P<stain>gneg|gpos\d*|acen|gvar|stalk)\s*"
)
TRANSCRIPT = re.compile(
    r"(?:\d+\t)?"  # UCSC's index bin
    r"(?P<accession>\S+)\t(?P<chrom>\S+)\t(?P<strand>[+-])\t"
    r"(?P<start>\d{1,10})\t(?P<end>\d{1,10})\t(?P<cds_start>\d{1,10})\t(?P<cds_end>\d{1,10})\t"
    r"\d+\t(?P<exon_starts>(?:\d{1,10},)+)\t(?P<exon_ends>(?:\d{1,10},)+)\t"
    r"\S*\t(?P<symbol>[^\t]+)\t.*"
)
_CURATED_PREFIX = "NM_"
_GENE_COLUMNS = ("chrom", "start", "end", "strand", "symbol", "transcript", "cds_start", "cds_end")


@dataclass(frozen=True, kw_only=True)
class _Transcript(Region):
    accession: str
    symbol: str
    strand: str
    cds_start: int
    cds_end: int
    exon_starts: str  # as UCSC lists them: "100,400,"
    exon_ends: str

    def gene_row(self) -> tuple[object, ...]:
        return self.chrom, self.start, self.end, self.strand, self.symbol, self.accession, self.cds_start, self.cds_end

    def exon_rows(self) -> list[tuple[object, ...]]:
        starts = self.exon_starts.rstrip(",").split(",")
        ends = self.exon_ends.rstrip(",").split(",")
        return [(self.chrom, start, end, self.symbol) for start, end in zip(starts, ends, strict=False)]


def read_sizes(path: Path, progress: Progress) -> list[NewTable]:
    lines = _placed_lines(path, SIZES, "a chromosome and its length", progress)
    rows = [(chrom, int(line["length"])) for chrom, line in lines]
    return [NewTable("chromosomes", ("chrom", "length"), rows)]


def read_bands(path: Path, progress: Progress) -> list[NewTable]:
    lines = _placed_lines(path, BAND, "a chromosome band", progress)
    rows = [(chrom, line["start"], line["end"], line["band"], line["stain"]) for chrom, line in lines]
    return [NewTable("cytobands", ("chrom", "start", "end", "band", "stain"), rows)]


def read_genes(path: Path, is_mane: Callable[[str], bool], progress: Progress) -> list[NewTable]:
    """Coding genes, each with its MANE transcript or else its longest. Predicted ones count only if all are."""
    lines = _placed_lines(path, TRANSCRIPT, "a transcript", progress)
    transcripts = (_parse_transcript(chrom, line) for chrom, line in lines)
    coding = [transcript for transcript in transcripts if transcript.cds_start < transcript.cds_end]
    curated = [transcript for transcript in coding if transcript.accession.startswith(_CURATED_PREFIX)]
    main = _main_at_each_locus(curated or coding, is_mane)
    genes = [transcript.gene_row() for transcript in main]
    exons = [row for transcript in main for row in transcript.exon_rows()]
    return [NewTable("genes", _GENE_COLUMNS, genes), NewTable("exons", ("chrom", "start", "end", "symbol"), exons)]


def _placed_lines(
    path: Path, layout: re.Pattern[str], expected: str, progress: Progress
) -> Iterator[tuple[str, re.Match[str]]]:
    """Each line's chromosome and fields. Lines on unplaced contigs and the mitochondrion are left out."""
    for number, line in provider_lines(path, progress):
        if line.startswith("#"):  # the Table Browser writes a header
            continue
        match = layout.fullmatch(line)
        if not match:
            raise bad_line(path, number, expected)
        if chrom := provider_chromosome(match["chrom"]):
            yield chrom, match


def _parse_transcript(chrom: str, line: re.Match[str]) -> _Transcript:
    return _Transcript(
        chrom=chrom,
        start=int(line["start"]),
        end=int(line["end"]),
        accession=line["accession"],
        symbol=line["symbol"],
        strand=line["strand"],
        cds_start=int(line["cds_start"]),
        cds_end=int(line["cds_end"]),
        exon_starts=line["exon_starts"],
        exon_ends=line["exon_ends"],
    )


def _main_at_each_locus(transcripts: list[_Transcript], is_mane: Callable[[str], bool]) -> list[_Transcript]:
    """Each reaches as far as its whole gene. A symbol may have several loci: X and Y, or the copies of a repeat."""
    by_symbol: dict[str, list[_Transcript]] = defaultdict(list)
    for transcript in sorted(transcripts, key=lambda each: (not is_mane(each.accession), -each.size, each.accession)):
        by_symbol[transcript.symbol].append(transcript)
    genes = []
    for waiting in by_symbol.values():
        while waiting:
            same_locus = [other for other in waiting if other.overlap(waiting[0])] or waiting[:1]
            start = min(other.start for other in same_locus)
            end = max(other.end for other in same_locus)
            genes.append(replace(waiting[0], start=start, end=end))
            waiting = [other for other in waiting[1:] if not other.overlap(genes[-1])]
    return genes
