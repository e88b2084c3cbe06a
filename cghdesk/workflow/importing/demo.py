"""Simulated cases on hg19 that show what the product does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cghdesk.engine.simulation import (
    SINGLE_CELL,
    Hybridization,
    Planted,
    Target,
    simulate,
    simulated_design,
    whole_chromosome,
)
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.interpretation.annotation import genes_in
from cghdesk.interpretation.dosage import ESTABLISHED, SOME_EVIDENCE, regions_and_genes
from cghdesk.interpretation.genes import gene_index
from cghdesk.locations import resource
from cghdesk.model.calls import GAIN_AND_LOSS, Direction
from cghdesk.model.chromosomes import X, Y, is_autosome
from cghdesk.model.presets import EMBRYO_KINDS, PRESETS
from cghdesk.model.probes import Design
from cghdesk.model.regions import Region
from cghdesk.model.samples import Details
from cghdesk.model.settings import Stored, Value
from cghdesk.model.translocations import TRANSLOCATION_SETTING
from cghdesk.workflow.importing.demo_snp_arrays import demo_snp_arrays
from cghdesk.workflow.importing.items import Imported
from cghdesk.workflow.tables import DEMO_GENOME

SAMPLES = 20

_BACKBONE_PROBES = 52_000
_PROBES_ON_A_GENE = 12
_PROBES_ON_A_VARIANT = 16  # with its flanks
_VARIANTS_IN_A_PATIENT = (10, 30)
_VARIANT_SIZES = (30_000, 400_000)
_LEAST_VARIANT_FREQUENCY = 0.03
_VARIANT_CLEARANCE = 100_000  # from one another, from disease genes, and from anything dosage-sensitive
_DMD_EXONS_45_TO_52 = Target(X, 31_720_000, 32_000_000, probes=70)


@dataclass(frozen=True)
class _DemoCase:
    name: str
    preset: str
    hybridization: Hybridization
    changes: list[Planted]
    details: Details = field(default_factory=Details)
    settings: Stored = field(default_factory=dict)

    def simulate(self, design: Design, genome: Genome, seed: int) -> Imported:
        settings: dict[str, Value] = {"preset": self.preset, "sample.reference_sex": self.hybridization.reference_sex}
        if PRESETS[self.preset].kind not in EMBRYO_KINDS:  # nobody knows an embryo's sex beforehand
            settings["sample.sex"] = self.hybridization.sex
        settings |= self.settings
        probes = simulate(design, genome, self.changes, self.hybridization, seed)
        return Imported(self.name, probes, settings, DEMO_GENOME, self.details)


def demo_samples() -> Iterator[Imported]:
    genome = _genome()
    yield from demo_slide()
    yield _tumour(genome).simulate(simulated_design(genome, 180_000), genome, seed=2)
    cell_design = simulated_design(genome, 60_000)
    for seed, case in enumerate(_embryos(genome), start=5):
        yield case.simulate(cell_design, genome, seed)
    yield from demo_snp_arrays(genome)


def demo_slide() -> Iterator[Imported]:
    """Eight patients on a design that targets dosage-sensitive genes. Each also has 10 to 30 common variants."""
    genome = _genome()
    variants = _common_variants(genome)
    targets = [*_gene_targets(genome), *map(_variant_target, variants)]
    design = simulated_design(genome, _BACKBONE_PROBES, targets=[*targets, _DMD_EXONS_45_TO_52])
    for seed, case in enumerate(_patients(genome)):
        random = np.random.default_rng(seed)
        free = [variant for variant in variants if not any(map(variant.overlap, case.changes))]
        own = random.choice(len(free), random.integers(*_VARIANTS_IN_A_PATIENT, endpoint=True), replace=False)
        details = replace(case.details, identifier=f"DEMO-{seed + 1}", specimen="Blood")
        case = replace(case, changes=[*case.changes, *(free[row] for row in own)], details=details)
        imported = case.simulate(design, genome, seed)
        source = replace(imported.probes.source, barcode=f"SIM0001_{seed // 4 + 1}_{seed % 4 + 1}")
        yield replace(imported, probes=replace(imported.probes, source=source))


def _genome() -> Genome:
    """The embedded one, whatever has been installed, so that the demo is the same everywhere."""
    genome = find_genome(str(resource("genomes", DEMO_GENOME)))
    assert genome is not None
    return genome


def _variant_target(variant: Region) -> Target:
    flank = variant.size // 4
    return Target(variant.chrom, max(variant.start - flank, 0), variant.end + flank, _PROBES_ON_A_VARIANT)


def _gene_targets(genome: Genome) -> list[Target]:
    genes = genome.track("clingen_genes")
    assert genes is not None
    regions = [genes.region(row) for row in np.flatnonzero(genes["hi_score"] == ESTABLISHED).tolist()]
    return [Target(each.chrom, each.start, each.end, _PROBES_ON_A_GENE) for each in regions if each.chrom != Y]


def _common_variants(genome: Genome) -> Sequence[Planted]:
    """Real ones, from the embedded table."""
    track = genome.track("common_cnvs")
    assert track is not None
    sizes = track["end"] - track["start"]
    smallest, largest = _VARIANT_SIZES
    is_fit = (sizes >= smallest) & (sizes <= largest) & (track["frequency"] >= _LEAST_VARIANT_FREQUENCY)
    variants: list[Planted] = []
    for row in np.flatnonzero(is_fit).tolist():
        region = track.region(row)
        around = Region(region.chrom, region.start - _VARIANT_CLEARANCE, region.end + _VARIANT_CLEARANCE)
        is_sensitive = any(regions_and_genes(around, genome, each, *SOME_EVIDENCE) for each in GAIN_AND_LOSS)
        is_sensitive |= any(gene_index(genome).gene(symbol).causes_disease for symbol in genes_in(around, genome))
        if is_autosome(region.chrom) and not is_sensitive and not any(map(around.overlap, variants)):
            copies = 3 if track["type"][row] == Direction.GAIN else 1
            variants.append(Planted(region.chrom, region.start, region.end, copies))
    return variants


def _patients(genome: Genome) -> list[_DemoCase]:
    female = Hybridization(sex="female", reference_sex="female")
    male = Hybridization(sex="male", reference_sex="male")

    def patient(name: str, how: Hybridization, changes: list[Planted], indication: str, terms: str = "") -> _DemoCase:
        return _DemoCase(name, "constitutional", how, changes, Details(indication=indication, phenotype=terms))

    microdeletion = Planted("chr22", 18_916_841, 21_465_659, copies=1)
    trisomy = whole_chromosome(genome, "chr8", copies=3, cells=0.3)
    dmd_exons = Planted(X, 31_820_000, 31_910_000, copies=0)
    translocation = [
        Planted("chr4", 0, 8_700_000, copies=1),
        Planted("chr11", 121_000_000, genome.lengths["chr11"], copies=3),
    ]
    susceptibility_locus = Planted("chr15", 22_770_000, 23_200_000, copies=1)
    return [
        patient("22q11 microdeletion", female, [microdeletion], "Heart defect", "Tetralogy of Fallot; Cleft palate"),
        patient("Normal female", female, [], "Developmental delay"),
        patient("Mosaic trisomy 8", male, [trisomy], "Skeletal anomalies"),
        patient("Normal male", replace(male, reference_sex="female"), [], "Autism"),
        patient("DMD exons", male, [dmd_exons], "Late walking", "Muscle weakness; Calf muscle hypertrophy"),
        patient("Extra X", male, [whole_chromosome(genome, X, copies=2)], "Infertility"),
        patient("Translocation", female, translocation, "Growth restriction and seizures", "Seizure; Microcephaly"),
        patient("Low penetrance", female, [susceptibility_locus], "Speech delay"),
    ]


def _tumour(genome: Genome) -> _DemoCase:
    changes = [
        *(whole_chromosome(genome, f"chr{number}", copies=3, cells=0.9) for number in (4, 6, 10, 14, 17, 18)),
        whole_chromosome(genome, "chr21", copies=4, cells=0.9),
        Planted("chr1", 145_000_000, genome.lengths["chr1"], copies=3, cells=0.45),
        Planted("chr9", 20_400_000, 23_900_000, copies=0, cells=0.9),
        Planted("chr12", 11_200_000, 13_400_000, copies=1, cells=0.9),
    ]
    how = Hybridization(sex="male", reference_sex="male", noise=0.19, dye_curve=0.4, compression=0.9)
    return _DemoCase("Hyperdiploid tumour", "tumour", how, changes)


def _embryos(genome: Genome) -> list[_DemoCase]:
    """A parent carries a balanced t(4;10), so some embryos have one of its two unbalanced forms."""

    def translocation(copies_of_4p: int, copies_of_10q: int) -> list[Planted]:
        return [
            Planted("chr4", 0, 28_000_000, copies_of_4p),
            Planted("chr10", 112_000_000, genome.lengths["chr10"], copies_of_10q),
        ]

    embryos: list[tuple[str, list[Planted]]] = [
        ("female", []),
        ("male", translocation(1, 3)),
        ("female", [whole_chromosome(genome, "chr21", copies=3)]),
        ("male", []),
        ("female", translocation(3, 1)),
        ("male", [whole_chromosome(genome, "chr16", copies=1), whole_chromosome(genome, "chr22", copies=3)]),
        ("female", translocation(1, 3)),
    ]
    details = Details(cycle="DEMO-CYCLE")
    settings = {TRANSLOCATION_SETTING: "t(4;10)(p15.1;q25.2)"}
    return [
        _DemoCase(
            f"Embryo {number}",
            "single-cell",
            replace(SINGLE_CELL, sex=sex, reference_sex="male"),
            changes,
            details,
            settings,
        )
        for number, (sex, changes) in enumerate(embryos, 1)
    ]
