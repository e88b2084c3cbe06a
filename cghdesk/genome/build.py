"""One genome build, read from a pack folder as its tables are needed."""

import threading
from pathlib import Path

import numpy as np

from cghdesk.genome.tables import Track, read_table
from cghdesk.model.chromosomes import canonical, is_autosome, order
from cghdesk.model.errors import InputError
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.regions import Region

TRACK_COLUMNS = {
    "cytobands": ("band", "stain"),
    "par": (),
    "gc": ("gc",),
    "genes": ("symbol", "strand"),
    "exons": ("symbol",),
    "clingen_genes": ("symbol", "hi_score", "ts_score"),
    "clingen_regions": ("name", "hi_score", "ts_score"),
    "common_cnvs": ("type", "frequency"),
}
"""The optional tables of a pack, and the columns that each needs beside chrom, start and end."""

ASSEMBLIES = {
    "hg17": "NCBI35",
    "hg18": "NCBI36",
    "hg19": "GRCh37",
    "hg38": "GRCh38",
    "mm10": "GRCm38",
    "mm39": "GRCm39",
}
# A build is known by the length of its chromosome 1, whatever its folder is called.
BUILD_BY_CHR1 = {247249719: "hg18", 249250621: "hg19", 248956422: "hg38", 195471971: "mm10"}


def placed(spelling: str) -> str | None:
    """The product's name for a provider's chromosome. Providers write X and Y as such, so no number stands for them."""
    return canonical(spelling, autosomes=99)


class Genome:
    def __init__(self, folder: Path) -> None:
        path = folder / "chromosomes.tsv.gz"
        if not path.is_file():
            raise InputError(f"The folder {folder.name} is not a genome pack: it has no chromosomes.tsv.gz.")
        table = read_table(path, ("chrom", "length"))
        listed = zip(table["chrom"].tolist(), table["length"].tolist(), strict=True)
        # The mitochondrion and unplaced contigs would be counted as autosomes.
        lengths = [(chrom, length) for chrom, length in listed if placed(chrom) == chrom]
        if not lengths or min(length for _, length in lengths) <= 0:
            raise InputError(f"The genome {folder.name} needs chromosomes named like chr1, each longer than 0 bases.")
        self.folder = folder
        self.lengths: dict[str, int] = dict(sorted(lengths, key=lambda item: order(item[0])))
        self.name: str = BUILD_BY_CHR1.get(self.lengths.get("chr1", 0), folder.name)
        self._tracks: dict[str, Track | None] = {}
        self._lock = threading.Lock()

    @property
    def assembly(self) -> str:
        """The name that ISCN uses: GRCh37."""
        return ASSEMBLIES.get(self.name, self.name)

    @property
    def autosomes(self) -> int:
        return sum(map(is_autosome, self.lengths))

    def has(self, table: str) -> bool:
        return (self.folder / f"{table}.tsv.gz").is_file()

    def track(self, table: str) -> Track | None:
        """One of TRACK_COLUMNS, or None when the pack lacks it."""
        if table not in self._tracks:
            with self._lock:
                if table not in self._tracks:
                    columns = ("chrom", "start", "end", *TRACK_COLUMNS[table])
                    path = self.folder / f"{table}.tsv.gz"
                    self._tracks[table] = Track(read_table(path, columns)) if self.has(table) else None
        return self._tracks[table]

    def pseudoautosomal(self, chrom: str) -> list[Region]:
        track = self.track("par")
        return [track.region(row) for row in range(len(track))[track.on(chrom)]] if track else []

    @property
    def gc_bin(self) -> int:
        """The width of the GC track's bins, or 0 without one."""
        track = self.track("gc")
        return int(track["end"][0] - track["start"][0]) if track else 0

    def gc_around(self, positions: Positions, window: int) -> Floats:
        """The GC fraction in a window centred on each position. NaN on a chromosome that has no GC."""
        gc = np.full(len(positions), np.nan, np.float32)
        track = self.track("gc")
        if track is None:
            return gc
        for chrom, rows in positions.by_chromosome():
            bins = track.on(chrom)
            known = np.isfinite(track["gc"][bins])
            if not known.any():
                continue
            # Gaps take their neighbours' value, so that a probe at a gap's edge has a full window.
            starts, ends = track["start"][bins], track["end"][bins]
            edges = np.append(starts, ends[-1])
            filled = np.interp(starts, starts[known], track["gc"][bins][known])
            area = np.concatenate([[0], np.cumsum(filled * np.diff(edges))])
            middle = np.clip((positions.start[rows] + positions.end[rows]) / 2, edges[0], edges[-1])
            low, high = np.maximum(middle - window / 2, edges[0]), np.minimum(middle + window / 2, edges[-1])
            gc[rows] = (np.interp(high, edges, area) - np.interp(low, edges, area)) / (high - low)
        return gc
