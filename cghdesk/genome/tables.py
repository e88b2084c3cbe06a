"""A genome pack's tables: gzipped TSV, one header row, 0-based half-open coordinates, `chr` names."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cghdesk.model.errors import InputError
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region

Table = dict[str, NDArray[Any]]
_TEXT_COLUMNS = ("chrom", "band", "stain", "symbol", "strand", "name", "id", "type", "kind", "transcript", "release")


def read_table(path: Path, required: Sequence[str]) -> Table:
    """Columns by name. Missing text is empty, and a missing number is NaN."""
    import pandas as pd  # here, so that the window opens without it

    try:
        frame = pd.read_csv(
            path, sep="\t", keep_default_na=False, na_values=[""], dtype=dict.fromkeys(_TEXT_COLUMNS, object)
        )
        if missing := [name for name in required if name not in frame]:
            raise ValueError(f"it lacks the column '{missing[0]}'")
        frame = frame.astype({name: np.int64 for name in ("start", "end", "length") if name in frame})
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"The genome table {path.parent.name}/{path.name} cannot be read: {error}.") from error
    numeric = set(frame.select_dtypes("number").columns)
    return {
        name: frame[name].to_numpy() if name in numeric else frame[name].fillna("").to_numpy(object) for name in frame
    }


class Track:
    """Intervals with columns, searchable by region."""

    def __init__(self, table: Table) -> None:
        names, codes = np.unique(table["chrom"].astype(str), return_inverse=True)
        order = np.lexsort((table["start"], codes))
        self._columns = {name: column[order] for name, column in table.items()}
        edges = np.searchsorted(codes[order], np.arange(len(names) + 1))
        self._rows = {str(name): slice(int(edges[i]), int(edges[i + 1])) for i, name in enumerate(names)}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def __len__(self) -> int:
        return len(self["start"])

    def on(self, chrom: str) -> slice:
        return self._rows.get(chrom, slice(0, 0))

    def overlapping(self, region: Region) -> Integers:
        """Row numbers, in order of start."""
        rows = self.on(region.chrom)
        return rows.start + np.flatnonzero((self["start"][rows] < region.end) & (self["end"][rows] > region.start))

    def region(self, row: int) -> Region:
        return Region(self["chrom"][row], int(self["start"][row]), int(self["end"][row]))
