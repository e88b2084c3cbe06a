"""From a profile to a result, on any platform: correction, baseline, smoothing, segmentation and calling."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from cghdesk.engine.allele_steps import Scaled, call_with_alleles, scale_by_alleles
from cghdesk.engine.baseline import Baseline, Centring
from cghdesk.engine.calling.base import Caller, Segmented
from cghdesk.engine.calling.candidates import find_candidates
from cghdesk.engine.calling.gc_doubt import gc_scores, uncorrected_waves
from cghdesk.engine.calling.measuring import CallMeasurer
from cghdesk.engine.calling.segments import Segments, find_segments
from cghdesk.engine.calling.sex_chromosomes import complete_sex_chromosomes
from cghdesk.engine.calling.sums import sum_up
from cghdesk.engine.copy_number.allele_copies import fit_allele_copies
from cghdesk.engine.copy_number.fitting import fit_copies
from cghdesk.engine.copy_number.sexes import Sexes
from cghdesk.engine.copy_number.tumours import with_purity
from cghdesk.engine.correction.gc import GcCorrection, NoGc
from cghdesk.engine.correction.panel import LEAST_MEMBERS, Member, place_keys
from cghdesk.engine.correction.recurrent import NoRecurrent, Spline
from cghdesk.engine.embryos.masking import with_sex_masked
from cghdesk.engine.embryos.segregation import judge_segregation
from cghdesk.engine.kinds import Embryo, Tumour
from cghdesk.engine.profile import Profile
from cghdesk.engine.pseudoautosomal import fixed_edges
from cghdesk.engine.qc import Qc
from cghdesk.engine.robust import autosomal_mask, dlrs, means_between
from cghdesk.engine.segmentation.base import Segmenter
from cghdesk.engine.smoothing import Smoothing
from cghdesk.engine.stages import StageCache
from cghdesk.engine.step import StepOutput
from cghdesk.engine.summary import Calling, Corrections, Segmentation, build_result, summarize
from cghdesk.model.alleles import AlleleRules
from cghdesk.model.panels import Panel
from cghdesk.model.presets import PRESETS, SampleKind
from cghdesk.model.progress import Progress, portion
from cghdesk.model.qc import QcStatus
from cghdesk.model.results import Result
from cghdesk.model.settings import Value
from cghdesk.model.translocations import parse_translocation


@dataclass(frozen=True, kw_only=True)
class SharedSettings(ABC):
    preset: str
    sample: Sexes
    tumour: Tumour
    embryo: Embryo
    gc: GcCorrection | NoGc
    recurrent: Spline | NoRecurrent
    baseline: Baseline
    smoothing: Smoothing
    segmentation: Segmenter
    calling: Caller
    alleles: AlleleRules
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
    reference_has_y = profile.y_signal and profile.y_signal.reference_has_y(settings.sample.reference_sex)
    corrections = stages.run(_collect_corrections, profile, gc, recurrent, centring, reference_has_y)

    segmentation = stages.run(
        _segment, profile, corrections, settings.smoothing, settings.segmentation, progress=portion(progress, 0.5, 0.75)
    )

    progress(0.75, "Measuring the noise")
    segments = stages.run(
        _test_breakpoints,
        profile,
        corrections,
        segmentation,
        settings.calling.wave_limit,
        settings.kind,
        progress=portion(progress, 0.75, 0.85),
    )
    progress(0.85, "Calling")
    of_tumour = settings.tumour if settings.kind is SampleKind.TUMOUR else None
    scaled = stages.run(scale_by_alleles, profile, corrections, segmentation, segments, of_tumour)
    corrections = scaled.corrections
    sample = stages.run(
        _count_copies,
        profile,
        scaled,
        _PanelInput(panel),
        # An embryo has no stated sex but by mistake its mother's, and a conflict with that would tell the boys.
        replace(settings.sample, sex="auto") if settings.embryo.mask_sex else settings.sample,
        settings.kind,
        settings.tumour,
    )
    calling = _call(profile, corrections, sample, settings, portion(progress, 0.85, 1))

    summary = summarize(
        profile,
        corrections,
        calling,
        kind=settings.kind,
        tumour=settings.tumour,
        qc=settings.qc,
        panel=panel,
        upstream=settings.upstream,
    )
    result = build_result(summary, profile, corrections, scaled.segmentation)
    return with_sex_masked(result, profile.probes.design) if settings.embryo.mask_sex else result


def _fails_alone(profile: Profile, qc: Qc) -> bool:
    """By the platform's own QC, which needs no panel."""
    statuses = [flag.qc for flag in (*profile.input_flags, *profile.normalization_flags)]
    statuses += [qc.metric(measurement).qc for measurement in profile.measurements]
    return QcStatus.FAIL in statuses


def panel_member(name: str, profile: Profile, settings: SharedSettings, stages: StageCache) -> Member:
    gc = stages.run(_correct_gc, profile, settings.gc)
    values = stages.run(_centre, profile, gc, settings.baseline).values
    noise = dlrs(values[autosomal_mask(profile.positions)])
    return Member(
        name=name,
        digest=profile.probes.digest,
        keys=place_keys(profile.positions),
        values=values.astype(np.float16),
        dlrs=noise,
        has_failed=noise > settings.qc.dlrs_fail or _fails_alone(profile, settings.qc),
    )


def _correct_gc(profile: Profile, method: GcCorrection | NoGc) -> StepOutput:
    return method.correct(profile)


def _correct_recurrent(
    profile: Profile, gc: StepOutput, method: Spline | NoRecurrent, source: _PanelInput, progress: Progress
) -> StepOutput:
    return method.correct(profile, gc.values, source.panel, progress)


def _centre(profile: Profile, corrected: StepOutput, baseline: Baseline) -> Centring:
    return baseline.centre(profile, corrected.values)


def _collect_corrections(
    profile: Profile, gc: StepOutput, recurrent: StepOutput, centring: Centring, reference_has_y: bool | None
) -> Corrections:
    final = centring.values
    if profile.y_signal and reference_has_y is False:
        final = profile.y_signal.by_brightness(final)
    return Corrections(
        gc=gc,
        recurrent=recurrent,
        centring=centring,
        normalized=centring.centre_likewise(profile.log2),
        gc_corrected=centring.centre_likewise(gc.values),
        final=final,
        reference_has_y=reference_has_y,
        dlrs=dlrs(final[autosomal_mask(profile.positions)]),
    )


def _segment(
    profile: Profile, corrections: Corrections, smoothing: Smoothing, segmenter: Segmenter, progress: Progress
) -> Segmentation:
    smoothed = smoothing.apply(profile.positions, corrections.final)
    edges = fixed_edges(profile.positions, profile.genome)
    breaks = segmenter.segment(profile.positions, smoothed, edges, progress)
    return Segmentation(smoothed, breaks, means_between(corrections.final, breaks))


def _test_breakpoints(
    profile: Profile,
    corrections: Corrections,
    segmentation: Segmentation,
    wave_limit: float,
    kind: SampleKind,
    progress: Progress,
) -> Segments:
    edges = fixed_edges(profile.positions, profile.genome)
    sums = sum_up(profile.positions, corrections.final, edges, gc_scores(profile))
    return find_segments(
        sums, segmentation.breaks, edges, wave_limit, tumour=kind is SampleKind.TUMOUR, progress=progress
    )


def _count_copies(
    profile: Profile, scaled: Scaled, source: _PanelInput, stated: Sexes, kind: SampleKind, tumour: Tumour
) -> Segmented:
    segments = scaled.segments
    if scaled.scale:
        copies = fit_allele_copies(segments, profile.alleles, profile.genome, scaled.scale, stated, kind)
    else:
        copies = fit_copies(
            segments,
            profile.genome,
            source.panel,
            stated=stated,
            kind=kind,
            reference_has_y=scaled.corrections.reference_has_y,
            known_response=tumour.response / 100,
        )
    gc_waves = uncorrected_waves(profile, scaled.corrections.gc, segments, copies.response, kind is SampleKind.TUMOUR)
    if kind is SampleKind.TUMOUR and copies.purity_fit is None:
        copies = with_purity(copies, segments, gc_waves, profile.genome, tumour)
    return Segmented(
        smoothed=scaled.segmentation.smoothed,
        breaks=scaled.segmentation.breaks,
        segments=segments,
        copies=copies,
        gc_waves=gc_waves,
    )


def _call(
    profile: Profile, corrections: Corrections, sample: Segmented, settings: SharedSettings, progress: Progress
) -> Calling:
    caller = settings.calling
    decision = caller.decide(sample)
    progress(0.6, "Measuring the calls")
    changes = complete_sex_chromosomes(sample, decision.changes, profile.genome)
    segregation = None
    if settings.embryo.translocation:
        translocation = parse_translocation(settings.embryo.translocation)
        subtracted = corrections.gc.values - corrections.recurrent.values
        segregation = judge_segregation(translocation, sample, subtracted, changes, profile.genome)
        changes = segregation.changes
    changes.sort(key=lambda change: (change.rows.start, -change.rows.stop))
    certain = [change for change in changes if not change.reason.is_doubt]
    possible = [change for change in changes if change.reason.is_doubt]
    called = np.zeros(len(sample.values), bool)
    for change in certain:
        called[change.rows] = True

    is_tumour = settings.kind is SampleKind.TUMOUR
    measurer = CallMeasurer(
        positions=sample.positions,
        values=sample.values,
        zones=tuple(model.zone for model in sample.copies.zones),
        called=called,
        noise=sample.segments.measured,
        rules=caller,
        genome=profile.genome,
        solution=sample.copies.purity_fit.solution if sample.copies.purity_fit else None,
        counted_y=sample.copies.sexes.y_copies if profile.alleles and not is_tumour else 0,
    )
    calls = measurer.measure_changes(certain)
    possible_calls = measurer.measure_changes(possible)
    of_alleles = None
    if profile.alleles:
        calls, possible_calls, of_alleles = call_with_alleles(
            measurer,
            profile.alleles,
            (*calls, *possible_calls),
            settings.alleles,
            is_tumour=is_tumour,
            has_two_x=sample.copies.sexes.has_two_x,
        )
    return Calling(
        copies=sample.copies,
        zones=measurer.zones,
        noise=measurer.noise,
        decision=decision,
        segregation=segregation,
        calls=calls,
        possible=possible_calls,
        candidates=find_candidates(sample, called, profile.probes.design, profile.spot),
        uncalled=sample.unchanged(certain),
        alleles=of_alleles,
    )
