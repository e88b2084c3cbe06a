"""From a file's rows to samples on a sorted design."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.formats.joining.keys import distinct, keys_of
from cghdesk.formats.tables import positions
from cghdesk.formats.tables.reading import Places, Reading, Sample
from cghdesk.formats.text.numbers import Texts, is_missing
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import canonical, order
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask, Probes
from cghdesk.model.qc import QcStatus

NO_POSITIONS = "It gives no positions. Import it together with its clone, design or platform table, or a probe map."
_HUMAN_AUTOSOMES = 22
_UNPLACED = re.compile(r"(chr)?(0+|\d\d(\.0+)?|mt?|xy|un.*|.*(random|hap\d*|_alt|_fix)|(gl|ki|jh)\d.*)", re.IGNORECASE)
_MOST_UNKNOWN = 0.25  # of the rows with a position; with more, the column is not understood
_LARGEST_SLIDE = 100_000  # rows or columns


def chromosome_codes(spelled: Texts, autosomes: int = _HUMAN_AUTOSOMES) -> tuple[list[str], Integers, Mask]:
    """The chromosomes in order; each row's index among them, or -1; and the rows whose spelling means nothing."""
    spellings, which = distinct(spelled)
    texts = [spelling.decode(errors="replace").strip().removeprefix("'") for spelling in spellings]
    names = [canonical(text.replace(",", "."), autosomes) for text in texts]
    chromosomes = sorted({name for name in names if name}, key=order)
    codes = np.array([chromosomes.index(name) if name else -1 for name in names])
    unknown = [
        not name and (canonical(text) is not None or not (_UNPLACED.fullmatch(text) or (text and is_missing(text))))
        for name, text in zip(names, texts, strict=True)
    ]
    return chromosomes, codes[which], np.array(unknown)[which]


def assemble(reading: Reading, genome: Genome | None) -> list[tuple[Sample, Probes | None]]:
    """Each sample with its probes, or with None where it has a problem. They share one design."""
    if (places := reading.places) is None:
        raise InputError(NO_POSITIONS)
    chromosomes, codes, unknown = chromosome_codes(places.chromosome, genome.autosomes if genome else _HUMAN_AUTOSOMES)
    kept, dropped = np.ones(len(codes), bool), {}
    for reason, marked in {**reading.left_out, "unmapped": (codes < 0) | np.isnan(places.start)}.items():
        if count := int((marked & kept).sum()):
            dropped[reason] = count
            kept &= ~marked
    flags = _unknown_chromosomes(places, unknown, reading.wanted & np.isfinite(places.start))
    if not kept.any():
        causes = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        raise InputError(f"It has no probes with a position on a chromosome (spots left out: {causes}).")
    rows = _sorted(reading, places, codes, np.flatnonzero(kept))
    design = _design(reading, places, chromosomes, codes, rows)
    flags += positions.checked(design, genome, places.unit)
    source = replace(reading.source, dropped=dropped, flags=(*reading.source.flags, *flags))
    flagged = reading.flagged[rows] if reading.flagged is not None else None

    def probes(sample: Sample) -> Probes:
        if sample.log2 is not None:
            return Probes(design, source, log2=sample.log2[rows], flagged=flagged)
        first, second = (replace(channel, signal=channel.signal[rows]) for channel in sample.channels)
        return Probes(design, source, (first, second), flagged=flagged)

    return [(sample, None if sample.problem else probes(sample)) for sample in reading.samples]


def _unknown_chromosomes(places: Places, unknown: Mask, positioned: Mask) -> tuple[Flag, ...]:
    unknown = unknown & positioned
    if not (count := int(unknown.sum())):
        return ()
    example = min(places.chromosome[unknown].tolist()).decode(errors="replace")[:40]
    seen = f"{count:,} rows have a position but no known chromosome ({repr(example) if example else 'an empty cell'})"
    if count > _MOST_UNKNOWN * positioned.sum():
        raise InputError(f"{seen}. Write chromosomes as 1 or chr1, X and Y, in every row.")
    return (Flag(FlagKind.UNKNOWN_CHROMOSOME, f"{seen}, and were left out.", QcStatus.REVIEW),)


def _sorted(reading: Reading, places: Places, codes: Integers, rows: Integers) -> Integers:
    """Rows by place. Ties go by everything else that is known, so that the file's order never counts."""
    place = (codes[rows].astype(np.int64) << 53) | places.start[rows].astype(np.int64)
    by_place = np.argsort(place)
    rows, place = rows[by_place], place[by_place]
    same = place[1:] == place[:-1]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    spot = (places.end, reading.name, reading.row, reading.column, reading.block)
    values = [reading.flagged, reading.probe_gc]
    for sample in sorted(reading.samples, key=lambda sample: sample.name):
        values += [sample.log2, *(channel.signal for channel in sample.channels)]
    ties: list[NDArray[Any]] = [column[rows[tied]] for column in spot if column is not None]
    # By their hashes: in order of value, the probes of one position would form a ramp.
    ties += [keys_of(column[rows[tied]]) for column in values if column is not None]
    rows[tied] = rows[tied][np.lexsort([*reversed(ties), place[tied]])]
    return rows


def _design(reading: Reading, places: Places, chromosomes: list[str], codes: Integers, rows: Integers) -> Design:
    offsets = np.searchsorted(codes[rows], np.arange(len(chromosomes) + 1))
    present = tuple(chrom for chrom, count in zip(chromosomes, np.diff(offsets), strict=True) if count)
    name = reading.name[rows]
    name = name.astype(f"S{max(int(np.strings.str_len(name).max()), 1)}")
    row, column, block = (_on_slide(values, rows) for values in (reading.row, reading.column, reading.block))
    if row is None or column is None:
        row = column = None
    gc = None if reading.probe_gc is None else reading.probe_gc[rows].astype(np.float32)
    return Design(
        present, np.unique(offsets), places.start[rows].astype(np.int64), places.end[rows].astype(np.int64),
        name, row, column, block, gc if gc is not None and np.isfinite(gc).any() else None,
    )  # fmt: skip


def _on_slide(values: Floats | None, rows: Integers) -> Integers | None:
    """None unless every spot has its place."""
    if values is None:
        return None
    values = values[rows]
    return values.astype(np.int32) if ((values >= 0) & (values < _LARGEST_SLIDE)).all() else None
