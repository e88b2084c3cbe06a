"""A gene's main transcript, and the parts of it that a region takes."""

from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.model.regions import Region


@dataclass(frozen=True, kw_only=True)
class Transcript:
    symbol: str
    is_reverse: bool  # on the minus strand
    exons: tuple[Region, ...]  # from 5' to 3'
    coding_span: Region  # from the start codon to the stop codon, with the introns between

    def exons_in(self, region: Region) -> list[int]:
        """The numbers, from 1, of the exons that the region touches."""
        return [number for number, exon in enumerate(self.exons, 1) if region.overlap(exon)]

    def has_coding_sequence_in(self, region: Region) -> bool:
        start = max(region.start, self.coding_span.start)
        end = min(region.end, self.coding_span.end)
        return any(exon.overlap(Region(region.chrom, start, end)) for exon in self.exons)

    def five_prime_end_in(self, region: Region) -> bool:
        """For a region that overlaps the transcript."""
        return self._right_end_in(region) if self.is_reverse else self._left_end_in(region)

    def three_prime_end_in(self, region: Region) -> bool:
        """For a region that overlaps the transcript."""
        return self._left_end_in(region) if self.is_reverse else self._right_end_in(region)

    def _left_end_in(self, region: Region) -> bool:
        return all(region.start <= exon.start for exon in self.exons)

    def _right_end_in(self, region: Region) -> bool:
        return all(exon.end <= region.end for exon in self.exons)


def main_transcript(symbol: str, region: Region, genome: Genome) -> Transcript | None:
    """Of the gene with this symbol that overlaps the region. None unless the genome has its coding sequence."""
    genes = genome.track("genes")
    exon_track = genome.track("exons")
    if not genes or not exon_track or "cds_start" not in genes or "cds_end" not in genes:
        return None
    row = next((row for row in genes.overlapping(region) if genes["symbol"][row] == symbol), None)
    if row is None:
        return None
    is_coding = genes["cds_start"][row] < genes["cds_end"][row]  # false for NaN too
    if not is_coding:
        return None

    exon_rows = exon_track.overlapping(genes.region(row))
    exon_rows = exon_rows[exon_track["symbol"][exon_rows] == symbol]
    is_reverse = genes["strand"][row] == "-"
    if is_reverse:
        exon_rows = exon_rows[::-1]
    return Transcript(
        symbol=symbol,
        is_reverse=is_reverse,
        exons=tuple(exon_track.region(exon_row) for exon_row in exon_rows),
        coding_span=Region(region.chrom, int(genes["cds_start"][row]), int(genes["cds_end"][row])),
    )
