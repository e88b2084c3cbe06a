"""Samples as they are shown, exported and reported: with their genome's annotation and the project's counts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.genome.tables import Track
from cghdesk.interpretation.annotation import annotate
from cghdesk.interpretation.cohort import CallIndex
from cghdesk.interpretation.evidence import Evidence, allele_evidence, evidence_of
from cghdesk.interpretation.genes import gene_index
from cghdesk.interpretation.iscn import call_iscn, sample_iscn
from cghdesk.interpretation.patterns import Pattern, rearrangements_of
from cghdesk.interpretation.phenotype import Phenotype, phenotype_of
from cghdesk.interpretation.syndromes import calls_on_x_and_y
from cghdesk.interpretation.tumours.gene_track import cancer_gene_track
from cghdesk.interpretation.tumours.overview import TumourOverview, overview_of
from cghdesk.model.calls import Call
from cghdesk.model.cases import Case
from cghdesk.model.presets import SampleKind
from cghdesk.model.probes import Design
from cghdesk.model.results import Result
from cghdesk.model.review import Finding
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.storage.project import Project
from cghdesk.workflow.laboratory.gene_panels import panel_for


def genome_of(sample: Sample) -> Genome | None:
    """When the sample's own pack has gone, another pack of the same build will do."""
    pack = find_genome(sample.genome_folder)
    return pack if pack and pack.name == sample.genome else find_genome(sample.genome)


def annotating_genome(sample: Sample) -> Genome | None:
    """None for a result that was computed without a genome, even if one has since been installed."""
    return genome_of(sample) if sample.summary and sample.summary.genome else None


def matched_normal(tumour: Sample, samples: Iterable[Sample]) -> Sample | None:
    """The one other sample on its build that has the name which the tumour gives, or else that identifier."""
    wanted = tumour.details.matched_normal
    others = [other for other in samples if other.id != tumour.id and other.genome == tumour.genome] if wanted else []
    named = [other for other in others if other.name == wanted]
    named = named or [other for other in others if other.details.identifier == wanted]
    return named[0] if len(named) == 1 and named[0].digest != tumour.digest else None


def genotyped_normal(tumour: Sample, samples: Iterable[Sample]) -> Sample | None:
    """A tumour's matched normal, if that has one person's genotypes."""
    normal = matched_normal(tumour, samples) if tumour.kind is SampleKind.TUMOUR else None
    return normal if normal and normal.has_genotypes else None


def chromosome_lengths(design: Design, genome: Genome | None) -> dict[str, int]:
    """Of the chromosomes that have probes, each long enough for its last one."""
    known = genome.lengths if genome else {}
    return {chrom: max(known.get(chrom, 0), int(design.end[rows].max())) for chrom, rows in design.by_chromosome()}


def _counted_calls(sample: Sample) -> list[Call] | None:
    """None for a sample with no result, which must not count as one without calls."""
    if sample.verdict is Verdict.NO_RESULT:
        return None
    return [finding.call for finding in sample.findings if finding.is_called]


class Cohort:
    """A project's samples on one build, whose positions can be compared."""

    def __init__(self, project_samples: Mapping[int, Sample], genome: str, group: str = "") -> None:
        """With a group, only the samples of that group."""
        self._project_samples = project_samples
        self.samples = [
            sample
            for sample in project_samples.values()
            if sample.genome == genome and group in ("", sample.details.group)
        ]
        self.places = {sample.id: place for place, sample in enumerate(self.samples)}
        """Each sample's place in `samples` and `calls`, by its key."""
        self.calls = [_counted_calls(sample) for sample in self.samples]
        self.index = CallIndex(self.calls)

    @property
    def dosage_calls(self) -> list[list[Call] | None]:
        """A sample without ratios could have shown no loss or gain, so it counts no more than one that failed."""
        pairs = zip(self.samples, self.calls, strict=True)
        return [calls if sample.summary and sample.summary.has_ratios else None for sample, calls in pairs]

    def is_of(self, project_samples: Mapping[int, Sample]) -> bool:
        """Whether it is up to date."""
        return self._project_samples is project_samples


@dataclass(frozen=True, eq=False, kw_only=True)
class LoadedCase:
    """A case with its probes, as they stood at one moment."""

    case: Case
    cohort: Cohort
    genome: Genome | None
    result: Result | None
    design: Design | None  # None without a result

    @cached_property
    def phenotype(self) -> Phenotype:
        return phenotype_of(self.case.sample.details, self.genome.knowledge if self.genome else None)

    @cached_property
    def rearrangements(self) -> list[Pattern]:
        known = self.tumour.patterns if self.tumour else []
        return [*known, *rearrangements_of(self.case.sample, self.genome)]

    @cached_property
    def tumour(self) -> TumourOverview | None:
        """None for another kind of sample, and for a tumour with no result or no ratios."""
        sample = self.case.sample
        if sample.kind is not SampleKind.TUMOUR or self.result is None or not self.result.summary.has_ratios:
            return None
        normal = matched_normal(sample, self.cohort.samples)
        return overview_of(sample, self.result.positions, self.genome, panel_for(sample.settings), normal)

    @cached_property
    def ranked_genes(self) -> Track | None:
        """The genome's genes, with the column `importance`: in a tumour as cancer genes, and else in the germ line."""
        sample = self.case.sample
        if self.genome and sample.kind is SampleKind.TUMOUR:
            drivers = frozenset(each.cancer_genes[0] for each in sample.findings if each.label and each.cancer_genes)
            return cancer_gene_track(self.genome, panel_for(sample.settings), drivers)
        return gene_index(self.genome).track if self.genome else None

    def read_evidence_tables(self) -> None:
        """So that `evidence`, and the names of diseases, can be asked for where no file may be read."""
        if findings := self.case.sample.findings:
            self.evidence(findings[0])
            if self.genome and (knowledge := self.genome.knowledge):
                knowledge.read_names()
        _ = self.phenotype, self.tumour

    def evidence(self, finding: Finding) -> Evidence:
        """By today's tables, also for a signed sample."""
        annotation = self.case.annotation_of(finding)
        kind = self.case.sample.kind
        if alleles := allele_evidence(finding, annotation, self.case.sample, self.genome, self.phenotype):
            return alleles
        return evidence_of(finding.call, annotation, kind, self.genome, self.phenotype, self.rearrangements)


class Cases:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._cohorts: dict[str, Cohort] = {}

    def cohort(self, genome: str) -> Cohort:
        samples = self._project.samples
        cohort = self._cohorts.get(genome)
        if cohort is None or not cohort.is_of(samples):
            cohort = self._cohorts[genome] = Cohort(samples, genome)
        return cohort

    def case(self, sample: Sample) -> Case:
        """A signed sample keeps the annotation that it was signed with."""
        if signed := sample.signed:
            return Case(sample, signed.annotations, signed.iscn, signed.iscn_all or signed.iscn)
        genome = annotating_genome(sample)
        cohort = self.cohort(sample.genome)
        on_x_and_y = calls_on_x_and_y(sample.findings)
        annotations = tuple(
            replace(
                annotate(finding.call, genome, sample.kind, on_x_and_y, sample.make_up),
                seen=cohort.index.seen(finding.call, cohort.places.get(sample.id)),
                iscn=call_iscn(finding, genome, sample.summary),
            )
            for finding in sample.findings
        )
        iscn = "" if sample.verdict is Verdict.NO_RESULT else sample_iscn(sample.summary, sample.findings, genome)
        return Case(sample, annotations, iscn, sample_iscn(sample.summary, sample.findings, genome, every_call=True))

    def load(self, key: int) -> LoadedCase:
        sample, result = self._project.result(key)
        return LoadedCase(
            case=self.case(sample),
            cohort=self.cohort(sample.genome),
            genome=annotating_genome(sample),
            result=result,
            design=self._project.design(sample.design) if result else None,
        )

    def same_array(self, sample: Sample) -> list[Sample]:
        """The other samples with its measurements or its barcode. Flags cannot name them, for they go into reports."""
        barcode = sample.source.barcode
        others = [other for other in self._project.samples.values() if other.id != sample.id and other.has_probes]
        return [
            other for other in others if other.digest == sample.digest or (barcode and other.source.barcode == barcode)
        ]
