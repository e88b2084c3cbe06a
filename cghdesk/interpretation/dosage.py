"""ClinGen's dosage sensitivity map, as a call meets it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cghdesk.genome.build import DOSAGE_NAME_COLUMNS, Genome
from cghdesk.genome.tables import Track
from cghdesk.model.calls import Call, Direction
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region

# ClinGen grades the evidence from 0 to 3. Its 30 and 40 are codes, so scores are only ever compared for equality.
LITTLE = 1
EMERGING = 2
ESTABLISHED = 3  # sufficient evidence of dosage sensitivity
RECESSIVE = 30  # a gene of autosomal recessive disease
BENIGN = 40  # dosage sensitivity is unlikely
SOME_EVIDENCE = (LITTLE, EMERGING, ESTABLISHED)
SCORE_WORDS = {
    0: "no evidence",
    LITTLE: "little evidence",
    EMERGING: "some evidence",
    ESTABLISHED: "established",
    RECESSIVE: "recessive",
    BENIGN: "unlikely",
}

MIN_COVERAGE = 0.8  # the share of one region that another must cover to stand for it; probes rarely reach the very ends

# Haploinsufficiency speaks for a loss, and triplosensitivity for a gain.
SCORE_COLUMNS = {Direction.LOSS: "hi_score", Direction.GAIN: "ts_score"}


@dataclass(frozen=True)
class ClinGenEntry(Region):
    """A gene or a region in ClinGen's dosage sensitivity map."""

    name: str
    score: int  # for the direction that was asked for
    id: str  # of a region, where its table has one


def has_dosage_tables(genome: Genome | None) -> bool:
    return genome is not None and all(map(genome.has, ("genes", *DOSAGE_NAME_COLUMNS)))


def covers_most(call: Call, region: Region) -> bool:
    return call.changed_bases(region) >= MIN_COVERAGE * region.size


def touched_rows(track: Track, region: Region) -> Integers:
    """The rows that overlap a region. Of a call, not those that lie wholly where it is interrupted."""
    rows = track.overlapping(region)
    for spared in region.spared if isinstance(region, Call) else ():
        rows = rows[(track["start"][rows] < spared.start) | (track["end"][rows] > spared.end)]
    return rows


def clingen_genes(region: Region, genome: Genome, direction: Direction, *scores: int) -> list[ClinGenEntry]:
    """ClinGen's genes that overlap a region, and have one of these scores for a change in this direction."""
    return _entries("clingen_genes", region, genome, direction, scores)


def clingen_regions(region: Region, genome: Genome, direction: Direction, *scores: int) -> list[ClinGenEntry]:
    """ClinGen's regions that overlap a region, and have one of these scores for a change in this direction."""
    return _entries("clingen_regions", region, genome, direction, scores)


def regions_and_genes(region: Region, genome: Genome, direction: Direction, *scores: int) -> list[ClinGenEntry]:
    return clingen_regions(region, genome, direction, *scores) + clingen_genes(region, genome, direction, *scores)


def cut_hi_genes(region: Region, genome: Genome) -> list[ClinGenEntry]:
    """The established haploinsufficient genes in which a region has an end. Even a gain can break those."""
    return [gene for gene in clingen_genes(region, genome, Direction.LOSS, ESTABLISHED) if not region.contains(gene)]


def _entries(
    table: str, region: Region, genome: Genome, direction: Direction, scores: Collection[int]
) -> list[ClinGenEntry]:
    track = genome.track(table)
    if track is None:
        return []
    rows = touched_rows(track, region)
    if not len(rows):
        return []
    all_scores = track[SCORE_COLUMNS[direction]]
    return [
        ClinGenEntry(
            region.chrom,
            int(track["start"][row]),
            int(track["end"][row]),
            name=track[DOSAGE_NAME_COLUMNS[table]][row],
            score=int(all_scores[row]),
            id=track["id"][row] if "id" in track else "",
        )
        for row in rows[np.isin(all_scores[rows], list(scores))]
    ]
