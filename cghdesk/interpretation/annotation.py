"""What a genome's tables say about a call: bands, genes, ClinGen dosage and population frequency."""

from dataclasses import dataclass

from cghdesk.genome.build import Genome
from cghdesk.genome.tables import Track
from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import short
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.review import Annotation

# ClinGen grades the evidence from 0 to 3. Its 30 and 40 are codes, so scores are only ever compared for equality.
ESTABLISHED = 3  # sufficient evidence of dosage sensitivity
RECESSIVE = 30  # a gene of autosomal recessive disease
BENIGN = 40  # dosage sensitivity is unlikely

MIN_COVERAGE = 0.8  # the share of one region that another must cover to stand for it; probes rarely reach the very ends
MIN_STUDY_SIZE = 100  # in a smaller study a single carrier already makes 1%

# Haploinsufficiency speaks for a loss, and triplosensitivity for a gain.
_SCORE_COLUMNS = {Direction.LOSS: "hi_score", Direction.GAIN: "ts_score"}


@dataclass(frozen=True)
class ClinGenEntry(Region):
    """A gene or a region in ClinGen's dosage sensitivity map."""

    name: str


def annotate(call: Call, genome: Genome | None) -> Annotation:
    if genome is None:
        return Annotation()
    dosage_genes = []
    syndromes = []
    if not call.to_normal:
        dosage_genes = clingen_genes(call, genome, call.direction, ESTABLISHED)
        syndromes = clingen_regions(call, genome, call.direction, ESTABLISHED)
    return Annotation(
        bands=bands_of(call, genome),
        genes=genes_in(call, genome),
        dosage_genes=tuple(dict.fromkeys(gene.name for gene in dosage_genes)),
        syndromes=tuple(_syndrome_text(call, syndrome) for syndrome in syndromes),
        population_frequency=population_frequency(call, genome),
    )


def covers_most(call: Call, region: Region) -> bool:
    return call.changed_bases(region) >= MIN_COVERAGE * region.size


def _syndrome_text(call: Call, syndrome: ClinGenEntry) -> str:
    return syndrome.name if covers_most(call, syndrome) else f"part of {syndrome.name}"


def bands_of(region: Region, genome: Genome) -> str:
    """22q11.21, or the two end bands from pter on: 1q21.1q21.2. Empty without bands there."""
    track = genome.track("cytobands")
    if track is None:
        return ""
    bands = track["band"][track.overlapping(region)].tolist()
    if not bands or not bands[0]:
        return ""
    if bands[0] == bands[-1]:
        return short(region.chrom) + bands[0]
    return short(region.chrom) + bands[0] + bands[-1]


def touched_rows(track: Track, region: Region) -> Integers:
    """The rows that overlap a region. Of a call, not those that lie wholly where it is interrupted."""
    rows = track.overlapping(region)
    for spared in region.spared if isinstance(region, Call) else ():
        rows = rows[(track["start"][rows] < spared.start) | (track["end"][rows] > spared.end)]
    return rows


def genes_in(region: Region, genome: Genome) -> tuple[str, ...]:
    """The coding genes that a region touches, in genome order."""
    track = genome.track("genes")
    if track is None:
        return ()
    symbols = track["symbol"][touched_rows(track, region)].tolist()
    return tuple(dict.fromkeys(symbols))


def clingen_genes(region: Region, genome: Genome, direction: Direction, score: int) -> list[ClinGenEntry]:
    """ClinGen's genes that overlap a region, and have this score for a change in this direction."""
    return _clingen_entries(genome.track("clingen_genes"), "symbol", region, direction, score)


def clingen_regions(region: Region, genome: Genome, direction: Direction, score: int) -> list[ClinGenEntry]:
    """ClinGen's regions that overlap a region, and have this score for a change in this direction."""
    return _clingen_entries(genome.track("clingen_regions"), "name", region, direction, score)


def _clingen_entries(
    track: Track | None, name_column: str, region: Region, direction: Direction, score: int
) -> list[ClinGenEntry]:
    if track is None:
        return []
    rows = touched_rows(track, region)
    scores = track[_SCORE_COLUMNS[direction]][rows]
    return [
        ClinGenEntry(region.chrom, int(track["start"][row]), int(track["end"][row]), name=track[name_column][row])
        for row in rows[scores == score]
    ]


def population_frequency(call: Call, genome: Genome) -> float | None:
    """The frequency of the commonest variant of the same direction that covers most of the call.

    It is 0 where there is no such variant, and None without a table of common CNVs.
    """
    track = genome.track("common_cnvs")
    if track is None:
        return None
    rows = _rows_covering_most(track, call)
    rows = rows[track["type"][rows] == call.direction.value]
    rows = rows[track["frequency"][rows] > 0]  # which leaves out NaN
    if "samples_tested" in track:
        rows = rows[track["samples_tested"][rows] >= MIN_STUDY_SIZE]
    return float(track["frequency"][rows].max(initial=0))


def _rows_covering_most(track: Track, region: Region) -> Integers:
    rows = track.overlapping(region)
    overlaps = track["end"][rows].clip(max=region.end) - track["start"][rows].clip(min=region.start)
    return rows[overlaps >= MIN_COVERAGE * region.size]
