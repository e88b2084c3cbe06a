"""The embryo grid: for each sample, one result and the state of every chromosome."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from cghdesk.model.calls import Call, Direction
from cghdesk.model.chromosomes import Y, short
from cghdesk.model.coverage import assessed_chromosomes, sex_chromosomes_assessed
from cghdesk.model.presets import SampleKind
from cghdesk.model.results import Summary
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict


class ChromosomeState(StrEnum):
    NORMAL = "normal"
    GAIN = "gain"
    LOSS = "loss"
    SEGMENTAL_GAIN = "segmental gain"
    SEGMENTAL_LOSS = "segmental loss"
    SEGMENTAL_GAIN_AND_LOSS = "segmental gain and loss"
    NOT_ASSESSED = "not assessed"
    NO_RESULT = "no result"


class EmbryoResult(StrEnum):
    EUPLOID = "euploid"  # only when every chromosome was counted
    ANEUPLOID = "aneuploid"
    SEGMENTAL = "segmental"
    REVIEW = "review"
    NO_RESULT = "no result"


_WHOLE_CHROMOSOME_STATES = {Direction.GAIN: ChromosomeState.GAIN, Direction.LOSS: ChromosomeState.LOSS}
_SEGMENTAL_STATES = {Direction.GAIN: ChromosomeState.SEGMENTAL_GAIN, Direction.LOSS: ChromosomeState.SEGMENTAL_LOSS}


@dataclass(frozen=True, kw_only=True)
class Embryo:
    name: str
    result: EmbryoResult
    chromosomes: dict[str, ChromosomeState]
    note: str  # the outcome in words, which says why there is no result


def embryo_samples(samples: Collection[Sample], genome: str) -> list[Sample]:
    """Those of a project's samples that the grid lists for one build.

    These are the build's single cells, or all of its samples if it has no single cell. The files that could not be
    read follow: they have no build and no kind, but may well be an embryo's.
    """
    on_build = [sample for sample in samples if sample.genome == genome]
    single_cells = [sample for sample in on_build if sample.kind is SampleKind.SINGLE_CELL]
    embryos = single_cells or on_build
    if not genome:
        return embryos  # without a build, the unreadable files are in `on_build`
    return embryos + [sample for sample in samples if not sample.has_probes]


def embryo_grid(samples: Sequence[Sample], chromosomes: Sequence[str]) -> list[Embryo]:
    return [_embryo(sample, chromosomes) for sample in samples]


def _embryo(sample: Sample, chromosomes: Sequence[str]) -> Embryo:
    verdict = sample.verdict
    if verdict is Verdict.NO_RESULT or sample.summary is None:
        states = dict.fromkeys(chromosomes, ChromosomeState.NO_RESULT)
        return Embryo(name=sample.name, result=EmbryoResult.NO_RESULT, chromosomes=states, note=sample.outcome)

    calls = [finding.call for finding in sample.findings if finding.reportable]
    counted = _counted_chromosomes(sample.summary)
    states = {}
    for chrom in chromosomes:
        own_calls = [call for call in calls if call.chrom == chrom]
        states[chrom] = _chromosome_state(own_calls, is_counted=chrom in counted)
    mosaics = [
        f"{short(call.chrom)} mosaic in about {call.mosaic_fraction:.0%} of cells"
        for call in calls
        if call.mosaic_fraction is not None
    ]
    note = "; ".join([sample.outcome, *mosaics])
    return Embryo(name=sample.name, result=_result(verdict, calls), chromosomes=states, note=note)


def _result(verdict: Verdict, calls: Sequence[Call]) -> EmbryoResult:
    if verdict is Verdict.NORMAL:
        return EmbryoResult.EUPLOID
    if verdict is Verdict.REVIEW:
        return EmbryoResult.REVIEW
    if any(call.whole_chromosome for call in calls):
        return EmbryoResult.ANEUPLOID
    return EmbryoResult.SEGMENTAL


def _counted_chromosomes(summary: Summary) -> set[str]:
    counted = assessed_chromosomes(summary)
    if sex_chromosomes_assessed(summary) and summary.pairing.sample == "female":
        counted.add(Y)  # its absence is what made the sample female
    return counted


def _chromosome_state(calls: Sequence[Call], is_counted: bool) -> ChromosomeState:
    if not calls:
        return ChromosomeState.NORMAL if is_counted else ChromosomeState.NOT_ASSESSED
    for call in calls:
        if call.whole_chromosome:
            return _WHOLE_CHROMOSOME_STATES[call.direction]
    if {call.direction for call in calls} == {Direction.GAIN, Direction.LOSS}:
        return ChromosomeState.SEGMENTAL_GAIN_AND_LOSS
    return _SEGMENTAL_STATES[calls[0].direction]
