"""One sample from probes to result. It depends on nothing but its arguments, and redoes only what a change touches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np

from cghdesk.engine import sex
from cghdesk.engine.calling import assembly
from cghdesk.engine.calling.base import Segmented
from cghdesk.engine.calling.measuring import Ruler
from cghdesk.engine.correction.panel import Member, place_keys
from cghdesk.engine.noise import hurst
from cghdesk.engine.platforms.two_colour import filtering
from cghdesk.engine.platforms.two_colour.normalization.poplowess import PopLowess
from cghdesk.engine.populations import Populations, find_populations
from cghdesk.engine.robust import LEAST_SD, anchor, centre_of, dlrs, means_between
from cghdesk.engine.settings import Settings
from cghdesk.engine.step import Step
from cghdesk.engine.zones import expected_zones, fixed_edges
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Floats, Mask, Probes
from cghdesk.model.progress import Progress, portion, silent
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Population, Result, Summary
from cghdesk.version import __version__

Output = TypeVar("Output")
_FEWEST_AUTOSOMES = 19  # in a whole genome of unknown build: the mouse's


@cache
def _versions() -> dict[str, str]:
    return {"cghdesk": __version__} | {name: version(name) for name in ("numpy", "scipy", "statsmodels", "numba")}


@dataclass(frozen=True, eq=False)
class _Centred:
    values: Floats
    populations: Populations  # levels before centring
    offset: float
    baseline: Mask | None  # None where zero was left alone
    flags: tuple[Flag, ...]


class Pipeline:
    """Not for use by two threads at once."""

    def __init__(self, probes: Probes, genome: Genome | None) -> None:
        self.probes, self.genome = probes, genome
        self._stages: dict[str, tuple[object, Any]] = {}

    def _stage(self, name: str, inputs: object, compute: Callable[[], Output]) -> Output:
        """Earlier stages' outputs compare by identity, and settings by value."""
        if name not in self._stages or self._stages[name][0] != inputs:
            self._stages[name] = (inputs, compute())
        output: Output = self._stages[name][1]
        return output

    def _corrected(self, s: Settings, progress: Progress) -> tuple[filtering.Spots, filtering.Profile, list[Step]]:
        """Up to GC correction. The steps are the slide surface, normalization and GC."""
        progress(0, "Filtering")
        spots = self._stage(
            "spots", (s.orientation, s.filter), lambda: filtering.screen(self.probes, s.orientation, s.filter)
        )
        even, surface = self._stage(
            "spatial", (spots, s.spatial), lambda: s.spatial.correct(spots, portion(progress, 0, 0.15))
        )
        profile = self._stage("profile", even, lambda: filtering.combine(even, self.genome))
        progress(0.15, "Normalizing")
        normal = self._stage("normal", (profile, s.normalization), lambda: s.normalization.normalize(profile))
        progress(0.6, "Correcting GC waves")
        design = self.probes.design
        gc = self._stage("gc", (normal, s.gc), lambda: s.gc.correct(design, profile, normal.values))
        return spots, profile, [surface, normal, gc]

    def _centred(self, s: Settings, profile: filtering.Profile, step: Step) -> _Centred:
        def centre() -> _Centred:
            finder = s.normalization.populations if isinstance(s.normalization, PopLowess) else find_populations
            found = finder(profile.positions, step.values)
            if s.baseline.level == "auto" and not s.normalization.centres_population:
                return _Centred(step.values, found, 0, None, ())
            baseline, flags = s.baseline.probes(profile, found)
            offset = centre_of(step.values[baseline])
            return _Centred(step.values - offset, found, offset, baseline, flags)

        return self._stage("centred", (step, s.baseline), centre)

    def member(self, name: str, settings: Settings, progress: Progress = silent) -> Member:
        """This sample as a member of a reference panel."""
        _, profile, steps = self._corrected(settings, progress)
        values = self._centred(settings, profile, steps[-1]).values
        noise = dlrs(values[anchor(profile.positions)])
        return Member(name, self.probes.digest, place_keys(profile.positions), values.astype(np.float16), noise)

    def run(self, s: Settings, panel: Panel | None = None, progress: Progress = silent) -> Result:
        spots, profile, steps = self._corrected(s, portion(progress, 0, 0.55))
        positions, (_, normal, gc) = profile.positions, steps
        progress(0.55, "Correcting recurrent artefacts")
        digest = self.probes.digest if panel else ""
        recurrent = self._stage(
            "recurrent",
            (gc, s.recurrent, panel and panel.digest),
            lambda: s.recurrent.correct(profile, gc.values, panel, digest, portion(progress, 0.55, 0.62)),
        )
        progress(0.62, "Choosing the baseline")
        centred = self._centred(s, profile, recurrent)
        final = centred.values

        def cut() -> tuple[Floats, np.ndarray, Floats]:
            smoothed, edges = s.smoothing.apply(positions, final), fixed_edges(positions, self.genome)
            breaks = s.segmentation.segment(positions, smoothed, edges, portion(progress, 0.65, 0.85))
            return smoothed, breaks, means_between(final, breaks)

        smoothed, breaks, levels = self._stage("segments", (centred, s.smoothing, s.segmentation), cut)

        def columns() -> tuple[list[Floats], sex.Evidence]:
            raw = profile.log2 if s.spatial.method == "none" else filtering.combine(spots).log2
            baseline = centred.baseline
            earlier = [
                step.values - (0 if baseline is None else centre_of(step.values[baseline])) for step in (normal, gc)
            ]
            raw_zero = float(np.median((raw - final)[anchor(positions)]))
            return [raw, *earlier], sex.gather(spots, positions, final, raw_zero, self.genome)

        (raw, normalized, gc_corrected), evidence = self._stage("columns", centred, columns)
        progress(0.85, "Calling")
        tumour = s.kind is SampleKind.TUMOUR
        pairing, sex_flags = sex.settle(evidence, s.sample, tumour, QcStatus.REVIEW if tumour else QcStatus.FAIL)

        def zoned() -> Segmented:
            zones = expected_zones(positions, final, breaks, levels, pairing, self.genome)
            return Segmented(positions, final, smoothed, breaks, zones, final + normalized - gc_corrected, gc.skipped)

        sample = self._stage("zones", (centred, s.smoothing, s.segmentation, pairing), zoned)
        decision = s.calling.decide(sample)
        progress(0.95, "Measuring the calls")
        changes = assembly.whole_changes(sample, decision.changes)
        certain, called = [change for change in changes if not change.possible], np.zeros(len(final), bool)
        for change in certain:
            called[change.first : change.last] = True
        ruler = Ruler(positions, final, sample.zones, called, decision.noise, s.calling, self.genome)
        calls, y_flags = assembly.with_y_counted(assembly.measured(ruler, certain), ruler, self.probes.design, pairing)
        probe_noise = self._stage("dlrs", centred, lambda: dlrs(final[anchor(positions)]))
        of_spots = self._stage("metrics", (spots, s.qc), lambda: s.qc.of_spots(spots, self.probes.source))
        flags = [*self._flags(s, spots, profile, panel, probe_noise), *centred.flags, *sex_flags, *y_flags]
        found = centred.populations
        summary = Summary(
            probes=len(positions),
            dropped=spots.dropped,
            genome=self.genome.name if self.genome else "",
            test_dye=spots.test_dye,
            dlrs=probe_noise,
            hurst=hurst(final[sample.normal(certain)], s.qc.hurst_method),
            noise=decision.noise,
            pairing=pairing,
            zones=sample.zones,
            populations=tuple(map(Population, (found.levels - centred.offset).tolist(), found.shares.tolist())),
            thresholds=decision.thresholds,
            calls=tuple(calls),
            possible=tuple(assembly.measured(ruler, [change for change in changes if change.possible])),
            candidates=assembly.candidates(sample, called, self.probes.design, profile.spot),
            no_data=self._stage("no data", profile, lambda: filtering.no_data(self.probes.design, profile)),
            metrics=(*s.qc.of_noise(probe_noise, decision.noise), *of_spots),
            flags=(*flags, *(flag for step in (*steps, recurrent) for flag in step.flags)),
            sensitivity=decision.sensitivity,
            panel=panel.digest if panel else "",
            panel_size=len(panel.members) if panel else 0,
            versions=_versions(),
        )
        raw, normalized, gc_corrected, final = (
            values.astype(np.float32) for values in (raw, normalized, gc_corrected, final)
        )
        return Result(
            summary, positions, profile.spot.astype(np.int32), raw, normalized, gc_corrected, final,
            intensity=None if profile.intensity is None else profile.intensity.astype(np.float32),
            population=found.label, breaks=breaks, levels=levels,
            diagnostics={name: curve for step in (*steps, recurrent) for name, curve in step.diagnostics.items()},
        )  # fmt: skip

    def _flags(
        self, s: Settings, spots: filtering.Spots, profile: filtering.Profile, panel: Panel | None, noise: float
    ) -> list[Flag]:
        flags = list(self.probes.source.flags)
        if spots.test_dye and s.orientation.test_dye == "auto":
            detail = f"{spots.test_dye.title()} was taken as the test. If that is wrong, every gain is a loss."
            flags.append(Flag(FlagKind.DYE_ASSUMED, detail))
        if self.genome is None:
            build = self.probes.source.build
            cause = f"The build {build} is not installed" if build else "The genome build is not known"
            flags.append(Flag(FlagKind.NO_GENOME, f"{cause}, so there are no bands, genes, GC correction or ISCN."))
        autosomes = sum(map(is_autosome, profile.positions.chromosomes))
        if autosomes < (self.genome.autosomes if self.genome else _FEWEST_AUTOSOMES):
            detail = f"Only {autosomes} of the autosomes have probes. Nothing is known of the others."
            flags.append(Flag(FlagKind.PARTIAL_GENOME, detail))
        if noise < LEAST_SD:
            detail = (
                "The ratios have next to no noise, which no array gives. Are they segment means, or one channel twice?"
            )
            flags.append(Flag(FlagKind.NO_NOISE, detail, QcStatus.REVIEW))
        if panel and (differing := panel.differing_settings(s.upstream)):
            theirs = ", ".join(f"{key} {panel.upstream[key]}" for key in differing)
            ours = ", ".join(f"{key} {s.upstream[key]}" for key in differing)
            detail = f"The panel was built with {theirs}, and this sample with {ours}. Build it anew."
            flags.append(Flag(FlagKind.PANEL_DIFFERS, detail, QcStatus.REVIEW))
        return flags
