"""Checks that a table belongs to a genome, before it is installed. A wrong build would misplace every annotation."""

from collections import defaultdict

import numpy as np

from cghdesk.genome.build import BUILD_BY_CHR1, Genome
from cghdesk.genome.tables import Track
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import InputError

_LEAST_SHARE_IN_PLACE = 0.5  # of the genes that two tables share; between builds far fewer still overlap themselves
_FEWEST_SHARED_GENES = 20  # for that comparison
_AUTOSOME_COUNTS = {"hg18": 22, "hg19": 22, "hg38": 22, "mm10": 19}  # of the builds of BUILD_BY_CHR1
_NUMBER_COLUMNS = ("gc", "hi_score", "ts_score", "frequency", "samples_tested", "pli", "loeuf", "cds_start", "cds_end")
_FRACTION_COLUMNS = ("gc", "frequency")


def check_lengths(new: Genome, name: str, before: Genome | None, file_name: str) -> None:
    """Whether the lengths of `new` can be those of the genome called `name`, which so far is `before`."""
    build = BUILD_BY_CHR1.get(new.lengths.get("chr1", 0))
    if build and build != name:
        raise InputError(f"{file_name} has the chromosome lengths of {build}, not {name}.")
    old_lengths = before.lengths if before else {}
    differs_from_before = any(old_lengths.get(chrom, length) != length for chrom, length in new.lengths.items())
    differs_from_build = name in BUILD_BY_CHR1.values() and not build
    if differs_from_before or differs_from_build:
        raise InputError(f"{file_name} is not for {name}: the lengths of its chromosomes differ.")
    if build:
        # With a chromosome missing, a sample would be called normal without it.
        count = _AUTOSOME_COUNTS[build]
        expected = {f"chr{number}" for number in range(1, count + 1)} | {X, Y}
        if set(old_lengths) | set(new.lengths) != expected:
            raise InputError(f"{file_name} must list the chromosomes of {name}: 1 to {count}, X and Y.")


def check_table(table: str, genome: Genome, known_genes: Track | None, file_name: str) -> None:
    """`known_genes` are those that the genome had before."""
    track = genome.track(table)
    empty_chromosomes = [chrom for chrom in genome.lengths if not track or not len(track["end"][track.on(chrom)])]
    if not track or len(empty_chromosomes) == len(genome.lengths):
        raise InputError(f"{file_name} holds nothing on the chromosomes of {genome.name}.")
    if table == "genes":
        _check_genes_are_complete(empty_chromosomes, file_name)
    _check_numbers(track, file_name)
    _check_positions(track, genome, file_name, must_reach_ends=table == "cytobands")
    if known_genes and table in ("genes", "clingen_genes") and not _genes_lie_in_place(track, known_genes):
        raise InputError(f"{file_name} is not for {genome.name}: most of its genes lie elsewhere in this build.")


def _check_genes_are_complete(empty_chromosomes: list[str], file_name: str) -> None:
    for chrom in empty_chromosomes:
        if chrom != Y:
            raise InputError(
                f"{file_name} is incomplete: it has no gene on {chrom}. A table of the whole genome is needed."
            )


def _check_numbers(track: Track, file_name: str) -> None:
    for column in _NUMBER_COLUMNS:
        if column not in track:
            continue
        values = track[column]
        if not np.issubdtype(values.dtype, np.number):
            raise InputError(f"The column '{column}' of {file_name} holds text where numbers belong.")
        if column in _FRACTION_COLUMNS and ((values < 0) | (values > 1)).any():
            raise InputError(f"The column '{column}' of {file_name} must hold fractions from 0 to 1.")


def _check_positions(track: Track, genome: Genome, file_name: str, must_reach_ends: bool) -> None:
    if ((track["start"] < 0) | (track["end"] < track["start"])).any():
        raise InputError(f"{file_name} has a row whose start is negative or lies after its end.")
    for chrom, length in genome.lengths.items():
        last_base = int(track["end"][track.on(chrom)].max(initial=0))
        if last_base > length or (must_reach_ends and last_base != length):
            raise InputError(
                f"{file_name} is not for {genome.name}, or is incomplete: it reaches base {last_base:,} of {chrom}, "
                f"which has {length:,}."
            )


def _genes_lie_in_place(new: Track, known: Track) -> bool:
    """Whether enough of the genes in both tables overlap themselves."""
    known_rows = defaultdict(list)
    for row, symbol in enumerate(known["symbol"].tolist()):
        known_rows[symbol].append(row)
    in_place = [
        any(new.region(row).overlap(known.region(known_row)) for known_row in known_rows[symbol])
        for row, symbol in enumerate(new["symbol"].tolist())
        if symbol in known_rows
    ]
    return len(in_place) < _FEWEST_SHARED_GENES or bool(np.mean(in_place) >= _LEAST_SHARE_IN_PLACE)
