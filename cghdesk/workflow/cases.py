"""Samples as they are shown, exported and reported: with their genome's annotation and the project's counts."""

from collections.abc import Mapping
from dataclasses import replace

from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.cohort import CallIndex
from cghdesk.interpretation.iscn import call_iscn, sample_iscn
from cghdesk.model.calls import Call
from cghdesk.model.cases import Case
from cghdesk.model.qc import QcStatus
from cghdesk.model.samples import Sample


def genome_of(sample: Sample) -> Genome | None:
    """When the sample's own pack has gone, another pack of the same build will do."""
    pack = find_genome(sample.genome_folder)
    return pack if pack and pack.name == sample.genome else find_genome(sample.genome)


def reported_calls(sample: Sample) -> list[Call] | None:
    """None for a sample whose calls must not be counted: it has no result, or it failed QC."""
    if sample.summary is None or sample.summary.qc is QcStatus.FAIL:
        return None
    return [finding.call for finding in sample.findings if finding.reported]


class Cohort:
    """A project's samples on one build, whose positions can be compared."""

    def __init__(self, samples: Mapping[int, Sample], genome: str) -> None:
        self._source = (samples, genome)
        self.samples = [sample for sample in samples.values() if sample.genome == genome]
        self.places = {sample.id: place for place, sample in enumerate(self.samples)}
        self.calls = [reported_calls(sample) for sample in self.samples]
        self.index = CallIndex(self.calls)

    def is_of(self, samples: Mapping[int, Sample], genome: str) -> bool:
        return self._source[0] is samples and self._source[1] == genome

    def case(self, sample: Sample) -> Case:
        if sample.signed:
            return Case(sample, sample.signed.annotations, sample.signed.iscn)
        genome = genome_of(sample) if sample.summary and sample.summary.genome else None
        annotations = tuple(
            replace(
                annotate(finding.call, genome),
                seen=self.index.seen(finding.call, self.places.get(sample.id)),
                iscn=call_iscn(finding, genome, sample.summary),
            )
            for finding in sample.findings
        )
        iscn = sample_iscn(sample.summary, sample.findings, genome)
        return Case(sample, annotations, iscn)
