"""The rows of a genome's tables that a report's figures draw. The report keeps them, for the tables may change."""

from collections.abc import Mapping

import numpy as np

from cghdesk.genome.build import DOSAGE_NAME_COLUMNS, TRACK_COLUMNS, Genome
from cghdesk.genome.tables import Track
from cghdesk.interpretation.genes import Importance
from cghdesk.model.calls import Call
from cghdesk.model.probes import Integers
from cghdesk.model.regions import Region
from cghdesk.model.reports import TrackRows
from cghdesk.workflow.reporting.material import Material

_MARGIN_SHARE = 0.6  # of the call's size, on each side
_LEAST_MARGIN_PROBES = 15  # so that a small call is seen among normal neighbours
_LEAST_MARGIN = 30_000  # bp
_NO_SCORE = -1  # in place of NaN, with which no report would equal its stored copy
MOST_DRAWN_GENES = 200  # more cannot be told apart, on a page or on the screen
MOST_GENES_WITH_EXONS = 40


def figure_region(call: Call, lengths: Mapping[str, int], probes: int) -> Region:
    """A call with enough of its surroundings to judge it."""
    own_spacing = max(call.size / max(call.probes, 1), call.start - call.outer_start, call.outer_end - call.end)
    spacing = min(own_spacing, sum(lengths.values()) / probes)  # closer where a gene is tiled
    margin = max(call.size * _MARGIN_SHARE, _LEAST_MARGIN_PROBES * spacing, _LEAST_MARGIN)
    return Region(call.chrom, max(int(call.start - margin), 0), min(int(call.end + margin), lengths[call.chrom]))


def cytoband_rows(genome: Genome | None) -> TrackRows | None:
    track = genome.track("cytobands") if genome else None
    return None if track is None else _rows_of(track, "cytobands", np.arange(len(track)))


def tracks_in(region: Region, material: Material) -> dict[str, TrackRows]:
    """Where the genes are too many to draw, only the key ones."""
    genome = material.genome
    genes = genome.track("genes") if genome else None
    if genome is None or genes is None:
        return {}
    if material.with_knowledge:
        genes = material.loaded.ranked_genes or genes
    rows = genes.overlapping(region)
    if len(rows) > MOST_DRAWN_GENES:
        key_rows = rows[genes["importance"][rows] >= Importance.ESTABLISHED] if material.with_knowledge else rows[:0]
        return {"key_genes": _rows_of(genes, "genes", key_rows)} if len(key_rows) else {}
    tables = ["exons"] if len(rows) <= MOST_GENES_WITH_EXONS else []
    if material.with_knowledge and not material.tumour and genome.has("clingen_regions"):
        tables += DOSAGE_NAME_COLUMNS
    tracks = {table: track for table in tables if (track := genome.track(table))}
    return {"genes": _rows_of(genes, "genes", rows)} | {
        table: _rows_of(track, table, track.overlapping(region)) for table, track in tracks.items()
    }


def _rows_of(track: Track, table: str, rows: Integers) -> TrackRows:
    columns = ("chrom", "start", "end", *TRACK_COLUMNS[table], "importance")
    return {column: np.nan_to_num(track[column][rows], nan=_NO_SCORE).tolist() for column in columns if column in track}


def track_of(rows: TrackRows) -> Track:
    """Makes the rows searchable again."""
    table = {}
    for column, values in rows.items():
        holds_text = any(isinstance(value, str) for value in values)
        table[column] = np.array(values, object if holds_text else None)
    return Track(table)
