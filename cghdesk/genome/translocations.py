"""Places a translocation's segments on a genome."""

from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import short
from cghdesk.model.errors import SettingsError
from cghdesk.model.regions import Region
from cghdesk.model.translocations import Breakpoint, Translocation


@dataclass(frozen=True, kw_only=True)
class Segment(Region):
    """From a chromosome's end to the band of a break, without that band. It is empty if the band is the last one."""

    name: str  # 4pter-p16.1
    is_translocated: bool  # and else centric: it stays with its centromere
    band: Region  # the break lies somewhere in it

    def reaching(self, share: float) -> Region:
        """The segment, extended into the band of the break by this share of the band."""
        reach = round(share * self.band.size)
        if self.end <= self.band.start:
            return Region(self.chrom, self.start, self.end + reach)
        return Region(self.chrom, self.start - reach, self.end)


def segments_of(translocation: Translocation, genome: Genome | None) -> list[Segment]:
    """For each chromosome its centric segment, and then its translocated one.

    A Robertsonian translocation moves nothing that an array sees, so it has only its two long arms.
    """
    segments = [segment for each in translocation.breakpoints for segment in _either_side(each, genome)]
    if translocation.is_robertsonian:
        return [segment for segment in segments if "qter" in segment.name]
    return segments


def _either_side(breakpoint: Breakpoint, genome: Genome | None) -> tuple[Segment, Segment]:
    """The centric one first."""
    chrom = breakpoint.chrom
    band, length = _place_of(breakpoint, genome)
    is_on_p = breakpoint.band.startswith("p")
    p_name = f"{short(chrom)}pter-{breakpoint.band}"
    q_name = f"{short(chrom)}{breakpoint.band}-qter"
    towards_p = Segment(chrom, 0, band.start, name=p_name, is_translocated=is_on_p, band=band)
    towards_q = Segment(chrom, band.end, length, name=q_name, is_translocated=not is_on_p, band=band)
    return (towards_q, towards_p) if is_on_p else (towards_p, towards_q)


def _place_of(breakpoint: Breakpoint, genome: Genome | None) -> tuple[Region, int]:
    """The band with its sub-bands, and its chromosome's length."""
    track = genome.track("cytobands") if genome else None
    if genome is None or track is None:
        raise SettingsError("A translocation's segments are found by their bands, which needs a genome build.")
    on_chromosome = range(len(track))[track.on(breakpoint.chrom)]
    if breakpoint.is_centromeric:
        rows = [row for row in on_chromosome if track["stain"][row] == "acen"]
    else:
        # p16 holds p16.1, and p16.1 holds p16.11.
        prefix = breakpoint.band if "." in breakpoint.band else f"{breakpoint.band}."
        rows = [row for row in on_chromosome if f"{track['band'][row]}.".startswith(prefix)]
    if not rows:
        raise SettingsError(f"{genome.name} has no band {short(breakpoint.chrom)}{breakpoint.band}.")
    band = Region(breakpoint.chrom, int(track["start"][rows[0]]), int(track["end"][rows[-1]]))
    return band, genome.lengths[breakpoint.chrom]
