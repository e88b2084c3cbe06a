"""From a profile to a result, on any platform: correction, baseline, smoothing, segmentation and calling."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from cghdesk.engine import sex
from cghdesk.engine.baseline import Baseline, Centring
from cghdesk.engine.calling import assembly
from cghdesk.engine.calling.base import Caller, Segmented
from cghdesk.engine.calling.measuring import Ruler
from cghdesk.engine.correction.gc import GcCorrection, NoGc
from cghdesk.engine.correction.panel import LEAST_MEMBERS, Member, place_keys
from cghdesk.engine.correction.recurrent import NoRecurrent, Spline
from cghdesk.engine.profile import Profile
from cghdesk.engine.qc import Qc
from cghdesk.engine.robust import autosomal_mask, dlrs, means_between
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.smoothing import Smoothing
from cghdesk.engine.stages import StageCache
from cghdesk.engine.step import StepOutput
from cghdesk.engine.summary import Calling, Corrections, Segments, build_result, summarize
from cghdesk.engine.zones import expected_zones, fixed_edges
from cghdesk.model.flags import Flag
from cghdesk.model.panels import Panel
from cghdesk.model.presets import PRESETS, SampleKind
from cghdesk.model.progress import Progress, portion
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Pairing, Result
from cghdesk.model.settings import Value


@dataclass(frozen=True, kw_only=True)
class SharedSettings(ABC):
    preset: str
    sample: sex.Sexes
    gc: GcCorrection | NoGc
    recurrent: Spline | NoRecurrent
    baseline: Baseline
    smoothing: Smoothing
    segmentation: Segmenter
    calling: Caller
    qc: Qc

    @property
    def kind(self) -> SampleKind:
        return PRESETS[self.preset].kind

    @property
    @abstractmethod
    def upstream(self) -> dict[str, Value]:
        """Every setting that a sample and its reference panel must share: those of the steps before the correction."""


class _PanelInput:
    """A panel as a stage's input. It compares by its digest, for a project may load one panel more than once."""

    def __init__(self, panel: Panel | None) -> None:
        self.panel = panel
        self._digest = panel.digest if panel else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PanelInput) and self._digest == other._digest


def analyse(
    profile: Profile, settings: SharedSettings, panel: Panel | None, stages: StageCache, progress: Progress
) -> Result:
    if panel and len(panel.members) < LEAST_MEMBERS:
        # A panel shrinks when patients are removed, and the profile of so few is mostly their own noise.
        panel = None

    progress(0, "Correcting GC waves")
    gc = stages.run(_correct_gc, profile, settings.gc)
    progress(0.3, "Correcting recurrent artefacts")
    recurrent = stages.run(
        _correct_recurrent, profile, gc, settings.recurrent, _PanelInput(panel), progress=portion(progress, 0.3, 0.4)
    )
    progress(0.45, "Choosing the baseline")
    centring = stages.run(_centre, profile, recurrent, settings.baseline)
    corrections = stages.run(_collect_corrections, profile, gc, recurrent, centring)

    segments = stages.run(
        _segment, profile, centring, settings.smoothing, settings.segmentation, progress=portion(progress, 0.5, 0.75)
    )

    progress(0.8, "Calling")
    evidence = stages.run(_gather_sex_evidence, profile, centring)
    pairing, sex_flags = _settle_sexes(evidence, settings)
    sample = stages.run(_divide_into_zones, profile, corrections, segments, pairing)
    calling = _call(profile, sample, settings.calling, pairing, sex_flags, portion(progress, 0.8, 1))

    summary = summarize(profile, corrections, calling, qc=settings.qc, panel=panel, upstream=settings.upstream)
    return build_result(summary, profile, corrections, segments)


def panel_member(name: str, profile: Profile, settings: SharedSettings, stages: StageCache) -> Member:
    gc = stages.run(_correct_gc, profile, settings.gc)
    values = stages.run(_centre, profile, gc, settings.baseline).values
    return Member(
        name=name,
        digest=profile.probes.digest,
        keys=place_keys(profile.positions),
        values=values.astype(np.float16),
        dlrs=dlrs(values[autosomal_mask(profile.positions)]),
    )


def _correct_gc(profile: Profile, method: GcCorrection | NoGc) -> StepOutput:
    return method.correct(profile)


def _correct_recurrent(
    profile: Profile, gc: StepOutput, method: Spline | NoRecurrent, source: _PanelInput, progress: Progress
) -> StepOutput:
    return method.correct(profile, gc.values, source.panel, progress)


def _centre(profile: Profile, corrected: StepOutput, baseline: Baseline) -> Centring:
    return baseline.centre(profile, corrected.values)


def _collect_corrections(profile: Profile, gc: StepOutput, recurrent: StepOutput, centring: Centring) -> Corrections:
    return Corrections(
        gc=gc,
        recurrent=recurrent,
        centring=centring,
        normalized=centring.centre_likewise(profile.log2),
        gc_corrected=centring.centre_likewise(gc.values),
        dlrs=dlrs(centring.values[autosomal_mask(profile.positions)]),
    )


def _segment(
    profile: Profile, centring: Centring, smoothing: Smoothing, segmenter: Segmenter, progress: Progress
) -> Segments:
    smoothed = smoothing.apply(profile.positions, centring.values)
    edges = fixed_edges(profile.positions, profile.genome)
    breaks = segmenter.segment(profile.positions, smoothed, edges, progress)
    return Segments(smoothed, breaks, means_between(centring.values, breaks))


def _gather_sex_evidence(profile: Profile, centring: Centring) -> sex.Evidence:
    raw_baseline = float(np.median((profile.raw - centring.values)[autosomal_mask(profile.positions)]))
    return sex.gather(profile.y_signal, profile.positions, centring.values, raw_baseline, profile.genome)


def _settle_sexes(evidence: sex.Evidence, settings: SharedSettings) -> tuple[Pairing, tuple[Flag, ...]]:
    tumour = settings.kind is SampleKind.TUMOUR
    # A tumour may gain or lose X and Y, so there a conflict with the stated sex need not be a swapped sample.
    conflict = QcStatus.REVIEW if tumour else QcStatus.FAIL
    return sex.settle(evidence, settings.sample, tumour, conflict)


def _divide_into_zones(profile: Profile, corrections: Corrections, segments: Segments, pairing: Pairing) -> Segmented:
    final = corrections.centring.values
    return Segmented(
        positions=profile.positions,
        values=final,
        smoothed=segments.smoothed,
        breaks=segments.breaks,
        zones=expected_zones(profile.positions, final, segments.breaks, segments.levels, pairing, profile.genome),
        before_gc=final + corrections.normalized - corrections.gc_corrected,
        uncorrected=corrections.gc.skipped,
    )


def _call(
    profile: Profile,
    sample: Segmented,
    caller: Caller,
    pairing: Pairing,
    sex_flags: tuple[Flag, ...],
    progress: Progress,
) -> Calling:
    decision = caller.decide(sample)
    progress(0.75, "Measuring the calls")
    changes = assembly.whole_changes(sample, decision.changes)
    certain = [change for change in changes if not change.possible]
    possible = [change for change in changes if change.possible]
    called = np.zeros(len(sample.values), bool)
    for change in certain:
        called[change.first : change.last] = True

    design = profile.probes.design
    ruler = Ruler(sample.positions, sample.values, sample.zones, called, decision.noise, caller, profile.genome)
    calls, y_flags = assembly.with_y_counted(assembly.measured(ruler, certain), ruler, design, pairing)
    return Calling(
        pairing=pairing,
        zones=sample.zones,
        decision=decision,
        calls=tuple(calls),
        possible=tuple(assembly.measured(ruler, possible)),
        candidates=assembly.candidates(sample, called, design, profile.spot),
        uncalled=sample.normal(certain),
        flags=(*sex_flags, *y_flags),
    )
