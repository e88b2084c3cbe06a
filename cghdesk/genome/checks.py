"""Checks that a table belongs to a genome, before it is installed. A wrong build would misplace every annotation."""

from collections import defaultdict

import numpy as np

from cghdesk.genome.build import Genome
from cghdesk.genome.tables import Track
from cghdesk.model.errors import InputError

SAME_PLACE = 0.5  # of the genes that two tables share; between builds far fewer still overlap themselves
FEWEST_SHARED = 20  # genes needed for that comparison
_NUMBERS = ("gc", "hi_score", "ts_score", "frequency", "samples_tested", "pli", "loeuf", "cds_start", "cds_end")
_FRACTIONS = ("gc", "frequency")


def check_table(table: str, genome: Genome, known_genes: Track | None, file: str) -> None:
    """`known_genes` are those that the genome had before."""
    track = genome.track(table)
    if not track:
        raise InputError(f"{file} holds nothing on the chromosomes of {genome.name}.")
    for column in _NUMBERS:
        if column in track and track[column].dtype.kind not in "if":
            raise InputError(f"The column '{column}' of {file} holds text where numbers belong.")
        if column in track and column in _FRACTIONS and ((track[column] < 0) | (track[column] > 1)).any():
            raise InputError(f"The column '{column}' of {file} must hold fractions from 0 to 1.")
    if ((track["start"] < 0) | (track["end"] < track["start"])).any():
        raise InputError(f"{file} has a row whose start is negative or lies after its end.")
    if not any(len(track["end"][track.on(chrom)]) for chrom in genome.lengths):
        raise InputError(f"{file} holds nothing on the chromosomes of {genome.name}.")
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
