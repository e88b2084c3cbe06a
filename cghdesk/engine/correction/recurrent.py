"""Recurrent artefact correction (Cheng et al. 2011, step 3): subtracts the smoothed profile that other arrays share."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy.linalg import solveh_banded

from cghdesk.engine.correction.panel import LEAST_MEMBERS, SAME_DESIGN, block_means, join, place_keys
from cghdesk.engine.robust import LEAST_SD, anchor, block_breaks, dlrs, means_between, tamed
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.step import Step
from cghdesk.model.chromosomes import Y, is_autosome
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Positions
from cghdesk.model.progress import Progress
from cghdesk.model.settings import setting

_WIDTHS = (0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256)  # probes: the spline's widths that cross-validation chooses from
_VALIDATION_PROBES = 20_000
_STRONGEST, _OPPOSITE = 2.0, -0.4  # times the common profile
_CLEAR_PROFILE = 0.05  # SD, log2: a fainter one may be matched either way up by chance
_SAME_SEX = 0.3  # log2 between two samples' X or Y
_SHARED_LOSS, _SHARED_GAIN, _SHARED_SIZE = -0.7, 0.45, 9_000_000  # a step of nearly one copy, too long for an artefact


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


def _median(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan


def _of_like_sex(others: Floats, own_level: float, chrom: str) -> Floats:
    """The shape of X or Y, without its level, from the members that share this sample's level where there are some."""
    levels = np.array([_median(member) for member in others])
    alike = np.abs(levels - own_level) < _SAME_SEX
    if alike.sum() >= 2:
        return (others - levels[:, None])[alike]
    # The other sex differs in shape too, at the pseudo-autosomal regions and all along Y.
    shape = others - levels[:, None]
    return np.full_like(shape, np.nan) if chrom == Y else np.where(np.abs(shape) < 3, shape, np.nan)


def _strength(positions: Positions, values: Floats, common: Floats) -> float:
    """How strongly the sample shows the common profile, measured within chromosomes so that no trisomy counts."""
    used, sizes = anchor(positions), np.diff(positions.offsets)
    shape = (common - np.repeat(means_between(common, positions.offsets), sizes))[used]
    return float(shape @ np.clip(values[used], -4, 4) / (shape @ shape + 1e-9))


def _shared_steps(positions: Positions, common: Floats) -> list[str]:
    found = []
    for chrom, rows in positions.by_chromosome():
        blocks = block_breaks(np.array([0, rows.stop - rows.start]), -(-len(positions) // 3000))
        points = block_means(common[rows], blocks)
        for a, b in pairwise([0, *Cbs(alpha=1e-3).breaks(points, max(dlrs(points), LEAST_SD)), len(points)]):
            span = positions.span(slice(rows.start + blocks[a], rows.start + blocks[b]))
            if (
                is_autosome(chrom)
                and span.size >= _SHARED_SIZE
                and not _SHARED_LOSS < points[a:b].mean() < _SHARED_GAIN
            ):
                found.append(span.locus)
    return found


@dataclass(frozen=True)
class NoRecurrent:
    title: ClassVar[str] = "None"

    def correct(
        self, positions: Positions, values: Floats, panel: Panel | None, digest: str, progress: Progress
    ) -> Step:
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

    def correct(
        self, positions: Positions, values: Floats, panel: Panel | None, digest: str, progress: Progress
    ) -> Step:
        if panel is None:
            detail = (
                f"A common profile needs {LEAST_MEMBERS} arrays of one design or a reference panel: "
                "recurrent artefacts were not corrected, and may be among the calls."
            )
            return Step(values, (Flag("no recurrent correction", detail, "review"),))
        rows, matched = join(place_keys(positions), place_keys(panel.positions))
        if matched.mean() < SAME_DESIGN:
            raise AnalysisError(
                f"Recurrent correction: the panel has only {matched.mean():.0%} of this sample's probes. "
                "It was built on another design or build."
            )
        others = self.profiles(panel)[[member != digest for member in panel.member_digests]][:, rows].astype(np.float32)
        others[:, ~matched] = np.nan
        trim = self.trim / 100
        width, common, mean = self.width or _best_width(others, trim), np.zeros(len(values)), np.zeros(len(values))
        for chrom, on in positions.by_chromosome():
            progress(on.start / len(values), "Correcting recurrent artefacts")
            members = others[:, on] if is_autosome(chrom) else _of_like_sex(others[:, on], _median(values[on]), chrom)
            mean[on] = _trimmed_mean(members, trim)
            common[on] = spline(mean[on], width)
        strength, flags = _strength(positions, values, common), []
        if strength < _OPPOSITE and common.std() > _CLEAR_PROFILE:
            detail = (
                "The sample shows the common profile upside down, so it or the other arrays may have the wrong dye. "
                "Check the dyes, and run the samples as a new batch."
            )
            flags.append(Flag("opposite profile", detail, "review"))
        if self.scale:
            common *= np.clip(strength, 0, _STRONGEST)
        if steps := _shared_steps(positions, mean):
            detail = (
                f"The subtracted profile has a step of about one copy at {', '.join(steps[:5])}. "
                "If nearly all the arrays share a real change there, it has been erased: see the GC-corrected stage."
            )
            flags.append(Flag("shared change", detail, "review"))
        return Step(values - common, tuple(flags), {"spline_width": np.array([width])})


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
