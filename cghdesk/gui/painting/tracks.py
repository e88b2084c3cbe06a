"""Rows of annotation under a zoomed range: genes, ClinGen, common CNVs, the lab's regions and the other samples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from cghdesk.genome.tables import Track
from cghdesk.gui.painting.frame import LEFT, Frame, fits, write
from cghdesk.gui.sample_view import SampleView
from cghdesk.gui.theme import Theme, tint
from cghdesk.interpretation.annotation import BENIGN, ESTABLISHED, RECESSIVE
from cghdesk.model.regions import Region

Crowd = tuple[np.ndarray, np.ndarray, str, int]  # starts, ends, colour and half
LANE = 13  # pixels
_MOST_FEATURES = 200  # beyond this they cannot be told apart, so only their cover is drawn
_MOST_WITH_EXONS = 25
_SCORES = {0: "no evidence", 1: "little evidence", 2: "some evidence", ESTABLISHED: "established",
           RECESSIVE: "recessive", BENIGN: "unlikely"}  # fmt: skip


@dataclass(frozen=True)
class Feature:
    region: Region
    name: str
    colour: str
    about: str = ""
    half: int = 0  # 1 for a gain, in the upper half of its lane, and -1 for a loss
    opacity: float = 0.85
    exons: Sequence[Region] | None = None  # those in sight; None draws it solid


@dataclass(frozen=True)
class Row:
    title: str
    lanes: int = 1
    features: Sequence[Feature] = ()
    crowd: Sequence[Crowd] = ()
    note: str = ""


def _halves(starts: np.ndarray, ends: np.ndarray, gain: np.ndarray, theme: Theme) -> list[Crowd]:
    return [(starts[gain], ends[gain], theme.gain, 1), (starts[~gain], ends[~gain], theme.loss, -1)]


def gene_row(shown: SampleView, region: Region, theme: Theme, lanes: int = 2) -> Row:
    genes, exons = shown.tracks.get("genes"), shown.tracks.get("exons")
    if genes is None:
        return Row("Genes", note="No genes for this build. Install them under Tools, Genomes.")
    rows = genes.overlapping(region)
    if len(rows) > _MOST_FEATURES:
        return Row("Genes", lanes, crowd=[(genes["start"][rows], genes["end"][rows], theme.faint, 0)])
    parts: dict[str, list[Region]] = {}
    if (detailed := exons is not None and len(rows) <= _MOST_WITH_EXONS) and exons:
        for row in exons.overlapping(region):
            parts.setdefault(exons["symbol"][row], []).append(exons.region(row))
    features = []
    for row in rows:
        symbol, name = genes["symbol"][row], genes["name"][row] if "name" in genes else ""
        about = f"{name}\n{genes['strand'][row]} strand".strip()
        features.append(
            Feature(genes.region(row), symbol, theme.faint, about, exons=parts.get(symbol, ()) if detailed else None)
        )
    return Row("Genes", lanes, features)


def clingen_row(shown: SampleView, region: Region, theme: Theme) -> Row:
    tables = [
        (shown.tracks[table], name)
        for table, name in (("clingen_regions", "name"), ("clingen_genes", "symbol"))
        if table in shown.tracks
    ]
    if not tables:
        return Row("ClinGen", note="Not installed. Get ClinGen's dosage map under Tools, Genomes.")
    features = []
    for track, name in tables:
        for row in track.overlapping(region):
            loss, gain = track["hi_score"][row], track["ts_score"][row]
            about = f"Loss: {_SCORES.get(loss, 'not assessed')}. Gain: {_SCORES.get(gain, 'not assessed')}."
            colour = theme.loss if loss == ESTABLISHED else theme.gain if gain == ESTABLISHED else theme.faint
            colour = theme.passed if colour == theme.faint and BENIGN in (loss, gain) else colour
            features.append(
                Feature(
                    track.region(row),
                    track[name][row],
                    colour,
                    about,
                    opacity=0.85 if ESTABLISHED in (loss, gain) else 0.35,
                )
            )
    return Row("ClinGen", 1, sorted(features, key=lambda feature: -feature.region.size))


def common_row(shown: SampleView, region: Region, theme: Theme) -> Row:
    track = shown.tracks.get("common_cnvs")
    if track is None:
        return Row("Common", note="Not installed. Get common CNVs (DGV) under Tools, Genomes.")
    rows = track.overlapping(region)
    gain = track["type"][rows] == "gain"
    if len(rows) > _MOST_FEATURES:
        return Row("Common", crowd=_halves(track["start"][rows], track["end"][rows], gain, theme))
    features = [
        Feature(
            track.region(row),
            "",
            theme.direction(up),
            f"Common {track['type'][row]}, frequency {track['frequency'][row]:.1%}",
            1 if up else -1,
            0.6,
        )
        for row, up in zip(rows, gain, strict=True)
    ]
    return Row("Common", 1, features)


def others_row(shown: SampleView, region: Region, theme: Theme) -> Row:
    cohort = shown.cohort
    found = cohort.index.overlapping(region, cohort.places.get(shown.sample.id))
    if len(found) > _MOST_FEATURES:
        starts, ends, gain = np.array([(call.start, call.end, call.is_gain) for _, call in found]).T
        return Row("Others", crowd=_halves(starts, ends, gain == 1, theme))
    features = [
        Feature(
            call,
            "",
            theme.direction(call.direction),
            f"{cohort.samples[place].name}: {call.type.label}",
            1 if call.is_gain else -1,
            0.45,
        )
        for place, call in found
    ]
    return Row("Others", 1, features, note="" if features else "No call here in the project's other samples.")


def lab_row(name: str, track: Track, region: Region, theme: Theme) -> Row:
    rows = track.overlapping(region)
    if len(rows) > _MOST_FEATURES:
        return Row(name, crowd=[(track["start"][rows], track["end"][rows], theme.accent, 0)])
    return Row(name, 1, [Feature(track.region(row), track["name"][row], theme.accent, name) for row in rows])


def _lane_part(top: float, half: int) -> tuple[float, float]:
    return (top + 2, LANE - 4) if not half else (top + (1.5 if half > 0 else LANE / 2), LANE / 2 - 1.5)


def draw_row(painter: QPainter, frame: Frame, row: Row, top: float) -> None:
    if row.note:
        write(painter, QRectF(4, top, frame.width - 8, LANE), row.note, frame.theme.faint, LEFT)
    for starts, ends, ink, half in row.crowd:
        y, height = _lane_part(top + (row.lanes - 1) * LANE / 2, half)
        for left, right in _covered(frame, starts, ends):
            painter.fillRect(QRectF(left, y, right - left, height), tint(ink, 0.55))
    named: list[QRectF] = []
    for feature in row.features:
        if (band := frame.band(feature.region.start, feature.region.end, 1.5)) is None:
            continue
        y, height = _lane_part(top, feature.half)
        colour, box = tint(feature.colour, feature.opacity), QRectF(band.left(), y, band.width(), height)
        painter.fillRect(
            QRectF(box.left(), box.center().y() - 0.5, box.width(), 1) if feature.exons is not None else box, colour
        )
        for exon in feature.exons or ():
            if part := frame.band(exon.start, exon.end):
                painter.fillRect(QRectF(part.left(), y, part.width(), height), colour)
    # The largest are named first, under their box or, in a row of one lane, on it.
    for feature in sorted(row.features, key=lambda feature: -feature.region.size):
        band = frame.band(feature.region.start, feature.region.end)
        if not feature.name or band is None:
            continue
        band, width = band.intersected(frame.rect), painter.fontMetrics().horizontalAdvance(feature.name) + 5
        if row.lanes == 1 and (fits(painter, feature.name[:12], band.width())):
            place = QRectF(band.left() + 2, top, min(width, band.width() - 4), LANE)
            if not any(map(place.intersects, named)):
                painter.fillRect(place.adjusted(0, 1, 0, -1), tint(frame.theme.paper, 0.65))
                named.append(place)
                write(painter, place, feature.name, frame.theme.text)
        for lane in range(1, row.lanes):
            place = QRectF(
                min(max(band.center().x() - width / 2, 0), frame.width - width), top + lane * LANE - 1, width, LANE
            )
            if not any(map(place.intersects, named)):
                named.append(place)
                write(painter, place, feature.name, frame.theme.text)
                break


def _covered(frame: Frame, starts: np.ndarray, ends: np.ndarray) -> Iterable[tuple[int, int]]:
    """The runs of pixels that any of the intervals touches."""
    width = int(frame.width) + 2
    left, right = (np.clip(frame.x(edges), 0, width - 2).astype(int) for edges in (starts, ends))
    depth = np.cumsum(np.bincount(left, minlength=width) - np.bincount(right + 1, minlength=width))
    edges = np.flatnonzero(np.diff(depth > 0, prepend=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)
