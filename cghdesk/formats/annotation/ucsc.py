"""UCSC's own files: chrom.sizes or chromInfo, cytoBand, and the gene tables ncbiRefSeq and refGene."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cghdesk.formats.annotation.sources import NewTable, bad_line, lines_of
from cghdesk.genome.build import placed
from cghdesk.model.progress import Progress
from cghdesk.model.regions import Region

SIZES = re.compile(r"(\S+)\s+(\d{1,10})(?:\t/\S*)?\s*")  # chromInfo adds the sequence file's path
BAND = re.compile(r"(\S+)\t(\d{1,10})\t(\d{1,10})\t(\S*)\t(gneg|gpos\d*|acen|gvar|stalk)\s*")
TRANSCRIPT = re.compile(
    r"(?:\d+\t)?(?P<name>\S+)\t(?P<chrom>\S+)\t(?P<strand>[+-])\t(?P<limits>(?:\d{1,10}\t){4})\d+\t"
    r"(?P<starts>(?:\d{1,10},)+)\t(?P<ends>(?:\d{1,10},)+)\t\S*\t(?P<symbol>[^\t]+)\t.*"
)


def _matches(path: Path, layout: re.Pattern[str], expected: str, progress: Progress) -> Iterator[re.Match[str]]:
    for number, line in lines_of(path, progress):
        if not line.startswith("#"):  # the Table Browser writes a header
            if not (match := layout.fullmatch(line)):
                raise bad_line(path, number, expected)
            yield match


def read_sizes(path: Path, progress: Progress) -> list[NewTable]:
    found = _matches(path, SIZES, "a chromosome and its length", progress)
    rows = [(chrom, int(match[2])) for match in found if (chrom := placed(match[1]))]
    return [NewTable("chromosomes", ("chrom", "length"), rows)]


def read_bands(path: Path, progress: Progress) -> list[NewTable]:
    found = _matches(path, BAND, "a chromosome band", progress)
    rows = [(chrom, *match.groups()[1:]) for match in found if (chrom := placed(match[1]))]
    return [NewTable("cytobands", ("chrom", "start", "end", "band", "stain"), rows)]


@dataclass(frozen=True)
class _Transcript(Region):
    cds_start: int
    cds_end: int
    fields: re.Match[str]


def read_genes(path: Path, progress: Progress) -> list[NewTable]:
    """Coding genes, each with its longest transcript. Predicted transcripts count only in a table with no other."""
    coding = []
    for match in _matches(path, TRANSCRIPT, "a transcript", progress):
        start, end, cds_start, cds_end = map(int, match["limits"].split())
        if (chrom := placed(match["chrom"])) and cds_start < cds_end:
            coding.append(_Transcript(chrom, start, end, cds_start, cds_end, match))
    curated = [transcript for transcript in coding if transcript.fields["name"].startswith("NM_")]

    # A symbol may have several places: X and Y, or the copies of a repeat.
    kept: dict[str, list[_Transcript]] = defaultdict(list)
    for transcript in sorted(curated or coding, key=lambda transcript: (-transcript.size, transcript.fields["name"])):
        others = kept[transcript.fields["symbol"]]
        if not any(map(transcript.overlap, others)):
            others.append(transcript)
    genes, exons = [], []
    for symbol, transcripts in kept.items():
        for one in transcripts:
            strand, name, starts, ends = one.fields.group("strand", "name", "starts", "ends")
            genes.append((one.chrom, one.start, one.end, strand, symbol, name, one.cds_start, one.cds_end))
            spans = zip(starts.split(",")[:-1], ends.split(",")[:-1], strict=False)
            exons += [(one.chrom, first, last, symbol) for first, last in spans]
    return [
        NewTable("genes", ("chrom", "start", "end", "strand", "symbol", "transcript", "cds_start", "cds_end"), genes),
        NewTable("exons", ("chrom", "start", "end", "symbol"), exons),
    ]
