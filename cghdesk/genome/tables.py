"""A genome pack's tables: gzipped TSV, one header row, 0-based half-open coordinates, `chr` names."""

import csv
import gzip
import math
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.disk_cache import parsed_once
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region

Columns = dict[str, NDArray[Any]]
_TEXT_COLUMNS = (
    "chrom", "band", "stain", "symbol", "strand", "name", "id", "type", "kind", "transcript", "release", "loss", "gain",
    "direction",
)  # fmt: skip


def table_path(folder: Path, table: str) -> Path:
    return folder / f"{table}.tsv.gz"


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """NaN is written as an empty cell."""
    # Level 9 takes several times as long and saves little.
    with gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(["" if isinstance(cell, float) and math.isnan(cell) else cell for cell in row] for row in rows)


def read_table(path: Path, required: Sequence[str]) -> Columns:
    """Columns by name. Missing text is empty, and a missing number is NaN."""
    try:
        columns = parsed_once(_parse_table, path)
        if missing := [name for name in required if name not in columns]:
            raise ValueError(f"it lacks the column '{missing[0]}'")
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"The genome table {path.parent.name}/{path.name} cannot be read: {error}.") from error
    return columns


def _parse_table(path: Path) -> Columns:
    import pandas as pd  # here, for most runs find every table parsed

    # Only an empty cell is missing, for a symbol or a name may be NA.
    frame = pd.read_csv(
        path, sep="\t", keep_default_na=False, na_values=[""], dtype=dict.fromkeys(_TEXT_COLUMNS, object)
    )
    frame = frame.astype({name: np.int64 for name in ("start", "end", "length") if name in frame})
    numeric = set(frame.select_dtypes("number").columns)
    return {
        name: frame[name].to_numpy() if name in numeric else frame[name].fillna("").to_numpy(object) for name in frame
    }


class Track:
    """Intervals with columns, sorted by chromosome and start, and searchable by region."""

    def __init__(self, columns: Columns) -> None:
        chromosomes = sorted(set(columns["chrom"].tolist()))
        numbers = {chrom: number for number, chrom in enumerate(chromosomes)}
        chromosome_of_row = np.fromiter(map(numbers.get, columns["chrom"].tolist()), np.int32)
        order = np.lexsort((columns["start"], chromosome_of_row))
        self._columns = {name: column[order] for name, column in columns.items()}
        edges = np.searchsorted(chromosome_of_row[order], np.arange(len(chromosomes) + 1)).tolist()
        self._rows = {chrom: slice(edges[index], edges[index + 1]) for chrom, index in numbers.items()}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def with_column(self, name: str, values: NDArray[Any]) -> "Track":
        return Track(self._columns | {name: values})

    def __len__(self) -> int:
        return len(self["start"])

    def on(self, chrom: str) -> slice:
        """The rows of a chromosome."""
        return self._rows.get(chrom, slice(0, 0))

    def overlapping(self, region: Region) -> Integers:
        """Row numbers, in order of start."""
        rows = self.on(region.chrom)
        return rows.start + np.flatnonzero((self["start"][rows] < region.end) & (self["end"][rows] > region.start))

    def region(self, row: int) -> Region:
        return Region(self["chrom"][row], int(self["start"][row]), int(self["end"][row]))
