"""What a genome's tables say about a call: bands, genes, ClinGen dosage and population frequency."""

from collections.abc import Sequence

from cghdesk.genome.build import Genome
from cghdesk.genome.phenotypes import Inheritance
from cghdesk.genome.tables import Track
from cghdesk.interpretation.dosage import (
    BENIGN,
    ESTABLISHED,
    MIN_COVERAGE,
    ClinGenEntry,
    clingen_genes,
    clingen_regions,
    covers_most,
    touched_rows,
)
from cghdesk.interpretation.genes import gene_index
from cghdesk.interpretation.syndromes import aneuploidy_of
from cghdesk.interpretation.transcripts import exons_text
from cghdesk.model.alleles import MakeUp
from cghdesk.model.calls import Call
from cghdesk.model.chromosomes import X, short
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.review import Annotation
from cghdesk.model.words import with_capital

MIN_STUDY_SIZE = 100  # in a smaller study a single carrier already makes 1%
_HETEROCHROMATIN_STAINS = ("acen", "gvar", "stalk")


def annotate(
    call: Call,
    genome: Genome | None,
    kind: SampleKind | None = None,
    on_x_and_y: Sequence[Call] = (),
    make_up: MakeUp = MakeUp.DIPLOID,
) -> Annotation:
    """`on_x_and_y` are the sample's calls there, by which X and Y are named together."""
    if genome is None:
        return Annotation()
    is_constitutional = kind is not SampleKind.TUMOUR
    if call.is_neutral or (make_up is MakeUp.TRIPLOID and call.whole_chromosome):
        recessive = recessive_genes(call, genome) if is_constitutional else ()
        return Annotation(bands=bands_of(call, genome), genes=genes_in(call, genome), recessive_genes=recessive)
    dosage_genes = []
    syndromes = []
    if is_constitutional and call.whole_chromosome:  # its effect is not that of any one gene or region on it
        name, syndrome = aneuploidy_of(call, on_x_and_y)
        syndromes = [f"{with_capital(syndrome)} ({name})"] if syndrome and genome.knowledge else []
    elif is_constitutional and not call.to_normal:
        dosage_genes = clingen_genes(call, genome, call.direction, ESTABLISHED)
        regions = clingen_regions(call, genome, call.direction, ESTABLISHED)
        syndromes = [_region_text(call, region) for region in regions]
    return Annotation(
        bands=bands_of(call, genome),
        genes=genes_in(call, genome),
        dosage_genes=tuple(dict.fromkeys(gene.name for gene in dosage_genes)),
        syndromes=tuple(syndromes),
        population_frequency=population_frequency(call, genome),
        exons=exons_text(call, genome),
    )


def _region_text(call: Call, region: ClinGenEntry) -> str:
    return region.name if covers_most(call, region) else f"part of {region.name}"


def is_x_linked(region: Region, genome: Genome) -> bool:
    """Whether it reaches the part of X that has no twin on Y."""
    return region.chrom == X and not any(par.contains(region) for par in genome.pseudoautosomal(X))


def euchromatin_of(chrom: str, arm: str, genome: Genome) -> Region | None:
    """From the first euchromatic band of the arm p or q to its last. None where it has none."""
    track = genome.track("cytobands")
    if track is None:
        return None
    rows = [
        row
        for row in range(len(track))[track.on(chrom)]
        if track["band"][row].startswith(arm) and track["stain"][row] not in _HETEROCHROMATIN_STAINS
    ]
    return Region(chrom, int(track["start"][rows[0]]), int(track["end"][rows[-1]])) if rows else None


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


def genes_in(region: Region, genome: Genome) -> tuple[str, ...]:
    """The coding genes that a region touches, in genome order."""
    track = genome.track("genes")
    if track is None:
        return ()
    symbols = track["symbol"][touched_rows(track, region)].tolist()
    return tuple(dict.fromkeys(symbols))


def recessive_genes(call: Call, genome: Genome) -> tuple[str, ...]:
    """Those that a run, or the isodisomic part of a disomy, makes homozygous."""
    regions = call.disomy.isodisomic if call.disomy else (call,) if call.is_run else ()
    genes = (gene_index(genome).gene(symbol) for region in regions for symbol in genes_in(region, genome))
    return tuple(gene.symbol for gene in genes if gene.inheritance & {Inheritance.RECESSIVE, Inheritance.X_RECESSIVE})


def is_common_by_clingen(call: Call, genome: Genome) -> bool:
    """Whether a polymorphic region of its direction covers most of it.

    ClinGen also holds some recurrent changes benign, but those need not be common.
    """
    benign = clingen_regions(call, genome, call.direction, BENIGN)
    return any("recurrent" not in region.name and call.overlap(region) >= MIN_COVERAGE * call.size for region in benign)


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
