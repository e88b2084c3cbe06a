"""What a genome's tables say about a call: bands, genes, ClinGen dosage and population frequency."""

from cghdesk.genome.build import Genome
from cghdesk.genome.tables import Track
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import short
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.review import Annotation

# ClinGen grades the evidence from 0 to 3. Its 30 and 40 are codes, so scores are only ever compared for equality.
ESTABLISHED, RECESSIVE, BENIGN = 3, 30, 40
MOST = 0.8  # the share of one region that another must cover to stand for it; probes rarely reach the very ends
FEWEST_TESTED = 100  # in a smaller study a single carrier already makes 1%


def annotate(call: Call, genome: Genome | None) -> Annotation:
    if genome is None:
        return Annotation()
    dosage_genes = curated(genome, "clingen_genes", call, call.is_gain, ESTABLISHED)
    syndromes = curated(genome, "clingen_regions", call, call.is_gain, ESTABLISHED)
    return Annotation(
        bands=bands_of(call, genome),
        genes=genes_in(call, genome),
        dosage_genes=tuple(dict.fromkeys(name for name, _ in dosage_genes)),
        syndromes=tuple(
            name if call.overlap(region) >= MOST * region.size else f"part of {name}" for name, region in syndromes
        ),
        population_frequency=population_frequency(call, genome),
    )


def bands_of(region: Region, genome: Genome) -> str:
    """22q11.21, or the two end bands from pter on: 1q21.1q21.2. Empty without bands there."""
    track = genome.track("cytobands")
    if track is None or not len(rows := track.overlapping(region)):
        return ""
    first, last = track["band"][rows[0]], track["band"][rows[-1]]
    return short(region.chrom) + (first if first == last else first + last) if first else ""


def genes_in(region: Region, genome: Genome) -> tuple[str, ...]:
    """The coding genes that a region touches, in genome order."""
    track = genome.track("genes")
    return tuple(dict.fromkeys(track["symbol"][track.overlapping(region)].tolist())) if track else ()


def curated(genome: Genome, table: str, region: Region, gain: bool, score: int) -> list[tuple[str, Region]]:
    """The names and places of ClinGen's genes or regions that overlap, and have that score for a gain or a loss."""
    track = genome.track(table)
    if track is None:
        return []
    rows = track.overlapping(region)
    rows = rows[track["ts_score" if gain else "hi_score"][rows] == score]
    names = track["symbol" if table == "clingen_genes" else "name"]
    return [(names[row], track.region(row)) for row in rows]


def population_frequency(call: Call, genome: Genome) -> float | None:
    """The frequency of the commonest variant of the same direction that covers most of the call; 0 for none."""
    track = genome.track("common_cnvs")
    if track is None:
        return None
    rows = _covering(track, call)
    rows = rows[(track["type"][rows] == ("gain" if call.is_gain else "loss")) & (track["frequency"][rows] > 0)]
    if "samples_tested" in track:
        rows = rows[track["samples_tested"][rows] >= FEWEST_TESTED]
    return float(track["frequency"][rows].max(initial=0))


def _covering(track: Track, region: Region) -> Integers:
    rows = track.overlapping(region)
    shared = track["end"][rows].clip(max=region.end) - track["start"][rows].clip(min=region.start)
    return rows[shared >= MOST * region.size]
