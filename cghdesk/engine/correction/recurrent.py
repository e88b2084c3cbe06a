"""Recurrent artefact correction (Cheng et al. 2011, step 3): subtracts the smoothed profile that other arrays share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy.linalg import solveh_banded

from cghdesk.engine.correction.carriers import LARGE_CHANGE, block_means
from cghdesk.engine.correction.panel import LEAST_MEMBERS, SAME_DESIGN, join, place_keys
from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.robust import LEAST_SD, anchor, block_breaks, centre_of, dlrs, means_between, tamed
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.step import Step
from cghdesk.engine.zones import sex_linked
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus
from cghdesk.model.settings import setting

_WIDTHS = (0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256)  # probes: the spline's widths that cross-validation chooses from
_VALIDATION_PROBES = 20_000
_STRONGEST, _OPPOSITE = 2.0, -0.4  # times the common profile
_CLEAR = 0.05  # SD, log2: a fainter profile may be matched either way up by chance
_SAME_SEX = 0.3  # log2 between two samples' X or Y
_ENOUGH_ALIKE = 4  # with fewer, X's shape is better known from both sexes
_SHARED_LOSS, _SHARED_GAIN = -0.7, 0.45  # a step of nearly one copy


def spline(values: Floats, width: float) -> Floats:
    """A smoothing spline over probe order, by a banded solve. NaN has no weight. `width` is its reach in probes."""
    known, n, stiffness = np.isfinite(values), len(values), width**4
    if n < 4:
        return np.full(n, values[known].mean() if known.any() else 0.0)
    bands = np.zeros((3, n))
    bands[0], bands[1, :-1], bands[2, :-2] = 6 * stiffness, -4 * stiffness, stiffness
    bands[0, [0, -1]], bands[0, [1, -2]], bands[1, [0, -2]] = stiffness, 5 * stiffness, -2 * stiffness
    # Where nothing is known, a faint pull towards zero keeps the curve from swinging out.
    bands[0] += np.where(known, 1, 0.01)
    smooth: Floats = solveh_banded(bands, np.where(known, values, 0), lower=True, check_finite=False)
    return smooth


def _trimmed_mean(values: Floats, trim: float) -> Floats:
    """Down each column, skipping NaN."""
    count = np.isfinite(values).sum(axis=0)
    cut, rank = np.minimum(np.rint(count * trim / 2), (count - 1) // 2), np.arange(len(values))[:, None]
    kept = (rank >= cut) & (rank < count - cut) & (count > 0)
    total = np.where(kept, np.sort(values, axis=0), 0).sum(axis=0)
    return np.where(count > 0, total / np.maximum(kept.sum(axis=0), 1), np.nan)


def _best_width(others: Floats, trim: float) -> float:
    """The width at which the other members best predict each member."""
    part, errors = others[:, :_VALIDATION_PROBES], np.zeros(len(_WIDTHS))
    for left_out in range(min(len(part), 3)):
        common = _trimmed_mean(np.delete(part, left_out, axis=0), trim)
        errors += [np.nansum(np.abs(part[left_out] - spline(common, width))) for width in _WIDTHS]
    return _WIDTHS[int(np.argmin(errors))]


def _level(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return centre_of(known) if len(known) else np.nan


def _level_artefact(levels: Floats) -> float:
    """How far a whole X or Y is off. Members of the reference's sex should read 0, and the others at most 1."""
    matched, mismatched = (levels[np.abs(np.abs(levels) - step) < _SAME_SEX] for step in (0, 1))
    if len(matched) >= 2:
        return float(np.median(matched))
    level = float(np.median(mismatched)) if len(mismatched) >= 2 else 0
    return level - float(np.clip(level, -1, 1))


def _without_dose(others: Floats, own: Floats, chrom: str) -> Floats:
    """The members' X or Y less their copies, from those that share this sample's level where there are enough."""
    levels = np.array([_level(member) for member in others])
    shapes = others - levels[:, None] + _level_artefact(levels)
    alike = np.abs(levels - _level(own)) < _SAME_SEX
    if alike.sum() >= (2 if chrom == Y else _ENOUGH_ALIKE):
        shapes[~alike] = np.nan
    elif chrom == Y:  # without a Y there is only background
        shapes[:] = np.nan
    return shapes


def _strength(positions: Positions, values: Floats, common: Floats) -> float:
    """How strongly the sample shows the common profile, measured within chromosomes so that no trisomy counts."""
    used, sizes = anchor(positions), np.diff(positions.offsets)
    shape = (common - np.repeat(means_between(common, positions.offsets), sizes))[used]
    return float(shape @ np.clip(values[used], -4, 4) / (shape @ shape + 1e-9))


def _shared_steps(positions: Positions, common: Floats) -> list[str]:
    found = []
    for chrom, rows in positions.by_chromosome():
        if chrom == Y:
            continue
        blocks = block_breaks(np.array([0, rows.stop - rows.start]), -(-len(positions) // 3000))
        points = block_means(common[rows], blocks)
        for a, b in pairwise([0, *Cbs(alpha=1e-3).breaks(points, max(dlrs(points), LEAST_SD)), len(points)]):
            span = positions.span(slice(rows.start + blocks[a], rows.start + blocks[b]))
            if span.size >= LARGE_CHANGE and not _SHARED_LOSS < points[a:b].mean() < _SHARED_GAIN:
                found.append(span.locus)
    return found


def _warnings(panel: Panel, steps: list[str], opposite: bool) -> Iterator[Flag]:
    if opposite:
        detail = (
            "The sample shows the common profile upside down, so it or the other arrays may have the wrong dye. "
            "Check the dyes, and run the samples as a new batch."
        )
        yield Flag(FlagKind.OPPOSITE_PROFILE, detail, QcStatus.REVIEW)
    if steps:
        detail = (
            f"The subtracted profile has a step of about one copy at {', '.join(steps[:5])}. "
            "If nearly all the arrays share a real change there, it has been erased: see the GC-corrected stage."
        )
        yield Flag(FlagKind.SHARED_CHANGE, detail, QcStatus.REVIEW)
    if panel.doubts:
        detail = (
            f"The arrays form two groups at {', '.join(panel.doubts[:5])}, and either could be the normal one. "
            "A gain in one group is a loss in the other: see the GC-corrected stage."
        )
        yield Flag(FlagKind.SPLIT_BATCH, detail, QcStatus.REVIEW)


@dataclass(frozen=True)
class NoRecurrent:
    title: ClassVar[str] = "None"

    def correct(self, profile: Profile, values: Floats, panel: Panel | None, digest: str, progress: Progress) -> Step:
        return Step(values)


@dataclass(frozen=True)
class Spline:
    title: ClassVar[str] = "Common profile"

    panel: str = setting(
        "", "Reference panel",
        f"A saved panel. Without one, the arrays that are analysed together are used, if there are {LEAST_MEMBERS}.",
    )  # fmt: skip
    trim: float = setting(
        40.0, "Trim", "The share of arrays, both tails together, left out at each probe.", "%", (0, 90)
    )
    width: float = setting(
        0.0, "Spline width", "How far the profile is smoothed. 0 chooses by cross-validation.", "probes", (0, 500)
    )

    scale: bool = setting(
        True, "Fit its strength", "Scale the profile to each sample, for some cells amplify more unevenly than others."
    )

    def profiles(self, panel: Panel) -> Floats:
        return panel.values

    def correct(self, profile: Profile, values: Floats, panel: Panel | None, digest: str, progress: Progress) -> Step:
        if panel is None:
            detail = (
                f"A common profile needs {LEAST_MEMBERS} arrays of one design or a reference panel: "
                "recurrent artefacts were not corrected, and may be among the calls."
            )
            return Step(values, (Flag(FlagKind.NO_RECURRENT_CORRECTION, detail, QcStatus.REVIEW),))
        positions = profile.positions
        rows, matched = join(place_keys(positions), place_keys(panel.positions))
        if matched.mean() < SAME_DESIGN:
            raise AnalysisError(
                f"Recurrent correction: the panel has only {matched.mean():.0%} of this sample's probes. "
                "It was built on another design or build."
            )
        others = self.profiles(panel)[[member != digest for member in panel.member_digests]][:, rows].astype(np.float32)
        others[:, ~matched] = np.nan
        trim = self.trim / 100
        for chrom in (X, Y):
            linked = sex_linked(positions, chrom, profile.genome)
            others[:, linked] = _without_dose(others[:, linked], values[linked], chrom)
        width, common, mean = self.width or _best_width(others, trim), np.zeros(len(values)), np.zeros(len(values))
        for _, on in positions.by_chromosome():
            progress(on.start / len(values), "Correcting recurrent artefacts")
            mean[on] = _trimmed_mean(others[:, on], trim)
            common[on] = spline(mean[on], width)
        strength = _strength(positions, values, common)
        flags = tuple(_warnings(panel, _shared_steps(positions, mean), strength < _OPPOSITE and common.std() > _CLEAR))
        common *= np.clip(strength, 0, _STRONGEST) if self.scale else 1
        return Step(values - common, flags, {"spline_width": np.array([width])})


@lru_cache(maxsize=1)
def _residuals(panel: Panel) -> Floats:
    residuals = panel.values.astype(np.float32)
    for member in residuals:
        rows = np.flatnonzero(np.isfinite(member))
        positions, values = panel.positions.take(rows), member[rows].astype(np.float64)
        breaks = Cbs().segment(positions, values, positions.offsets)
        levels = means_between(tamed(positions, values, dlrs(values)), breaks)
        member[rows] = values - np.repeat(levels, np.diff(breaks))
    return residuals


@dataclass(frozen=True)
class Residual(Spline):
    """The paper's CGACBS: what CBS takes for a segment stays, be it a change or an artefact."""

    title = "CBS residuals"

    def profiles(self, panel: Panel) -> Floats:
        return _residuals(panel)
