"""A gene's main transcript, and the parts of it that a region takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from cghdesk.genome.build import Genome
from cghdesk.model.calls import Call, Direction
from cghdesk.model.regions import Region

_OPEN_FRAME = "frame not certain"


@dataclass(frozen=True, kw_only=True)
class Transcript:
    symbol: str
    accession: str  # empty where the genome does not give it
    is_reverse: bool  # on the minus strand
    exons: tuple[Region, ...]  # from 5' to 3'
    coding_span: Region  # from the start codon to the stop codon, with the introns between

    @property
    def label(self) -> str:
        return f"{self.symbol} {self.accession}".strip()

    def exons_in(self, region: Region) -> list[int]:
        """The numbers, from 1, of the exons that the region touches."""
        return [number for number, exon in enumerate(self.exons, 1) if region.overlap(exon)]

    def exons_within_reach(self, call: Call) -> list[int]:
        """Those that a call takes, and those that lie mostly before its normal probes."""
        return [
            number
            for number, exon in enumerate(self.exons, 1)
            if call.overlap(exon) or 2 * call.outer.overlap(exon) > exon.size
        ]

    def codons_in(self, region: Region) -> tuple[bool, bool]:
        """Whether a region that has coding sequence reaches the start codon, and the stop codon."""
        left = region.start <= self.coding_span.start
        right = self.coding_span.end <= region.end
        return (right, left) if self.is_reverse else (left, right)

    def has_coding_sequence_in(self, region: Region) -> bool:
        start = max(region.start, self.coding_span.start)
        end = min(region.end, self.coding_span.end)
        return any(exon.overlap(Region(region.chrom, start, end)) for exon in self.exons)

    @property
    def coding_exons(self) -> list[int]:
        return self.exons_in(self.coding_span)

    def shifts_frame(self, numbers: list[int]) -> bool:
        """Whether losing or doubling these whole exons shifts the frame. They must lie within the coding sequence."""
        return sum(self.exons[number - 1].size for number in numbers) % 3 != 0

    def is_exon_cut_by(self, call: Call) -> bool:
        """Whether a call surely ends within an exon, which then has both changed and normal probes."""
        return any(call.overlap(exon) and not call.outer.contains(exon) for exon in self.exons)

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
        accession=genes["transcript"][row] if "transcript" in genes else "",
        is_reverse=is_reverse,
        exons=tuple(exon_track.region(exon_row) for exon_row in exon_rows),
        coding_span=Region(region.chrom, int(genes["cds_start"][row]), int(genes["cds_end"][row])),
    )


def exons_of(symbol: str, region: Region, genome: Genome) -> Sequence[Region]:
    """Of the gene with this symbol that overlaps the region. If none is known, the whole gene."""
    transcript = main_transcript(symbol, region, genome)
    if transcript and transcript.exons:
        return transcript.exons
    genes = genome.track("genes")
    return [genes.region(row) for row in genes.overlapping(region) if genes["symbol"][row] == symbol] if genes else []


def cut_genes(region: Region, genome: Genome) -> list[str]:
    """The coding genes in which a region has an end, in genome order."""
    genes = genome.track("genes")
    if genes is None:
        return []
    rows = genes.overlapping(region)
    is_cut = (genes["start"][rows] < region.start) | (genes["end"][rows] > region.end)
    return list(dict.fromkeys(genes["symbol"][rows[is_cut]]))


def exons_text(call: Call, genome: Genome) -> str:
    """What the call takes of each gene in which it ends: DMD NM_004006.3 exons 48-50, out of frame."""
    if call.whole_chromosome:
        return ""
    transcripts = [main_transcript(symbol, call, genome) for symbol in cut_genes(call, genome)]
    return "; ".join(f"{each.label} {_part_text(call, each)}" for each in transcripts if each and each.exons)


def _part_text(call: Call, transcript: Transcript) -> str:
    taken = transcript.exons_in(call)
    reached = transcript.exons_within_reach(call)
    if not taken:
        text = _place_between_exons(call, transcript)
    elif len(taken) == len(transcript.exons):
        text = "all exons"
    else:
        is_open = _is_frame_open(call, transcript, taken, reached)
        text = f"{_exon_range(taken)}, {_OPEN_FRAME if is_open else _effect(call, transcript, taken)}"
    return text if reached == taken else f"{text} (may reach {_exon_range(reached)})"


def _exon_range(numbers: list[int]) -> str:
    return f"exon {numbers[0]}" if len(numbers) == 1 else f"exons {numbers[0]}-{numbers[-1]}"


def _place_between_exons(call: Call, transcript: Transcript) -> str:
    exons_before = sum((exon.start >= call.end) == transcript.is_reverse for exon in transcript.exons)
    return f"intron {exons_before}" if 0 < exons_before < len(transcript.exons) else "no exon"


def _is_frame_open(call: Call, transcript: Transcript, taken: list[int], reached: list[int]) -> bool:
    """The true ends lie between probes, and one exon more can turn a Duchenne deletion into a Becker one."""
    coding = transcript.coding_exons
    if not (coding and coding[0] < taken[0] and taken[-1] < coding[-1]):
        return False
    extents = product(range(reached[0], taken[0] + 1), range(taken[-1], reached[-1] + 1))
    return len({_effect(call, transcript, list(range(first, last + 1))) for first, last in extents}) > 1


def _effect(call: Call, transcript: Transcript, taken: list[int]) -> str:
    """The reading frame is that of whole exons, and means something only between the start and stop codons."""
    coding = transcript.coding_exons
    if not set(coding) & set(taken):
        return "not coding"
    if not transcript.has_coding_sequence_in(call):
        return "perhaps not coding" if transcript.has_coding_sequence_in(call.outer) else "not coding"
    reaches_start, reaches_stop = transcript.codons_in(call.outer)
    has_start = reaches_start and coding[0] in taken
    has_stop = reaches_stop and coding[-1] in taken
    if has_start and has_stop:
        return "all coding sequence"
    if has_start or has_stop:
        return f"with the {'start' if has_start else 'stop'} codon"
    if transcript.is_exon_cut_by(call):
        return _OPEN_FRAME
    frame = "out of frame" if transcript.shifts_frame(taken) else "in frame"
    return f"{frame} if in tandem" if call.direction is Direction.GAIN else frame
