"""GC correction: regresses the ratio on the GC content around each probe (Cheng et al. 2011, step 2)."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cghdesk.engine.correction.gc_fit import GC_UNIT, USUAL_GC, fit_bias
from cghdesk.engine.profile import Profile
from cghdesk.engine.robust import subsample
from cghdesk.engine.spacing import fit_mask
from cghdesk.engine.step import StepOutput
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import short
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.probes import Design, Floats, Integers, Mask, Positions
from cghdesk.model.settings import setting

WINDOWS = (10_000, 50_000, 100_000, 250_000, 500_000, 1_000_000)
PROBE = 0  # the window that stands for the probe's own sequence

_LEAST_PROBES = 150  # for a fit
_MOST_PROBES = 20_000
_MOST_PLOTTED_PROBES = 4000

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
    scaled = (gc - USUAL_GC) / GC_UNIT
    return np.concatenate([scaled, scaled * scaled])


def _correlations(gc_of_probes: dict[int, Floats], values: Floats, fitted: Mask) -> dict[int, float]:
    """How GC correlates with the ratio, for each window in which it is known for enough probes, and varies."""
    least_probes = max(_LEAST_PROBES, min(fitted.sum(), _MOST_PROBES) // 4)
    correlations = {}
    for window, gc in gc_of_probes.items():
        rows = subsample(np.flatnonzero(fitted & np.isfinite(gc)), _MOST_PROBES)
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
    def fit(self, gc: Floats, windows: list[int], values: Floats, positions: Positions, rows: Integers) -> Floats:
        """The bias at every probe, fitted on `rows`. `gc` has a row for each window."""

    def correct(self, profile: Profile) -> StepOutput:
        positions = profile.positions
        values = profile.log2
        fitted = fit_mask(positions)
        gc_of_spots = gc_by_window(profile.probes.design, profile.genome)
        gc_of_probes = {window: gc[profile.spot] for window, gc in gc_of_spots.items()}
        correlations = _correlations(gc_of_probes, values, fitted)
        windows = self.windows(correlations) if correlations else []
        if not windows:
            return self._skip(profile)

        gc = _gc_table(gc_of_probes, windows)
        has_gc = np.isfinite(gc.sum(axis=0))
        rows = subsample(np.flatnonzero(fitted & has_gc), _MOST_PROBES)
        bias = self.fit(np.where(has_gc, gc, USUAL_GC), windows, values, positions, rows)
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
        if fit_mask(profile.positions).sum() < _LEAST_PROBES:
            cause = "There are too few probes to fit"
        elif profile.genome is None and profile.probes.design.probe_gc is None:
            cause = "No genome is known, and so no GC content"
        else:
            cause = self.no_gc_message
        flag = Flag(FlagKind.NO_GC_CORRECTION, f"{cause}: GC waves were not corrected.")
        return StepOutput(profile.log2, (flag,), skipped=frozenset(profile.positions.chromosomes))


@dataclass(frozen=True)
class RobustGc(GcCorrection):
    """All windows at once. No step into a change enters the fit, so that a GC-rich one keeps its height."""

    title = "Robust"

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return list(correlations)

    def fit(self, gc: Floats, windows: list[int], values: Floats, positions: Positions, rows: Integers) -> Floats:
        return fit_bias(gc, windows, values, positions, rows)


@dataclass(frozen=True)
class WeightedGc(GcCorrection):
    """As published: the best window, with nearly all the weight on GC-rich probes."""

    title = "Weighted"

    rich: float = setting(50.0, "GC-rich from", "Probes above this GC content get the large weight.", "%", (30, 70))
    rich_weight: float = setting(1000.0, "Large weight", "The weight of GC-rich probes.", "", (0.001, 1e6))
    other_weight: float = setting(0.01, "Small weight", "The weight of all other probes.", "", (0.001, 1e6))

    def windows(self, correlations: dict[int, float]) -> list[int]:
        return [_best_window(correlations, correlations)]

    def fit(self, gc: Floats, windows: list[int], values: Floats, positions: Positions, rows: Integers) -> Floats:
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
