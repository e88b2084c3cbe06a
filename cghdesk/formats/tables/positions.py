"""Positions: their unit, their origin, and whether they fit the genome."""

import re
from typing import Literal

import numpy as np

from cghdesk.formats.tables.reading import Places
from cghdesk.formats.text.numbers import Style, Texts
from cghdesk.formats.text.table import Cells, Column
from cghdesk.genome.build import Genome
from cghdesk.model.errors import InputError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.qc import QcStatus

UNITS = {"bp": 1, "kb": 1_000, "mb": 1_000_000}
LOCUS = re.compile(r"\w+:\s*\d[\d,]*(-\d[\d,]*)?")
LONGEST_CHROMOSOME = 400_000_000  # well past any of human or mouse
_FARTHEST = 2**32  # no chromosome of any genome that is analysed here is longer
_SET_UNIT = "Set the position unit (import.position_unit)"


def placed(
    chromosome: Texts,
    start: Floats,
    end: Floats | None = None,
    unit: str = "bp",
    origin: int = 1,
    certainty: Literal["known", "accepted", "assumed"] = "known",
) -> Places:
    """From a file's positions, which count from `origin` and include the end. Some designs give the end first."""
    end = start + (1 - origin) / UNITS[unit] if end is None else np.where(np.isnan(end), start, end)
    first, last = (
        np.floor(np.clip(values, -1, _FARTHEST) * UNITS[unit] + 0.5)
        for values in (np.minimum(start, end), np.maximum(start, end))
    )
    first = np.where(first >= 0, np.maximum(first - origin, 0), np.nan)
    return Places(chromosome, first, np.maximum(last, first + 1), certainty)


def refuse_rounded(cells: Cells, column: Column) -> None:
    """A spreadsheet saves a number in a narrow column as it shows it: 1.23E+08."""
    if column is None:
        return
    numbers = cells.number_columns[column]
    rows = np.flatnonzero((numbers.styles == Style.SPREADSHEET_EXPONENT) & np.isfinite(numbers.values))
    if len(rows) > 2 and not (numbers.values[rows] % 100).any():
        raise InputError(
            f"The column '{numbers.title}' was rounded by a spreadsheet, as in line {cells.lines[rows[0]]} "
            f"({numbers.values[rows[0]]:G}). Format it as whole numbers in the original, and save it again."
        )


def unstated_unit(chromosome: Texts, start: Floats) -> tuple[str, tuple[Flag, ...]]:
    """bp, unless fractions rule that out."""
    known = np.isfinite(start)
    fractions = start[known] % 1
    if not fractions.any() or start[known].max() > LONGEST_CHROMOSOME / UNITS["kb"]:
        return "bp", ()
    if start[known].max() < LONGEST_CHROMOSOME / UNITS["mb"] and (chromosome[known] != chromosome[known][0]).any():
        return "mb", (Flag(FlagKind.POSITION_UNIT, "The positions are fractions below 400, so they were read as Mb."),)
    if not (fractions % 0.5).any():  # midpoints
        return "bp", ()
    example = start[known][np.argmax(fractions > 0)]
    raise InputError(f"Its positions have fractions ({example:.10g}), so they are likely in kb or Mb. {_SET_UNIT}.")


def checked(design: Positions, genome: Genome | None, certainty: str) -> tuple[Flag, ...]:
    """Refuses positions that cannot be those of the genome."""
    reach = {chrom: int(design.start[rows.stop - 1]) + 1 for chrom, rows in design.by_chromosome()}
    farthest = max(reach.values())
    if genome:
        _refuse_beyond(design, genome, reach)
    if farthest >= _FARTHEST - 1:
        raise InputError(f"Its positions run past {_FARTHEST:,} bp, beyond any chromosome. Is the position unit right?")
    if certainty == "known" or farthest > LONGEST_CHROMOSOME / UNITS["kb"]:
        return ()
    unit, label = ("kb", "kb") if farthest > LONGEST_CHROMOSOME / UNITS["mb"] else ("mb", "Mb")
    seen = f"The positions end at {farthest:,}, so they may be in {label}"
    if genome and certainty == "assumed" and len(reach) > 2:
        covered = [last * UNITS[unit] / genome.lengths.get(chrom, 1) for chrom, last in reach.items()]
        if np.mean([0.8 < share < 1.2 for share in covered]) > 0.75:
            raise InputError(f"{seen}: as bp they cover next to nothing of {genome.name}. {_SET_UNIT}.")
    detail = f"{seen}. They were read as bp. If that is wrong, import the file again with its position unit."
    return (Flag(FlagKind.POSITION_UNIT, detail, QcStatus.REVIEW if genome else QcStatus.PASS),)


def _refuse_beyond(design: Positions, genome: Genome, reach: dict[str, int]) -> None:
    beyond = {
        chrom: int((design.start[rows] >= genome.lengths.get(chrom, 0)).sum())
        for chrom, rows in design.by_chromosome()
        if reach[chrom] > genome.lengths.get(chrom, 0)
    }
    if not beyond:
        return
    chrom, count = max(beyond, key=beyond.__getitem__), sum(beyond.values())
    length = genome.lengths.get(chrom, 0)
    where = f"{chrom} ends at {length:,}, but its probes reach {reach[chrom]:,}" if length else f"it has no {chrom}"
    wrong_unit = length and reach[chrom] > 100 * length and 2 * count > len(design)
    cause = "The position unit is likely wrong" if wrong_unit else "They are likely of another genome build"
    raise InputError(f"{count:,} of its positions lie beyond the chromosomes of {genome.name}: {where}. {cause}.")
