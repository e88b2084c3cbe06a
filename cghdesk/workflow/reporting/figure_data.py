"""The rows of a genome's tables that a report's figures draw. The report keeps them, for the tables may change."""

from collections.abc import Mapping

import numpy as np

from cghdesk.genome.build import TRACK_COLUMNS, Genome
from cghdesk.genome.tables import Track
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.reports import TrackRows

_MARGIN_SHARE = 0.6  # of the call's size, on each side
_LEAST_MARGIN_PROBES = 15  # so that a small call is seen among normal neighbours
_MOST_GENES = 200  # more cannot be told apart on a page
_MOST_GENES_WITH_EXONS = 25
_DOSAGE_TABLES = ("clingen_regions", "clingen_genes")


def figure_region(call: Region, lengths: Mapping[str, int], probes: int) -> Region:
    """A call with enough of its surroundings to judge it."""
    margin = max(call.size * _MARGIN_SHARE, _LEAST_MARGIN_PROBES * sum(lengths.values()) / probes)
    return Region(call.chrom, max(int(call.start - margin), 0), min(int(call.end + margin), lengths[call.chrom]))


def cytoband_rows(genome: Genome | None) -> TrackRows | None:
    track = genome.track("cytobands") if genome else None
    return None if track is None else _rows_of(track, "cytobands", np.arange(len(track)))


def tracks_in(region: Region, genome: Genome | None, with_dosage_tables: bool) -> dict[str, TrackRows]:
    """None where the genes are too many to draw."""
    genes = genome.track("genes") if genome else None
    if genome is None or genes is None:
        return {}
    gene_count = len(genes.overlapping(region))
    if gene_count > _MOST_GENES:
        return {}
    tables = ["genes"]
    if gene_count <= _MOST_GENES_WITH_EXONS:
        tables.append("exons")
    if with_dosage_tables and genome.has("clingen_regions"):
        tables += _DOSAGE_TABLES
    tracks = {table: genome.track(table) for table in tables}
    return {
        table: _rows_of(track, table, track.overlapping(region)) for table, track in tracks.items() if track is not None
    }


def _rows_of(track: Track, table: str, rows: Integers) -> TrackRows:
    return {column: track[column][rows].tolist() for column in ("chrom", "start", "end", *TRACK_COLUMNS[table])}


def track_of(rows: TrackRows) -> Track:
    """Makes the rows searchable again."""
    table = {}
    for column, values in rows.items():
        holds_text = any(isinstance(value, str) for value in values)
        table[column] = np.array(values, object if holds_text else None)
    return Track(table)
