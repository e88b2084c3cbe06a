"""Checks that a table belongs to a genome, before it is installed. A wrong build would misplace every annotation."""

from collections import defaultdict

import numpy as np

from cghdesk.genome.build import BUILD_BY_CHR1, Genome
from cghdesk.genome.tables import Track
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError

SAME_PLACE = 0.5  # of the genes that two tables share; between builds far fewer still overlap themselves
FEWEST_SHARED = 20  # genes needed for that comparison
_AUTOSOMES = {"hg": 22, "mm": 19}
_NUMBERS = ("gc", "hi_score", "ts_score", "frequency", "samples_tested", "pli", "loeuf", "cds_start", "cds_end")
_FRACTIONS = ("gc", "frequency")


def check_lengths(new: Genome, name: str, before: Genome | None, file: str) -> None:
    build = BUILD_BY_CHR1.get(new.lengths.get("chr1", 0))
    if build and build != name:
        raise InputError(f"{file} has the chromosome lengths of {build}, not {name}.")
    known = before.lengths if before else {}
    differs = any(known.get(chrom, length) != length for chrom, length in new.lengths.items())
    if differs or (name in BUILD_BY_CHR1.values() and not build):
        raise InputError(f"{file} is not for {name}: the lengths of its chromosomes differ.")
    if build:
        # With a chromosome missing, a sample would be called normal without it.
        count = _AUTOSOMES[build[:2]]
        if set(known) | set(new.lengths) != {*(f"chr{number}" for number in range(1, count + 1)), X, Y}:
            raise InputError(f"{file} must list the chromosomes of {name}: 1 to {count}, X and Y.")


def check_table(table: str, genome: Genome, known_genes: Track | None, file: str) -> None:
    """`known_genes` are those that the genome had before."""
    track = genome.track(table)
    bare = [chrom for chrom in genome.lengths if not track or not len(track["end"][track.on(chrom)])]
    if not track or len(bare) == len(genome.lengths):
        raise InputError(f"{file} holds nothing on the chromosomes of {genome.name}.")
    if table == "genes" and (bare := [chrom for chrom in bare if chrom != Y]):
        raise InputError(f"{file} is incomplete: it has no gene on {bare[0]}. A table of the whole genome is needed.")
    for column in _NUMBERS:
        if column in track and track[column].dtype.kind not in "if":
            raise InputError(f"The column '{column}' of {file} holds text where numbers belong.")
        if column in track and column in _FRACTIONS and ((track[column] < 0) | (track[column] > 1)).any():
            raise InputError(f"The column '{column}' of {file} must hold fractions from 0 to 1.")
    if ((track["start"] < 0) | (track["end"] < track["start"])).any():
        raise InputError(f"{file} has a row whose start is negative or lies after its end.")
    for chrom, length in genome.lengths.items():
        last = int(track["end"][track.on(chrom)].max(initial=0))
        if last > length or (table == "cytobands" and last != length):
            raise InputError(
                f"{file} is not for {genome.name}, or is incomplete: it reaches base {last:,} of {chrom}, "
                f"which has {length:,}."
            )
    if known_genes and table in ("genes", "clingen_genes") and not _same_places(track, known_genes):
        raise InputError(f"{file} is not for {genome.name}: most of its genes lie elsewhere in this build.")


def _same_places(new: Track, known: Track) -> bool:
    rows = defaultdict(list)
    for row, symbol in enumerate(known["symbol"].tolist()):
        rows[symbol].append(row)
    agree = [
        any(new.region(row).overlap(known.region(other)) for other in rows[symbol])
        for row, symbol in enumerate(new["symbol"].tolist())
        if symbol in rows
    ]
    return len(agree) < FEWEST_SHARED or bool(np.mean(agree) >= SAME_PLACE)
