"""Gathers what the steps found into a sample's summary and result."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import numpy as np

from cghdesk.engine.baseline import Centring
from cghdesk.engine.calling.base import Decision
from cghdesk.engine.copy_number.fitting import CopyModel
from cghdesk.engine.copy_number.purity import purity_flags
from cghdesk.engine.direction import judge_direction
from cghdesk.engine.embryos.amplification_qc import amplification_flags, amplification_measurements
from cghdesk.engine.embryos.chaos import chaos_flags
from cghdesk.engine.embryos.segregation import SegregationOutcome
from cghdesk.engine.hurst import hurst
from cghdesk.engine.kinds import Tumour
from cghdesk.engine.profile import Profile
from cghdesk.engine.qc import Qc, noise_measurements
from cghdesk.engine.sample_flags import baseline_flags, genome_flags, noise_flags, panel_flags
from cghdesk.engine.step import StepOutput
from cghdesk.model.alleles import AlleleSummary, MakeUp
from cghdesk.model.calls import Call, Candidate, Zone
from cghdesk.model.flags import Flag, FlagKind
from cghdesk.model.panels import Panel
from cghdesk.model.presets import EMBRYO_KINDS, SampleKind
from cghdesk.model.probes import Floats, Integers, Mask
from cghdesk.model.results import Noise, Population, Result, Summary
from cghdesk.model.settings import Stored
from cghdesk.version import __version__


@dataclass(frozen=True, eq=False, kw_only=True)
class Corrections:
    gc: StepOutput
    recurrent: StepOutput
    centring: Centring
    normalized: Floats  # this and the next have their zero on the same probes as the final ratios
    gc_corrected: Floats
    final: Floats  # centred, and with Y read from its brightness if the reference has none
    reference_has_y: bool | None  # None where that is not known
    dlrs: float  # of the final ratios


@dataclass(frozen=True, eq=False)
class Segmentation:
    smoothed: Floats  # what the segmenter saw
    breaks: Integers
    levels: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Calling:
    copies: CopyModel
    zones: tuple[Zone, ...]
    noise: Noise
    decision: Decision
    segregation: SegregationOutcome | None
    calls: tuple[Call, ...]
    possible: tuple[Call, ...]
    candidates: tuple[Candidate, ...]
    uncalled: Mask  # the autosomal probes outside the calls
    alleles: AlleleSummary | None = None


def summarize(
    profile: Profile,
    corrections: Corrections,
    calling: Calling,
    *,
    kind: SampleKind,
    tumour: Tumour,
    qc: Qc,
    panel: Panel | None,
    upstream: Stored,
) -> Summary:
    centring = corrections.centring
    decision = calling.decision
    measurements = (*noise_measurements(corrections.dlrs, calling.noise), *profile.measurements)
    of_amplification: tuple[Flag, ...] = ()
    if kind in EMBRYO_KINDS:
        measurements += tuple(amplification_measurements(profile, corrections.gc, calling.noise, panel))
        of_amplification = tuple(amplification_flags(corrections.recurrent))
    fit = calling.copies.purity_fit
    is_solved = fit is not None and fit.is_chosen  # the analyst has said how many copies lie at zero
    is_triploid = profile.alleles is not None and profile.alleles.make_up is MakeUp.TRIPLOID
    has_findings = bool(calling.calls or calling.possible)
    flags = (
        *judge_direction(profile.input_flags, profile.account, calling.copies, has_findings),
        *genome_flags(profile.positions, profile.genome, profile.probes.source.build),
        *noise_flags(corrections.dlrs),
        *panel_flags(panel, upstream),
        *(flag for flag in centring.flags if not (is_solved and flag.kind is FlagKind.AMBIGUOUS_BASELINE)),
        *baseline_flags(calling.calls, calling.zones, kind),
        *(chaos_flags(calling.calls, calling.zones, centring) if kind in EMBRYO_KINDS and not is_triploid else ()),
        *calling.copies.sexes.flags,
        *purity_flags(fit, tumour),
        *decision.flags,
        *profile.normalization_flags,
        *corrections.gc.flags,
        *corrections.recurrent.flags,
        *of_amplification,
        *(calling.segregation.flags if calling.segregation else ()),
    )
    return Summary(
        probes=len(profile.positions),
        dropped=profile.dropped,
        genome=profile.genome.name if profile.genome else "",
        test_dye=profile.test_dye,
        dlrs=corrections.dlrs,
        hurst=hurst(centring.values[calling.uncalled], qc.hurst_method),
        noise=calling.noise,
        pairing=calling.copies.sexes.pairing,
        response=calling.copies.response,
        purity_fit=fit,
        segregation=calling.segregation.segregation if calling.segregation else None,
        zones=calling.zones,
        populations=_populations(centring),
        thresholds=decision.thresholds,
        calls=calling.calls,
        possible=calling.possible,
        candidates=calling.candidates,
        no_data=profile.no_data,
        metrics=tuple(qc.metric(measurement) for measurement in measurements),
        flags=flags,
        sensitivity=decision.sensitivity,
        panel=panel.digest if panel else "",
        panel_size=len(panel.members) if panel else 0,
        versions=versions(),
        alleles=calling.alleles,
    )


def build_result(summary: Summary, profile: Profile, corrections: Corrections, segmentation: Segmentation) -> Result:
    return Result(
        summary=summary,
        positions=profile.positions,
        spot=profile.spot.astype(np.int32),
        raw=profile.raw.astype(np.float32),
        normalized=corrections.normalized.astype(np.float32),
        gc_corrected=corrections.gc_corrected.astype(np.float32),
        final=corrections.final.astype(np.float32),
        intensity=None if profile.intensity is None else profile.intensity.astype(np.float32),
        population=corrections.centring.populations.label,
        breaks=segmentation.breaks,
        levels=segmentation.levels,
        diagnostics=profile.diagnostics | corrections.gc.diagnostics | corrections.recurrent.diagnostics,
        allele_share=profile.alleles.share if profile.alleles else None,
        genotype=profile.alleles.genotype if profile.alleles else None,
    )


@cache
def versions() -> dict[str, str]:
    return {"cghdesk": __version__} | {name: version(name) for name in ("numpy", "scipy", "numba")}


def _populations(centring: Centring) -> tuple[Population, ...]:
    levels = (centring.populations.levels - centring.offset).tolist()
    shares = centring.populations.shares.tolist()
    return tuple(Population(level, share) for level, share in zip(levels, shares, strict=True))
