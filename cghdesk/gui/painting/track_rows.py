"""What the rows of annotation hold: genes, ClinGen, common CNVs, the other samples and the laboratory's regions."""

from collections.abc import Mapping

import numpy as np

from cghdesk.genome.build import DOSAGE_NAME_COLUMNS
from cghdesk.genome.tables import Track
from cghdesk.gui.painting.tracks import FEATURE_OPACITY, MOST_FEATURES, Coverage, Feature, TrackRow
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import Theme
from cghdesk.interpretation.dosage import BENIGN, ESTABLISHED, SCORE_WORDS
from cghdesk.interpretation.genes import Importance
from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region
from cghdesk.workflow.reporting.figure_data import MOST_DRAWN_GENES, MOST_GENES_WITH_EXONS

_MOST_KEY_GENES = 60  # that are named among genes too many to draw


def _missing_row(title: str, note: str) -> TrackRow:
    return TrackRow(title=title, note=note, needs_install=True)


def _coverage_by_direction(
    starts: np.ndarray, ends: np.ndarray, directions: np.ndarray, theme: Theme
) -> list[Coverage]:
    coverage = []
    for direction in Direction:
        rows = directions == direction.value
        coverage.append(Coverage(starts[rows], ends[rows], theme.direction(direction), direction))
    return coverage


def gene_row(tracks: Mapping[str, Track], region: Region, theme: Theme, lanes: int = 2) -> TrackRow:
    genes = tracks.get("genes")
    if genes is None:
        return _missing_row("Genes", "No genes for this build. Install them under Tools, Genomes.")
    rows = genes.overlapping(region)
    importance = genes["importance"] if "importance" in genes else np.zeros(len(genes), int)
    coverage = []
    exons_by_gene = None
    if len(rows) > MOST_DRAWN_GENES:
        coverage = [Coverage(genes["start"][rows], genes["end"][rows], theme.faint)]
        rows = rows[importance[rows] >= Importance.EMERGING]
        rows = rows[np.argsort(-importance[rows], kind="stable")[:_MOST_KEY_GENES]]
    elif "exons" in tracks and len(rows) <= MOST_GENES_WITH_EXONS:
        exons_by_gene = _exons_by_gene(tracks["exons"], region)
    features = []
    for row in sorted(rows, key=lambda row: importance[row]):  # so that those that matter are drawn on top
        symbol = genes["symbol"][row]
        about = [genes[column][row] for column in ("name", "transcript") if column in genes]
        matters = bool(importance[row] >= Importance.DOMINANT)
        features.append(
            Feature(
                region=genes.region(row),
                colour=theme.accent if matters else theme.faint,
                name=symbol,
                description="\n".join(filter(None, [*about, f"{genes['strand'][row]} strand"])),
                exons=None if exons_by_gene is None else exons_by_gene.get(symbol, ()),
                importance=int(importance[row]),
                bold=bool(importance[row] >= Importance.EMERGING),
            )
        )
    return TrackRow(title="Genes", lanes=lanes, features=features, coverage=coverage)


def _exons_by_gene(exons: Track, region: Region) -> dict[str, list[Region]]:
    by_gene: dict[str, list[Region]] = {}
    for row in exons.overlapping(region):
        by_gene.setdefault(exons["symbol"][row], []).append(exons.region(row))
    return by_gene


def clingen_row(tracks: Mapping[str, Track], region: Region, theme: Theme) -> TrackRow:
    tables = [table for table in DOSAGE_NAME_COLUMNS if table in tracks]
    if not tables:
        return _missing_row("ClinGen", "Not installed. Get ClinGen's dosage map under Tools, Genomes.")
    features = []
    for table in tables:
        track = tracks[table]
        features += [
            _dosage_feature(track, row, DOSAGE_NAME_COLUMNS[table], theme) for row in track.overlapping(region)
        ]
    features.sort(key=lambda feature: -feature.region.size)  # so that the small ones are drawn on top
    return TrackRow(title="ClinGen", features=features)


def _dosage_feature(track: Track, row: int, name_column: str, theme: Theme) -> Feature:
    loss_score = track["hi_score"][row]
    gain_score = track["ts_score"][row]
    if loss_score == ESTABLISHED:
        colour = theme.loss
    elif gain_score == ESTABLISHED:
        colour = theme.gain
    elif BENIGN in (loss_score, gain_score):
        colour = theme.passed
    else:
        colour = theme.faint
    loss_text = SCORE_WORDS.get(loss_score, "not assessed")
    gain_text = SCORE_WORDS.get(gain_score, "not assessed")
    return Feature(
        region=track.region(row),
        colour=colour,
        name=track[name_column][row],
        description=f"Loss: {loss_text}. Gain: {gain_text}.",
        opacity=FEATURE_OPACITY if ESTABLISHED in (loss_score, gain_score) else 0.35,
    )


def common_cnv_row(tracks: Mapping[str, Track], region: Region, theme: Theme) -> TrackRow:
    track = tracks.get("common_cnvs")
    if track is None:
        return _missing_row("Common", "Not installed. Get common CNVs (DGV) under Tools, Genomes.")
    rows = track.overlapping(region)
    # A pack's table may hold any word here. What is not a gain goes in the lower half.
    directions = np.where(track["type"][rows] == Direction.GAIN.value, Direction.GAIN.value, Direction.LOSS.value)
    if len(rows) > MOST_FEATURES:
        coverage = _coverage_by_direction(track["start"][rows], track["end"][rows], directions, theme)
        return TrackRow(title="Common", coverage=coverage)
    features = [
        Feature(
            region=track.region(row),
            colour=theme.direction(direction),
            description=f"Common {track['type'][row]}, frequency {track['frequency'][row]:.1%}",
            direction=direction,
            opacity=0.6,
        )
        for row, direction in zip(rows, map(Direction, directions.tolist()), strict=True)
    ]
    return TrackRow(title="Common", features=features)


def other_samples_row(sample_view: SampleView, region: Region, theme: Theme) -> TrackRow:
    cohort = sample_view.cohort
    overlapping = cohort.index.overlapping(region, cohort.places.get(sample_view.sample.id))
    if not overlapping:
        return TrackRow(title="Others", note="No call here in the project's other samples.")
    if len(overlapping) > MOST_FEATURES:
        starts = np.array([call.start for _, call in overlapping])
        ends = np.array([call.end for _, call in overlapping])
        directions = np.array([call.direction.value for _, call in overlapping])
        return TrackRow(title="Others", coverage=_coverage_by_direction(starts, ends, directions, theme))
    features = [
        Feature(
            region=call,
            colour=theme.direction(call.direction),
            description=f"{cohort.samples[sample_index].name}: {call.label}",
            direction=call.direction,
            opacity=0.45,
        )
        for sample_index, call in overlapping
    ]
    return TrackRow(title="Others", features=features)


def lab_row(title: str, track: Track, region: Region, theme: Theme) -> TrackRow:
    rows = track.overlapping(region)
    if len(rows) > MOST_FEATURES:
        return TrackRow(title=title, coverage=[Coverage(track["start"][rows], track["end"][rows], theme.accent)])
    features = [
        Feature(region=track.region(row), colour=theme.accent, name=track["name"][row], description=title)
        for row in rows
    ]
    return TrackRow(title=title, features=features)
