"""GC correction: regresses the ratio on the GC content around each probe (Cheng et al. 2011, step 2)."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from cghdesk.engine.profile import Profile
from cghdesk.engine.robust import autosomal_mask, block_breaks, dlrs, mad_sd, means_between, subsample
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.step import StepOutput
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask
from cghdesk.model.settings import setting

WINDOWS = (10_000, 50_000, 100_000, 250_000, 500_000, 1_000_000)
PROBE = 0  # the window that stands for the probe's own sequence
_USUAL_GC = 0.41
_GC_UNIT = 0.05

_LEAST_PROBES = 150  # for a fit
_MOST_PROBES = 20_000
_MOST_RANGE_PROBES = 5000  # to find the range of GC
_MOST_PLOTTED_PROBES = 4000
_MOST_BLOCKS = 400  # of a chromosome, in the search for clear changes
_CLEAR_STEP = 0.3  # log2 between a stretch and its chromosome: more than a wave leaves after a first fit

_HUBER_SDS = 1.345  # the usual limit, which keeps 95% efficiency on Gaussian noise
_HUBER_ROUNDS = 3
# The windows overlap, so their slopes need a little shrinking to stay finite on few probes.
_RIDGE_PER_PROBE = 1e-3
_LEAST_RIDGE = 10

_last_windows: dict[tuple[str, Genome], dict[int, Floats]] = {}
_lock = threading.Lock()


def gc_by_window(design: Design, genome: Genome | None) -> dict[int, Floats]:
    """GC for each spot in each window that the genome can resolve. A batch shares it."""
    probe_gc = {} if design.probe_gc is None else {PROBE: design.probe_gc}
    if genome is None or not genome.gc_bin:
        return probe_gc
    with _lock:
        key = (design.digest, genome)
        if key not in _last_windows:
            _last_windows.clear()
            _last_windows[key] = {size: genome.gc_around(design, size) for size in WINDOWS if size >= genome.gc_bin}
        return probe_gc | _last_windows[key]


def _terms(gc: Floats) -> Floats:
    """GC and its square, about the genome's usual content, in steps of five points."""
    scaled = (gc - _USUAL_GC) / _GC_UNIT
    return np.concatenate([scaled, scaled * scaled])


def _correlations(gc_of_probes: dict[int, Floats], values: Floats, autosomal: Mask) -> dict[int, float]:
    """How GC correlates with the ratio, for each window in which it is known for enough probes, and varies."""
    least_probes = max(_LEAST_PROBES, min(autosomal.sum(), _MOST_PROBES) // 4)
    correlations = {}
    for window, gc in gc_of_probes.items():
        rows = subsample(np.flatnonzero(autosomal & np.isfinite(gc)), _MOST_PROBES)
        if len(rows) >= least_probes and np.ptp(gc[rows]) > 0:
            ratios = np.clip(values[rows], -2, 2)
            correlations[window] = float(np.corrcoef(gc[rows], ratios)[0, 1]) if np.ptp(ratios) > 0 else 0.0
    return correlations


def _best_window(windows: Iterable[int], correlations: dict[int, float]) -> int:
    return max(windows, key=lambda window: abs(correlations[window]))


def _gc_table(gc_of_probes: dict[int, Floats], windows: list[int]) -> Floats:
    """A row for each window. A probe of unknown sequence is taken as ordinary."""
    gc = np.array([gc_of_probes[window] for window in windows])
    if PROBE in windows:
        probe_gc = gc[windows.index(PROBE)]
        probe_gc[np.isnan(probe_gc)] = np.nanmedian(probe_gc)
    return gc


def _skipped_flags(skipped: list[str]) -> tuple[Flag, ...]:
    if not skipped:
        return ()
    detail = f"The genome has no GC content for chromosome {', '.join(map(short, skipped))}: left uncorrected."
    return (Flag(FlagKind.GC_PARTLY_CORRECTED, detail),)


@dataclass(frozen=True)
class GcCorrection(ABC):
    title: ClassVar[str]
    no_gc_message: ClassVar[str] = "The genome has no GC content for these probes"

    @abstractmethod
    def windows(self, correlations: dict[int, float]) -> list[int]:
        """The windows to regress on, given how each correlates with the ratio."""

    @abstractmethod
    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        """The bias at every probe, fitted on `rows`. `gc` has a row for each window."""

    def correct(self, profile: Profile) -> StepOutput:
        positions = profile.positions
        values = profile.log2
        autosomal = autosomal_mask(positions)
        gc_of_spots = gc_by_window(profile.probes.design, profile.genome)
        gc_of_probes = {window: gc[profile.spot] for window, gc in gc_of_spots.items()}
        correlations = _correlations(gc_of_probes, values, autosomal)
        windows = self.windows(correlations) if correlations else []
        if not windows:
            return self._skip(profile)

        gc = _gc_table(gc_of_probes, windows)
        has_gc = np.isfinite(gc.sum(axis=0))
        rows = subsample(np.flatnonzero(autosomal & has_gc), _MOST_PROBES)
        chromosome = np.searchsorted(positions.offsets, rows, "right")
        bias = self.fit(np.where(has_gc, gc, _USUAL_GC), values, rows, chromosome)
        bias = np.where(has_gc, bias - np.mean(bias[rows]), 0)

        skipped = [chrom for chrom, chrom_rows in positions.by_chromosome() if not has_gc[chrom_rows].any()]
        best = _best_window(windows, correlations)
        plotted = subsample(rows, _MOST_PLOTTED_PROBES)
        diagnostics = {
            "gc_correlations": np.array([list(correlations), list(correlations.values())]),
            "gc_windows": np.array([best, *windows]),
            "gc_points": np.array([gc[windows.index(best), plotted], values[plotted], bias[plotted]], np.float32),
        }
        return StepOutput(values - bias, _skipped_flags(skipped), diagnostics, frozenset(skipped))

    def _skip(self, profile: Profile) -> StepOutput:
        if autosomal_mask(profile.positions).sum() < _LEAST_PROBES:
            cause = "There are too few probes to fit"
        elif profile.genome is None and profile.probes.design.probe_gc is None:
            cause = "No genome is known, and so no GC content"
        else:
            cause = self.no_gc_message
        flag = Flag(FlagKind.NO_GC_CORRECTION, f"{cause}: GC waves were not corrected.")
        return StepOutput(profile.log2, (flag,), skipped=frozenset(profile.positions.chromosomes))


def _huber_slopes(terms: Floats, values: Floats, chromosome: Integers) -> Floats:
    """Huber regression by reweighted least squares. Each chromosome has an intercept of its own, which is left out."""
    group = np.unique(chromosome, return_inverse=True)[1]
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    residual = values - np.array([np.median(part) for part in np.split(values, starts[1:])])[group]
    table = np.vstack([terms, values])
    for _ in range(_HUBER_ROUNDS):
        weight = 1 / np.maximum(np.abs(residual) / (_HUBER_SDS * mad_sd(residual) + 1e-9), 1)
        group_means = np.add.reduceat(table * weight, starts, axis=1) / np.add.reduceat(weight, starts)
        centred = table - group_means[:, group]
        products = (centred * weight) @ centred.T
        ridge = np.eye(len(terms)) * (_RIDGE_PER_PROBE * weight.sum() + _LEAST_RIDGE)
        slopes = np.linalg.solve(products[:-1, :-1] + ridge, products[:-1, -1])
        residual = centred[-1] - slopes @ centred[:-1]
    return slopes


def _clear_changes(residual: Floats, chromosome: Integers) -> Mask:
    """The probes in segments that lie far from the rest of their chromosome."""
    changed = np.zeros(len(residual), bool)
    starts = np.flatnonzero(np.diff(chromosome, prepend=-1))
    for first, stop in pairwise([*starts, len(residual)]):
        values = np.clip(residual[first:stop] - np.median(residual[first:stop]), -3, 3)
        blocks = block_breaks(np.array([0, len(values)]), math.ceil(len(values) / _MOST_BLOCKS))
        block_means = means_between(values, blocks)
        inner_breaks = Cbs(alpha=1e-4).breaks(block_means, dlrs(block_means) + 1e-3)
        breaks = blocks[[0, *inner_breaks, -1]]
        levels = np.repeat(means_between(values, breaks), np.diff(breaks))
        changed[first:stop] = np.abs(levels - np.median(levels)) > _CLEAR_STEP
    return changed


@dataclass(frozen=True)
class RobustGc(GcCorrection):
    """All windows at once. Slopes come from within chromosomes, so that a GC-rich trisomy keeps its height."""

    title = "Robust"

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return list(correlations)

    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        # A parabola must not be followed beyond the GC that it was fitted on.
        low, high = np.percentile(gc[:, subsample(rows, _MOST_RANGE_PROBES)], [0.1, 99.9], axis=1, keepdims=True)
        terms = _terms(np.clip(gc, low, high).astype(np.float32))
        fit_terms = terms[:, rows].astype(np.float64)
        slopes = _huber_slopes(fit_terms, values[rows], chromosome)
        normal = ~_clear_changes(values[rows] - slopes @ fit_terms, chromosome)
        if _LEAST_PROBES <= normal.sum() < len(rows):
            slopes = _huber_slopes(fit_terms[:, normal], values[rows][normal], chromosome[normal])
        return (slopes.astype(np.float32) @ terms).astype(np.float64)


@dataclass(frozen=True)
class WeightedGc(GcCorrection):
    """As published: the best window, with nearly all the weight on GC-rich probes."""

    title = "Weighted"

    rich: float = setting(50.0, "GC-rich from", "Probes above this GC content get the large weight.", "%", (30, 70))
    rich_weight: float = setting(1000.0, "Large weight", "The weight of GC-rich probes.", "", (0.001, 1e6))
    other_weight: float = setting(0.01, "Small weight", "The weight of all other probes.", "", (0.001, 1e6))

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return [_best_window(correlations, correlations)]

    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        root_weight = np.sqrt(np.where(gc[0, rows] > self.rich / 100, self.rich_weight, self.other_weight))
        terms = np.vstack([np.ones(gc.shape[1]), _terms(gc)])
        coefficients = np.linalg.lstsq((terms[:, rows] * root_weight).T, values[rows] * root_weight)[0]
        return coefficients @ terms


@dataclass(frozen=True)
class ProbeGc(WeightedGc):
    title = "Probe GC"
    no_gc_message = "Neither the file nor a probe map gives the probes' own GC content"

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return [PROBE] if PROBE in correlations else []


@dataclass(frozen=True)
class NoGc:
    title: ClassVar[str] = "None"

    def correct(self, profile: Profile) -> StepOutput:
        return StepOutput(profile.log2, skipped=frozenset(profile.positions.chromosomes))
