"""From a file's rows to samples on a sorted design."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.joining.accounting import complete_accounts
from cghdesk.formats.joining.genome_fit import check_build, check_unit, fit_to_ends
from cghdesk.formats.joining.snp_probes import with_snp_probes
from cghdesk.formats.joining.species import identify_chromosomes
from cghdesk.formats.tables.alleles import is_intensity_only, without_alleles_at
from cghdesk.formats.tables.chromosome_column import ChromosomeColumn
from cghdesk.formats.tables.keys import row_keys
from cghdesk.formats.tables.reading import Coordinates, Reading, SampleValues
from cghdesk.genome.build import Genome
from cghdesk.model.account import SCALE_OF_SNP_ARRAYS, Topic
from cghdesk.model.chromosomes import X
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Channel, Design, Floats, Integers, Mask, Probes
from cghdesk.model.qc import QcStatus

# Reasons for leaving a spot out.
_UNMAPPED = "unmapped"
_BEYOND = "past the chromosome's end"
_NOT_PSEUDOAUTOSOMAL = "on XY but outside its regions"

_MAX_UNKNOWN_SHARE = 0.25  # of the rows with a position; with more, the chromosome column is not understood
_MAX_EXAMPLE_LENGTH = 40
_NEARLY_A_CHROMOSOME = re.compile(r"chr\d.*|(chr)?(\d\d?|[xy])([pq][\d.]*)?", re.IGNORECASE)  # 7q, or chr1b
_MAX_SLIDE_SIZE = 100_000  # rows or columns
_POSITION_BITS = 53  # a chromosome and a position are sorted as one integer, with the position in the low bits


def required_coordinates(reading: Reading) -> Coordinates:
    if reading.coordinates is None:
        raise InputError(
            "It gives no positions. Import it together with its manifest, its clone, design or platform table, "
            "or a probe map."
        )
    return reading.coordinates


def assemble(reading: Reading, genome: Genome | None, *, are_tumours: bool) -> list[tuple[SampleValues, Probes | None]]:
    """Each sample with its probes, or with None where it has a problem. They share one design."""
    coordinates = required_coordinates(reading)
    is_snp_array = reading.has_alleles or any(SCALE_OF_SNP_ARRAYS in sample.facts for sample in reading.samples)
    chromosomes, species = identify_chromosomes(coordinates, genome, reading.source.build, is_snp_array=is_snp_array)
    flags = _check_chromosomes(reading, coordinates, chromosomes)
    unmapped = ~chromosomes.on_chromosome | np.isnan(coordinates.start)
    misplaced = _outside_pseudoautosomal_regions(coordinates, chromosomes, genome)
    ends = fit_to_ends(coordinates, chromosomes, reading.wanted & ~unmapped & ~misplaced, genome)
    coordinates = replace(coordinates, end=ends.end)
    left_out = {**reading.left_out, _UNMAPPED: unmapped, _NOT_PSEUDOAUTOSOMAL: misplaced, _BEYOND: ends.beyond}
    kept, dropped = _keep_rows(left_out)
    rows = _sort_rows(reading, coordinates, chromosomes, np.flatnonzero(kept))
    design = _make_design(reading, coordinates, chromosomes, rows)

    facts = [species, check_unit(design, genome, coordinates.unit)]
    if build := reading.source.account.fact(Topic.BUILD):
        facts.append(check_build(design, genome, build))
    source = replace(reading.source, dropped=dropped).with_flags(*flags, *ends.flags).with_facts(*facts)
    reading = replace(reading, source=source)
    readable = [
        with_snp_probes(_probes(reading, sample, design, rows), reading, sample, coordinates, chromosomes)
        for sample in reading.samples
        if not sample.problem
    ]
    probes = iter(complete_accounts(readable, are_tumours))
    return [(sample, None if sample.problem else next(probes)) for sample in reading.samples]


def _probes(reading: Reading, sample: SampleValues, design: Design, rows: Integers) -> Probes:
    source = reading.source_of(sample)
    flagged = None if reading.flagged is None else reading.flagged[rows]
    swapped = None if reading.swapped is None else reading.swapped[rows]
    probes = Probes(design, source, flagged=flagged, swapped=swapped)
    if sample.channels:
        first, second = (_take_channel(channel, rows) for channel in sample.channels)
        return replace(probes, channels=(first, second))
    if sample.alleles:
        intensity_only = is_intensity_only(design.name)
        if reading.intensity_only is not None:
            intensity_only |= reading.intensity_only[rows]
        probes = replace(probes, alleles=without_alleles_at(sample.alleles.take(rows), intensity_only))
    return replace(probes, log2=None if sample.log2 is None else sample.log2[rows])


def _take_channel(channel: Channel, rows: Integers) -> Channel:
    saturated = None if channel.saturated is None else channel.saturated[rows]
    return replace(channel, signal=channel.signal[rows], saturated=saturated)


def _check_chromosomes(reading: Reading, coordinates: Coordinates, chromosomes: ChromosomeColumn) -> tuple[Flag, ...]:
    """Flags a few probes whose chromosome means nothing, and refuses many."""
    has_position = reading.wanted & np.isfinite(coordinates.start)
    unknown = chromosomes.unknown & has_position
    count = int(unknown.sum())
    if not count:
        return ()
    cell = min(coordinates.chromosome[unknown].tolist()).decode(errors="replace")[:_MAX_EXAMPLE_LENGTH]
    example = repr(cell) if cell else "an empty cell"
    rows_have, were = ("1 row has", "was") if count == 1 else (f"{count:,} rows have", "were")
    problem = f"{rows_have} a position but no known chromosome"
    if count > _MAX_UNKNOWN_SHARE * has_position.sum():
        raise InputError(f"{problem} ({example}). Write chromosomes as 1 or chr1, X and Y, in every row.")
    # Any other text may be another patient's name, from a summary under the table.
    if not cell or _NEARLY_A_CHROMOSOME.fullmatch(cell):
        problem += f" ({example})"
    return (Flag(FlagKind.UNKNOWN_CHROMOSOME, f"{problem}, and {were} left out.", QcStatus.REVIEW),)


def _outside_pseudoautosomal_regions(
    coordinates: Coordinates, chromosomes: ChromosomeColumn, genome: Genome | None
) -> Mask:
    """The rows on XY that are not at such a place on X. They count along Y, or bind both chromosomes elsewhere."""
    if genome is None or not genome.has("par"):
        return np.zeros(len(coordinates.start), bool)
    outside = chromosomes.pseudoautosomal
    for region in genome.pseudoautosomal(X):
        outside = outside & ~((coordinates.start >= region.start) & (coordinates.start < region.end))
    return outside


def _keep_rows(left_out: dict[str, Mask]) -> tuple[Mask, dict[str, int]]:
    """The rows that stay, and how many were left out for each reason. A row counts for its first reason only."""
    kept = np.ones(len(left_out[_UNMAPPED]), bool)
    dropped = {}
    for reason, rows in left_out.items():
        if count := int((rows & kept).sum()):
            dropped[reason] = count
            kept &= ~rows
    if not kept.any():
        causes = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        raise InputError(f"It has no probes with a position on a chromosome (spots left out: {causes}).")
    return kept, dropped


def _sort_rows(reading: Reading, coordinates: Coordinates, chromosomes: ChromosomeColumn, rows: Integers) -> Integers:
    """By chromosome and start. Ties go by everything else that is known, so that the file's order never counts."""
    loci = (chromosomes.codes[rows].astype(np.int64) << _POSITION_BITS) | coordinates.start[rows].astype(np.int64)
    order = np.argsort(loci)
    rows = rows[order]
    loci = loci[order]
    same_as_next = loci[1:] == loci[:-1]
    is_tied = np.append(same_as_next, False) | np.append(False, same_as_next)
    tied_rows = rows[is_tied]
    sort_keys = [loci[is_tied], *_tie_breakers(reading, coordinates, tied_rows)]
    rows[is_tied] = tied_rows[np.lexsort(sort_keys[::-1])]  # lexsort takes the main key last
    return rows


def _tie_breakers(reading: Reading, coordinates: Coordinates, rows: Integers) -> list[NDArray[Any]]:
    """Sort keys for some rows, the main one first."""
    spot_columns = (coordinates.end, reading.name, reading.row, reading.column, reading.block)
    value_columns = [reading.flagged, reading.probe_gc]
    for sample in sorted(reading.samples, key=lambda sample: sample.name):
        value_columns += [sample.log2, *(channel.signal for channel in sample.channels)]
        value_columns += sample.alleles.columns if sample.alleles else ()
    keys: list[NDArray[Any]] = [column[rows] for column in spot_columns if column is not None]
    # Values go by their hashes: in order of value, the probes of one position would form a ramp.
    keys += [row_keys(column[rows]) for column in value_columns if column is not None]
    return keys


def _make_design(reading: Reading, coordinates: Coordinates, chromosomes: ChromosomeColumn, rows: Integers) -> Design:
    offsets = np.searchsorted(chromosomes.codes[rows], np.arange(len(chromosomes.names) + 1))
    present = tuple(chrom for chrom, count in zip(chromosomes.names, np.diff(offsets), strict=True) if count)
    names = reading.name[rows]
    # The width is part of the digest, so it must not depend on the rows that were left out.
    name_width = max(int(np.strings.str_len(names).max()), 1)
    row = _slide_indices(reading.row, rows)
    column = _slide_indices(reading.column, rows)
    has_grid = row is not None and column is not None
    gc = None if reading.probe_gc is None else reading.probe_gc[rows].astype(np.float32)
    has_gc = gc is not None and np.isfinite(gc).any()
    return Design(
        chromosomes=present,
        offsets=np.unique(offsets),
        start=coordinates.start[rows].astype(np.int64),
        end=coordinates.end[rows].astype(np.int64),
        name=names.astype(f"S{name_width}"),
        row=row if has_grid else None,
        column=column if has_grid else None,
        block=_slide_indices(reading.block, rows),
        probe_gc=gc if has_gc else None,
    )


def _slide_indices(values: Floats | None, rows: Integers) -> Integers | None:
    """Row, column or block numbers as integers. None unless every spot has one."""
    if values is None:
        return None
    values = values[rows]
    is_valid = (values >= 0) & (values < _MAX_SLIDE_SIZE)
    return values.astype(np.int32) if is_valid.all() else None
