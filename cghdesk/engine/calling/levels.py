"""The test for levels: how far a piece stands out from the level that is expected of it, at its own length."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cghdesk.engine.calling.breakpoints import step_z
from cghdesk.engine.calling.constants import END_PLACEMENTS, LEAST_LEVEL_SD, PLACEMENTS
from cghdesk.engine.calling.noise_model import CHROMOSOMES, NoiseModel, critical_z
from cghdesk.engine.calling.pieces import Piece
from cghdesk.engine.calling.segments import Segments
from cghdesk.engine.calling.sums import Stretch
from cghdesk.engine.calling.tails import tailed_variance
from cghdesk.engine.copy_number.zones import ZoneModel
from cghdesk.model.probes import Floats

_MOST_TAILED_PROBES = 100  # the mean of more no longer inherits its probes' heavy tails
_LEAST_EDGE_PROBES = 16  # fewer on either side of an edge can be a few outliers
_FLANK = 2  # on each side, in lengths of the piece
_LEAST_OWN_WAVE = 0.4  # the flanks are never trusted to explain more than the rest of a piece's wave


def needed_z(noise: NoiseModel, probes: float, risk: float, free_edges: int = 2) -> float:
    """Noise has as many tries as there are places for a piece of this length.

    A whole chromosome has no free edge, and one try. A piece at a chromosome's end has one free edge.
    """
    tries = PLACEMENTS * noise.probes / probes
    if free_edges < 2:
        tries = min(tries, CHROMOSOMES * END_PLACEMENTS**free_edges)
    return critical_z(risk, tries)


def count_free_edges(rows: slice, chromosome: slice, *, is_whole: bool, is_long: bool) -> int:
    """A short piece at a chromosome's end counts as any other."""
    if is_whole:
        return 0
    return 1 if is_long and (rows.start == chromosome.start or rows.stop == chromosome.stop) else 2


class LevelTest:
    """A piece is clear if it stands out from `base`, from its flanks, or by the steps at both its edges."""

    def __init__(self, piece: Piece, base: float, model: ZoneModel, segments: Segments, free_edges: int) -> None:
        self._noise = segments.noise
        if not model.has_ratio:
            # Whether a part of Y is there is a question of its own, with only Y's places to try.
            self._noise = replace(segments.noise, probes=model.rows.stop - model.rows.start)
        # Each piece of evidence is a z, with the probes and free edges that give its number of tries.
        self._evidence = [(_level_z(piece, base, model, segments), piece.own.probes, free_edges)]
        self._evidence += [(z, size, 2) for z, size in _edge_zs(piece, base, model, segments)]

    def margin(self, risk: float) -> float:
        """By how much its best evidence passes the z that is needed."""
        return max(z - needed_z(self._noise, probes, risk, free_edges) for z, probes, free_edges in self._evidence)


def _level_z(piece: Piece, base: float, model: ZoneModel, segments: Segments) -> float:
    """The better of two tests: against `base`, and against the flanks, which ride the same long waves."""
    noise = segments.noise
    # Scatter that only a change could give must not hide it.
    own = piece.own.with_noise_up_to(model.most_noise)
    deviation = own.level - base
    white = noise.white_variance(own)
    if own.probes <= _MOST_TAILED_PROBES:
        white = max(
            white, tailed_variance(_deviations(piece, base, segments), segments.tails) * own.weighted_noise / own.weight
        )
    is_part = piece.rows != model.rows
    if model.has_ratio:
        uneven = (noise.uneven * base) ** 2
        # Where X has set its own level, only the whole of it can be off.
        offset = 0 if is_part and model.zone.expected_log2 != 0 else model.sd**2
    else:
        # The error of Y's background or brightness is taken to lie half in the whole, and half in its parts.
        uneven = model.sd**2 / 2
        offset = 0 if is_part else model.sd**2 / 2
    z = abs(deviation) / np.sqrt(white + noise.shared_variance(own) + uneven + offset)

    flanks = _flanks(piece, model, segments)
    if flanks is not None:
        contrast = min(abs(deviation), (own.level - flanks.level) * np.sign(deviation))
        variance = white + noise.white_variance(flanks) + _contrast_variance(own, flanks, noise) + uneven
        z = max(z, contrast / np.sqrt(variance))
    return float(z)


def _edge_zs(piece: Piece, base: float, model: ZoneModel, segments: Segments) -> Iterator[tuple[float, float]]:
    """The weaker of the steps into a piece and out of it, at each scale that fits, with that scale.

    A long piece can be no higher than the waves around it, and yet have edges that no wave has.
    """
    sums = segments.sums
    first = piece.rows.start
    stop = piece.rows.stop
    deviation = piece.own.level - base
    size = _LEAST_EDGE_PROBES
    while size <= min(piece.probes // 2, first - model.rows.start, model.rows.stop - stop):
        left = (sums.between(first, first + size), sums.between(first - size, first))
        right = (sums.between(stop - size, stop), sums.between(stop, stop + size))
        scores = []
        for inside, outside in (left, right):
            step = inside.level - outside.level
            # A step counts only as far as it leads away from the base.
            scores.append(step_z(inside, outside, segments.noise) * np.clip(deviation / step, -1, 1) if step else 0)
        yield float(min(scores)), size
        size *= 2


def _deviations(piece: Piece, base: float, segments: Segments) -> Floats:
    """Of the piece's own probes, as they would be at the array's usual noise."""
    rows = np.arange(piece.rows.start, piece.rows.stop)
    for island in piece.islands:
        rows = rows[(rows < island.rows.start) | (rows >= island.rows.stop)]
    return (segments.sums.raw[rows] - base) / np.sqrt(segments.sums.local_noise[rows])


def _flanks(piece: Piece, model: ZoneModel, segments: Segments) -> Stretch | None:
    """Both flanks as one. None unless each is at least as long as the piece."""
    first = max(piece.rows.start - _FLANK * piece.probes, model.rows.start)
    stop = min(piece.rows.stop + _FLANK * piece.probes, model.rows.stop)
    if min(piece.rows.start - first, stop - piece.rows.stop) < piece.probes:
        return None
    return segments.sums.between(first, piece.rows.start).plus(segments.sums.between(piece.rows.stop, stop))


def _contrast_variance(own: Stretch, flanks: Stretch, noise: NoiseModel) -> float:
    """Of a stretch's mean less its flanks', without the white noise: the waves that are shorter than all three."""
    around = own.plus(flanks)
    wave = noise.wave(own.reach)
    unshared = max(wave - noise.wave(around.reach), _LEAST_OWN_WAVE * wave) * (around.weight / flanks.weight) ** 2
    gc_contrast = own.weighted_gc / own.weight - flanks.weighted_gc / flanks.weight
    return unshared * own.weighted_noise / own.weight + noise.gc_variance(gc_contrast) + LEAST_LEVEL_SD**2
