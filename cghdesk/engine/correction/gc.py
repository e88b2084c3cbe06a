"""GC correction: regresses the ratio on the GC content around each probe (Cheng et al. 2011, step 2)."""

import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from cghdesk.engine.platforms.two_colour.filtering import Profile
from cghdesk.engine.robust import anchor, block_breaks, dlrs, mad_sd, means_between, thinned
from cghdesk.engine.segmentation.cbs import Cbs
from cghdesk.engine.step import Step
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers
from cghdesk.model.settings import setting

WINDOWS = (10_000, 50_000, 100_000, 250_000, 500_000, 1_000_000)
PROBE = 0  # the window that stands for the probe's own sequence
_LEAST_PROBES, _MOST_PROBES = 150, 20_000  # for a fit
_CLEAR_STEP = 0.3  # log2 between a stretch and its chromosome: more than a wave leaves after a first fit
_HUBER, _RIDGE = 1.345, 1e-3

_last_windows: dict[tuple[str, Genome], dict[int, Floats]] = {}
_lock = threading.Lock()


def gc_by_window(design: Design, genome: Genome | None) -> dict[int, Floats]:
    """GC for each spot in each window that the genome can resolve. A batch shares it."""
    own = {} if design.probe_gc is None else {PROBE: design.probe_gc}
    if genome is None or not genome.gc_bin:
        return own
    with _lock:
        key = (design.digest, genome)
        if key not in _last_windows:
            _last_windows.clear()
            _last_windows[key] = {size: genome.gc_around(design, size) for size in WINDOWS if size >= genome.gc_bin}
        return own | _last_windows[key]


def _terms(gc: Floats) -> Floats:
    """GC and its square, about the genome's usual content, in steps of five points."""
    scaled = (gc - 0.41) / 0.05
    return np.concatenate([scaled, scaled * scaled])


@dataclass(frozen=True)
class GcCorrection(ABC):
    title: ClassVar[str]
    lacking: ClassVar[str] = "The genome has no GC content for these probes"

    @abstractmethod
    def windows(self, correlations: dict[int, float]) -> list[int]:
        """The windows to regress on, given how each correlates with the ratio."""

    @abstractmethod
    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        """The bias at every probe, fitted on `rows`. `gc` has a row for each window."""

    def correct(self, design: Design, profile: Profile, values: Floats) -> Step:
        positions, genome = profile.positions, profile.genome
        known = {size: gc[profile.spot] for size, gc in gc_by_window(design, genome).items()}
        used = anchor(positions)
        correlations = {}
        for size, gc in known.items():
            rows = thinned(np.flatnonzero(used & np.isfinite(gc)), _MOST_PROBES)
            if len(rows) >= max(_LEAST_PROBES, min(used.sum(), _MOST_PROBES) // 4) and np.ptp(gc[rows]) > 0:
                ratios = np.clip(values[rows], -2, 2)
                correlations[size] = float(np.corrcoef(gc[rows], ratios)[0, 1]) if np.ptp(ratios) > 0 else 0.0
        if not (windows := self.windows(correlations) if correlations else []):
            cause = self.lacking if genome or known else "No genome is known, and so no GC content"
            cause = "There are too few probes to fit" if used.sum() < _LEAST_PROBES else cause
            flag = Flag(FlagKind.NO_GC_CORRECTION, f"{cause}: GC waves were not corrected.")
            return Step(values, (flag,), skipped=frozenset(positions.chromosomes))
        gc = np.array([known[size] for size in windows])
        if PROBE in windows:  # a probe of unknown sequence is taken as ordinary
            own = gc[windows.index(PROBE)]
            own[np.isnan(own)] = np.nanmedian(own)
        treated = np.isfinite(gc.sum(axis=0))
        rows = thinned(np.flatnonzero(used & treated), _MOST_PROBES)
        bias = self.fit(np.where(treated, gc, 0.41), values, rows, np.searchsorted(positions.offsets, rows, "right"))
        bias = np.where(treated, bias - np.mean(bias[rows]), 0)
        skipped = [chrom for chrom, on in positions.by_chromosome() if not treated[on].any()]
        detail = f"The genome has no GC content for chromosome {', '.join(map(short, skipped))}: left uncorrected."
        best = max(windows, key=lambda size: abs(correlations[size]))
        shown = thinned(rows, 4000)
        diagnostics = {
            "gc_correlations": np.array([list(correlations), list(correlations.values())]),
            "gc_windows": np.array([best, *windows]),
            "gc_points": np.array([gc[windows.index(best), shown], values[shown], bias[shown]], np.float32),
        }
        flags = (Flag(FlagKind.GC_PARTLY_CORRECTED, detail),) if skipped else ()
        return Step(values - bias, flags, diagnostics, frozenset(skipped))


def _huber(terms: Floats, values: Floats, group: Integers) -> Floats:
    """Outlier-resistant slopes, with an intercept for each group."""
    group = np.unique(group, return_inverse=True)[1]
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    residual = values - np.array([np.median(part) for part in np.split(values, starts[1:])])[group]
    table = np.vstack([terms, values])
    for _ in range(3):
        weight = 1 / np.maximum(np.abs(residual) / (_HUBER * mad_sd(residual) + 1e-9), 1)
        within = table - (np.add.reduceat(table * weight, starts, axis=1) / np.add.reduceat(weight, starts))[:, group]
        products = (within * weight) @ within.T
        # The windows overlap, so their slopes need a little shrinking to stay finite on few probes.
        ridge = np.eye(len(terms)) * (_RIDGE * weight.sum() + 10)
        slopes = np.linalg.solve(products[:-1, :-1] + ridge, products[:-1, -1])
        residual = within[-1] - slopes @ within[:-1]
    return slopes


@dataclass(frozen=True)
class RobustGc(GcCorrection):
    """All windows at once. Slopes come from within chromosomes, so that a GC-rich trisomy keeps its height."""

    title = "Robust"

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return list(correlations)

    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        low, high = np.percentile(gc[:, thinned(rows, 5000)], [0.1, 99.9], axis=1, keepdims=True)
        terms = _terms(np.clip(gc, low, high).astype(np.float32))
        fitted = terms[:, rows].astype(np.float64)
        slopes = _huber(fitted, values[rows], chromosome)
        changed = self._clear_changes(values[rows] - slopes @ fitted, chromosome)
        if changed.any() and (~changed).sum() >= _LEAST_PROBES:
            slopes = _huber(fitted[:, ~changed], values[rows][~changed], chromosome[~changed])
        return (slopes.astype(np.float32) @ terms).astype(np.float64)

    @staticmethod
    def _clear_changes(residual: Floats, chromosome: Integers) -> np.ndarray:
        changed = np.zeros(len(residual), bool)
        for first, last in pairwise([*np.flatnonzero(np.diff(chromosome, prepend=-1)), len(residual)]):
            own = np.clip(residual[first:last] - np.median(residual[first:last]), -3, 3)
            blocks = block_breaks(np.array([0, len(own)]), -(-len(own) // 400))
            points = means_between(own, blocks)
            breaks = blocks[[0, *Cbs(alpha=1e-4).breaks(points, dlrs(points) + 1e-3), -1]]
            levels = np.repeat(means_between(own, breaks), np.diff(breaks))
            changed[first:last] = np.abs(levels - np.median(levels)) > _CLEAR_STEP
        return changed


@dataclass(frozen=True)
class WeightedGc(GcCorrection):
    """As published: the best window, with nearly all the weight on GC-rich probes."""

    title = "Weighted"

    rich: float = setting(50.0, "GC-rich from", "Probes above this GC content get the large weight.", "%", (30, 70))
    rich_weight: float = setting(1000.0, "Large weight", "The weight of GC-rich probes.", "", (0.001, 1e6))
    other_weight: float = setting(0.01, "Small weight", "The weight of all other probes.", "", (0.001, 1e6))

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return [max(correlations, key=lambda size: abs(correlations[size]))]

    def fit(self, gc: Floats, values: Floats, rows: Integers, chromosome: Integers) -> Floats:
        root = np.sqrt(np.where(gc[0, rows] > self.rich / 100, self.rich_weight, self.other_weight))
        terms = np.vstack([np.ones(gc.shape[1]), _terms(gc)])
        return np.linalg.lstsq((terms[:, rows] * root).T, values[rows] * root)[0] @ terms


@dataclass(frozen=True)
class ProbeGc(WeightedGc):
    title = "Probe GC"
    lacking = "Neither the file nor a probe map gives the probes' own GC content"

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return [PROBE] if PROBE in correlations else []


@dataclass(frozen=True)
class NoGc:
    title: ClassVar[str] = "None"

    def correct(self, design: Design, profile: Profile, values: Floats) -> Step:
        return Step(values, skipped=frozenset(profile.positions.chromosomes))
