"""One genome build, read from a pack folder as its tables are needed."""

import threading
from dataclasses import replace
from pathlib import Path

import numpy as np

from cghdesk.genome.knowledge import Knowledge, current_knowledge
from cghdesk.genome.origins import TableOrigin, folder_of, read_origins
from cghdesk.genome.tables import Columns, Track, read_table, table_path
from cghdesk.model.chromosomes import X, Y, canonical, is_autosome, order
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
DOSAGE_NAME_COLUMNS = {"clingen_regions": "name", "clingen_genes": "symbol"}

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
HUMAN_BUILDS = ("hg17", "hg18", "hg19", "hg38")
ANY_AUTOSOME_COUNT = 99  # so that no number is taken for X or Y


def provider_chromosome(spelling: str) -> str | None:
    """The product's name for a provider's chromosome. Providers write X and Y as such, so no number stands for them."""
    return canonical(spelling, autosomes=ANY_AUTOSOME_COUNT)


def is_pack(folder: Path) -> bool:
    return table_path(folder, "chromosomes").is_file()


class Genome:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lengths = _read_lengths(folder)
        self.name = BUILD_BY_CHR1.get(self.lengths.get("chr1", 0), folder.name)
        self._tracks: dict[str, Track | None] = {}
        self._lock = threading.RLock()
        self._folders = {table: folder_of(table, folder) for table in TRACK_COLUMNS}
        self._tables = {table for table, own in self._folders.items() if table_path(own, table).is_file()}

    @property
    def assembly(self) -> str:
        """The name that ISCN uses: GRCh37."""
        return ASSEMBLIES.get(self.name, self.name)

    @property
    def autosomes(self) -> int:
        return sum(map(is_autosome, self.lengths))

    def has(self, table: str) -> bool:
        return table in self._tables

    @property
    def knowledge(self) -> Knowledge | None:
        """None for a genome that is not human."""
        return current_knowledge() if self.name in HUMAN_BUILDS else None

    def origin_of(self, table: str) -> TableOrigin:
        """A pack that is used in place may give its release in a column alone."""
        origin = read_origins(self._folders[table]).get(table, TableOrigin(f"Pack {self.folder.name}"))
        track = self.track(table)
        return replace(origin, release=max(track["release"])) if track and "release" in track else origin

    def track(self, table: str) -> Track | None:
        """One of TRACK_COLUMNS, or None when the pack lacks it."""
        if table not in self._tracks:  # a table that is loaded does not wait for another thread's reading
            with self._lock:
                if table not in self._tracks:
                    self._tracks[table] = self._read_track(table)
        return self._tracks[table]

    def _read_track(self, table: str) -> Track | None:
        if not self.has(table):
            return None
        columns = read_table(table_path(self._folders[table], table), ("chrom", "start", "end", *TRACK_COLUMNS[table]))
        if table in DOSAGE_NAME_COLUMNS:
            pairs = list(zip(self.pseudoautosomal(X), self.pseudoautosomal(Y), strict=False))
            for here, there in [*pairs, *((on_y, on_x) for on_x, on_y in pairs)]:
                columns = _with_copies(columns, DOSAGE_NAME_COLUMNS[table], here, there)
        return Track(columns)

    def pseudoautosomal(self, chrom: str) -> list[Region]:
        track = self.track("par")
        if not track:
            return []
        rows = track.on(chrom)
        return [track.region(row) for row in range(rows.start, rows.stop)]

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
            if np.isfinite(track["gc"][bins]).any():
                centres = (positions.start[rows] + positions.end[rows]) / 2
                gc[rows] = _mean_gc_in_windows(track, bins, centres, window)
        return gc


def _with_copies(columns: Columns, name_column: str, here: Region, there: Region) -> Columns:
    """Adds the entries of one pseudo-autosomal region to its twin, for ClinGen may give them on X or on Y alone."""
    is_inside = (columns["chrom"] == here.chrom) & (columns["start"] >= here.start) & (columns["end"] <= here.end)
    names_there = set(columns[name_column][columns["chrom"] == there.chrom])
    rows = [row for row in np.flatnonzero(is_inside) if columns[name_column][row] not in names_there]
    copies = {name: column[rows] for name, column in columns.items()}
    copies["chrom"][:] = there.chrom
    for edge in ("start", "end"):
        copies[edge] += there.start - here.start
    return {name: np.concatenate([column, copies[name]]) for name, column in columns.items()}


def _read_lengths(folder: Path) -> dict[str, int]:
    """In the chromosomes' order."""
    if not is_pack(folder):
        raise InputError(f"The folder {folder.name} is not a genome pack: it has no chromosomes.tsv.gz.")
    table = read_table(table_path(folder, "chromosomes"), ("chrom", "length"))
    rows = zip(table["chrom"].tolist(), table["length"].tolist(), strict=True)
    # The mitochondrion and unplaced contigs would be counted as autosomes.
    lengths = {chrom: length for chrom, length in rows if provider_chromosome(chrom) == chrom}
    if not lengths or min(lengths.values()) <= 0:
        raise InputError(f"The genome {folder.name} needs chromosomes named like chr1, each longer than 0 bases.")
    return {chrom: lengths[chrom] for chrom in sorted(lengths, key=order)}


def _mean_gc_in_windows(track: Track, bins: slice, centres: Floats, window: int) -> Floats:
    """With A(x) the integral of the GC fraction up to x, a window's mean is (A(high) - A(low)) / (high - low).

    Windows are cut at the ends of the chromosome's bins.
    """
    starts = track["start"][bins]
    edges = np.append(starts, track["end"][bins][-1])
    bin_gc = track["gc"][bins]
    known = np.isfinite(bin_gc)
    # Gaps take their neighbours' value, so that a probe at a gap's edge has a full window.
    filled_gc = np.interp(starts, starts[known], bin_gc[known])
    integral = np.concatenate([[0], np.cumsum(filled_gc * np.diff(edges))])
    centres = np.clip(centres, edges[0], edges[-1])
    low = np.maximum(centres - window / 2, edges[0])
    high = np.minimum(centres + window / 2, edges[-1])
    return (np.interp(high, edges, integral) - np.interp(low, edges, integral)) / (high - low)
