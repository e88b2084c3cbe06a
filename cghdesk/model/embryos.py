"""An embryo's class. It only divides the verdict further, so that euploid means normal and nothing less."""

from enum import StrEnum, auto

from cghdesk.model.alleles import MakeUp
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict

COMPLEX_FROM = 3  # chromosomes with a reportable change


class EmbryoClass(StrEnum):
    EUPLOID = auto()
    MOSAIC = auto()  # every change is in some of its cells only
    SEGMENTAL = auto()
    ANEUPLOID = auto()
    COMPLEX = auto()
    REVIEW = auto()
    NO_RESULT = auto()

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


_CLASS_OF_VERDICT = {
    Verdict.NORMAL: EmbryoClass.EUPLOID,
    Verdict.REVIEW: EmbryoClass.REVIEW,
    Verdict.NO_RESULT: EmbryoClass.NO_RESULT,
}


def embryo_class(sample: Sample) -> EmbryoClass:
    if sample.verdict is not Verdict.ABNORMAL:
        return _CLASS_OF_VERDICT[sample.verdict]
    calls = [finding.call for finding in sample.findings if finding.reportable and not finding.call.to_normal]
    if calls and all(call.is_run for call in calls) and sample.make_up is MakeUp.DIPLOID:
        return EmbryoClass.REVIEW  # its copies are normal
    calls = [call for call in calls if not call.is_run or sample.make_up is MakeUp.HOMOZYGOUS]
    inherited = _unbalanced_chromosomes(sample)
    in_every_cell = [call for call in calls if not call.is_mosaic or call.chrom in inherited]
    if len({call.chrom for call in calls}) >= COMPLEX_FROM:
        return EmbryoClass.COMPLEX
    if any(call.whole_chromosome for call in in_every_cell):
        return EmbryoClass.ANEUPLOID
    return EmbryoClass.SEGMENTAL if in_every_cell else EmbryoClass.MOSAIC


def _unbalanced_chromosomes(sample: Sample) -> set[str]:
    """A product of segregation is there from conception, however low it reads."""
    summary = sample.summary
    if summary is None or summary.segregation is None or not summary.is_unbalanced:
        return set()
    return {segment.chrom for segment in summary.segregation.segments}
