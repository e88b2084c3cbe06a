"""Recurrent artefact correction (Cheng et al. 2011, step 3): subtracts the smoothed profile that other arrays share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from cghdesk.engine.correction.artefacts import LEAST_COPY_STEP
from cghdesk.engine.correction.panel import LEAST_MEMBERS, SAME_DESIGN, match_keys, place_keys
from cghdesk.engine.correction.shared_changes import shared_changes
from cghdesk.engine.correction.smooth_profile import best_width, outside_tiles, smooth_by_tiles, trimmed_mean
from cghdesk.engine.profile import Profile
from cghdesk.engine.pseudoautosomal import sex_linked
from cghdesk.engine.robust import dlrs, means_between, median_running_mean, smooth_outliers
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.spacing import fit_mask, thin
from cghdesk.engine.step import StepOutput
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.errors import AnalysisError
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.probes import Floats, Mask, Positions
from cghdesk.model.progress import Progress
from cghdesk.model.qc import QcStatus
from cghdesk.model.settings import setting

# Multiples of the common profile
_GREATEST_STRENGTH = 2.0
_OPPOSITE_STRENGTH = -0.4
_LEAST_CLEAR_SD = 0.05  # log2: a fainter profile may be matched either way up by chance

_SAME_SEX = 0.3  # log2 between two samples' X or Y
_LEAST_OF_SAME_SEX = {X: 4, Y: 2}  # members; with fewer, X's shape is better known from both sexes

_MOST_NAMED_LOCI = 5


def _level(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return median_running_mean(known) if len(known) else np.nan


def _level_artefact(levels: Floats) -> float:
    """How far a whole X or Y is off. Members of the reference's sex should read 0, and the others at most ±1."""
    matched = levels[np.abs(levels) < _SAME_SEX]
    if len(matched) >= 2:
        # Where ratios are compressed, these may all have a copy more, which must not be erased.
        group = levels[np.abs(levels - matched[np.argmin(np.abs(matched))]) < LEAST_COPY_STEP]
        level = float(np.median(group))
        return level if len(group) >= 2 and abs(level) < LEAST_COPY_STEP else 0
    mismatched = levels[np.abs(np.abs(levels) - 1) < _SAME_SEX]
    level = float(np.median(mismatched)) if len(mismatched) >= 2 else 0
    return level - float(np.clip(level, -1, 1))


def _remove_dosage(members: Floats, sample: Floats, even: Mask, chrom: str) -> Floats:
    """The members' X or Y less their copies, from those that share the sample's level where there are enough.

    Levels are measured on the `even` probes.
    """
    levels = np.array([_level(member[even]) for member in members])
    shapes = members - levels[:, None] + _level_artefact(levels)
    same_sex = np.abs(levels - _level(sample[even])) < _SAME_SEX
    if same_sex.sum() >= _LEAST_OF_SAME_SEX[chrom]:
        shapes[~same_sex] = np.nan
    elif chrom == Y:  # without a Y there is only background
        shapes[:] = np.nan
    return shapes


def _strength(positions: Positions, values: Floats, common: Floats) -> float:
    """The slope of the sample on the common profile, measured within chromosomes so that no trisomy counts."""
    rows = np.flatnonzero(fit_mask(positions))
    offsets = positions.take(rows).offsets
    shape = common[rows] - np.repeat(means_between(common[rows], offsets), np.diff(offsets))
    return float(shape @ np.clip(values[rows], -4, 4) / (shape @ shape + 1e-9))


def _list_loci(loci: Sequence[str]) -> str:
    return ", ".join(loci[:_MOST_NAMED_LOCI])


def _flags(panel: Panel, steps: list[str], opposite: bool) -> Iterator[Flag]:
    if opposite:
        detail = (
            "The sample shows the common profile upside down, so it or the other arrays may have the wrong dye. "
            "Check the dyes, and run the samples as a new batch."
        )
        yield Flag(FlagKind.OPPOSITE_PROFILE, detail, QcStatus.REVIEW)
    if steps:
        detail = (
            f"The subtracted profile has a step of about one copy at {_list_loci(steps)}. "
            "If nearly all the arrays share a real change there, it has been erased: see the GC-corrected stage."
        )
        yield Flag(FlagKind.SHARED_CHANGE, detail, QcStatus.REVIEW)
    if panel.doubts:
        detail = (
            f"The arrays form two groups at {_list_loci(panel.doubts)}, and either could be the normal one. "
            "A gain in one group is a loss in the other: see the GC-corrected stage."
        )
        yield Flag(FlagKind.SPLIT_BATCH, detail, QcStatus.REVIEW)


@dataclass(frozen=True)
class NoRecurrent:
    title: ClassVar[str] = "None"

    def correct(self, profile: Profile, values: Floats, panel: Panel | None, progress: Progress) -> StepOutput:
        return StepOutput(values)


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

    def member_values(self, panel: Panel) -> Floats:
        return panel.values

    def correct(self, profile: Profile, values: Floats, panel: Panel | None, progress: Progress) -> StepOutput:
        if panel is None:
            detail = (
                f"A common profile needs {LEAST_MEMBERS} arrays of one design or a reference panel: "
                "recurrent artefacts were not corrected, and may be among the calls."
            )
            return StepOutput(values, (Flag(FlagKind.NO_RECURRENT_CORRECTION, detail, QcStatus.REVIEW),))
        positions = profile.positions
        members = self._other_members(panel, profile, values)
        trim = self.trim / 100
        mean = np.zeros(len(values))
        for _, rows in positions.by_chromosome():
            progress(rows.start / len(values), "Correcting recurrent artefacts")
            mean[rows] = trimmed_mean(members[:, rows], trim)
        loci = []
        for rows in shared_changes(positions, mean):
            region = positions.span(rows)
            if region.chrom == Y:
                # A flag would hold back every female whose background has a step. Left in, it is judged with the sex.
                mean[rows] -= np.nan_to_num(_level(mean[rows]))
            else:
                loci.append(region.locus)

        outside = outside_tiles(positions)
        width = self.width or best_width(members, outside, trim)
        common = smooth_by_tiles(positions, mean, width, self.width or best_width(members, ~outside, trim))
        strength = _strength(positions, values, common)
        common_sd = common[fit_mask(positions)].std()
        opposite = strength < _OPPOSITE_STRENGTH and common_sd > _LEAST_CLEAR_SD
        flags = tuple(_flags(panel, loci, opposite))
        if self.scale:
            common *= np.clip(strength, 0, _GREATEST_STRENGTH)
        return StepOutput(
            values - common,
            flags,
            {"spline_width": np.array([width]), "common_profile": np.array([strength, common_sd])},
        )

    def _other_members(self, panel: Panel, profile: Profile, values: Floats) -> Floats:
        """A row for each member but the sample itself, at the sample's probes, less its copies of X and Y."""
        columns, matched = match_keys(place_keys(profile.positions), place_keys(panel.positions))
        if matched.mean() < SAME_DESIGN:
            raise AnalysisError(
                f"Recurrent correction: the panel has only {matched.mean():.0%} of this sample's probes. "
                "It was built on another design or build."
            )
        is_other = [digest != profile.probes.digest for digest in panel.member_digests]
        members = self.member_values(panel)[is_other][:, columns].astype(np.float32)
        members[:, ~matched] = np.nan
        for chrom in (X, Y):
            linked = sex_linked(profile.positions, chrom, profile.genome)
            even = thin(profile.positions, linked)[linked]
            members[:, linked] = _remove_dosage(members[:, linked], values[linked], even, chrom)
        return members


@lru_cache(maxsize=1)
def _residuals(panel: Panel) -> Floats:
    """Each member less its own segments' levels."""
    residuals = panel.values.astype(np.float32)
    for member in residuals:
        rows = np.flatnonzero(np.isfinite(member))
        positions = panel.positions.take(rows)
        values = member[rows].astype(np.float64)
        breaks = Cbs().segment(positions, values, positions.offsets)
        levels = means_between(smooth_outliers(positions, values, dlrs(values)), breaks)
        member[rows] = values - np.repeat(levels, np.diff(breaks))
    return residuals


@dataclass(frozen=True)
class Residual(Spline):
    """The paper's CGACBS: what CBS takes for a segment stays, be it a change or an artefact."""

    title = "CBS residuals"

    def member_values(self, panel: Panel) -> Floats:
        return _residuals(panel)
