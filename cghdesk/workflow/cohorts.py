"""A cohort's tables: its cancer genes by sample, and its recurrent regions."""

from collections.abc import Sequence
from dataclasses import dataclass

from cghdesk.genome.cancer_genes import CancerGene, cancer_genes
from cghdesk.interpretation.annotation import bands_of
from cghdesk.interpretation.tumours.drivers import driven_genes
from cghdesk.interpretation.tumours.gene_status import GeneStatus, status_of
from cghdesk.interpretation.tumours.recurrence import RecurrentRegion, recurrent_regions
from cghdesk.interpretation.tumours.triage import somatic_calls
from cghdesk.model.chromosomes import is_autosome
from cghdesk.model.presets import SampleKind
from cghdesk.model.samples import Sample
from cghdesk.model.verdict import Verdict
from cghdesk.storage.project import Project
from cghdesk.workflow.cases import annotating_genome
from cghdesk.workflow.laboratory.gene_panels import panel_for


@dataclass(frozen=True)
class GeneGrid:
    genes: list[CancerGene]  # those that drive any of the tumours, the commonest first
    rows: list[tuple[Sample, list[GeneStatus]]]


@dataclass(frozen=True, kw_only=True)
class Recurrence:
    region: RecurrentRegion
    bands: str
    genes: list[str]
    carriers: list[Sample]


def groups_of(samples: Sequence[Sample]) -> list[str]:
    return sorted({sample.details.group for sample in samples} - {""}, key=str.casefold)


def compared_samples(samples: Sequence[Sample]) -> list[Sample]:
    """Those with a result. Beside tumours, other samples would be their matched normals, and are left out."""
    usable = [sample for sample in samples if sample.verdict is not Verdict.NO_RESULT]
    return [sample for sample in usable if sample.kind is SampleKind.TUMOUR] or usable


def _genes_for(samples: Sequence[Sample]) -> list[CancerGene]:
    """The built-in ones, and those of each sample's panel."""
    genome = next(filter(None, map(annotating_genome, samples)), None)
    panels = dict.fromkeys(panel_for(sample.settings) for sample in samples)
    return list({gene.symbol: gene for panel in panels for gene in cancer_genes(genome, panel)}.values())


class Cohorts:
    """The samples that it is given must be on one build."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def gene_grid(self, samples: Sequence[Sample]) -> GeneGrid:
        tumours = [sample for sample in samples if sample.kind is SampleKind.TUMOUR]
        findings = (finding for tumour in compared_samples(tumours) for finding in tumour.findings)
        drivers = driven_genes(finding for finding in findings if finding.reportable)
        genes = [gene for gene in _genes_for(tumours) if gene.symbol in drivers]
        designs = {digest: self._project.design(digest) for digest in {tumour.design for tumour in tumours}}
        columns = {gene: [status_of(gene, each, designs[each.design]) for each in tumours] for gene in genes}
        genes.sort(key=lambda gene: -sum(status.is_driver for status in columns[gene]))
        return GeneGrid(genes, [(each, [columns[gene][row] for gene in genes]) for row, each in enumerate(tumours)])

    def recurrences(self, samples: Sequence[Sample]) -> list[Recurrence]:
        """Of reportable calls on the autosomes. X and Y depend on the samples' sexes."""
        samples = [sample for sample in compared_samples(samples) if sample.summary and sample.summary.has_ratios]
        lengths: dict[str, int] = {}
        for zone in (zone for sample in samples if sample.summary for zone in sample.summary.zones):
            if is_autosome(zone.chrom):
                lengths[zone.chrom] = max(lengths.get(zone.chrom, 0), zone.end)
        if not lengths:
            return []
        genome = annotating_genome(samples[0])
        genes = _genes_for(samples) if samples[0].kind is SampleKind.TUMOUR else []
        return [
            Recurrence(
                region=region,
                bands=bands_of(region, genome) if genome else "",
                genes=[
                    gene.symbol for gene in genes if gene.overlap(region) and gene.matters_for(region.type.direction)
                ],
                carriers=[samples[place] for place in region.samples],
            )
            for region in recurrent_regions([somatic_calls(sample.findings) for sample in samples], lengths)
        ]
