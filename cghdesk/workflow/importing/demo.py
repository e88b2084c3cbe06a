"""Simulated cases on hg19 that show what the product does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cghdesk.engine.simulation import SINGLE_CELL, Hybridization, Planted, simulate, simulated_design, whole_chromosome
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.presets import PRESETS, SampleKind
from cghdesk.model.probes import Design
from cghdesk.workflow.importing.items import Imported

GENOME = "hg19"
SAMPLES = 11


@dataclass(frozen=True)
class _DemoCase:
    name: str
    preset: str
    hybridization: Hybridization
    changes: list[Planted]

    def simulate(self, design: Design, genome: Genome, seed: int) -> Imported:
        settings = {"preset": self.preset, "sample.reference_sex": self.hybridization.reference_sex}
        if PRESETS[self.preset].kind is not SampleKind.SINGLE_CELL:  # nobody knows an embryo's sex beforehand
            settings["sample.sex"] = self.hybridization.sex
        probes = simulate(design, genome, self.changes, self.hybridization, seed)
        return Imported(self.name, probes, settings, GENOME)


def demo_samples(probes: int = 180_000, cell_probes: int = 60_000) -> Iterator[Imported]:
    genome = find_genome(GENOME)
    assert genome is not None
    patients = _patients(genome)
    design = simulated_design(genome, probes)
    for seed, case in enumerate(patients):
        yield case.simulate(design, genome, seed)
    cell_design = simulated_design(genome, cell_probes)
    for seed, case in enumerate(_embryos(genome), start=len(patients) + 1):
        yield case.simulate(cell_design, genome, seed)


def _patients(genome: Genome) -> list[_DemoCase]:
    female = Hybridization(sex="female", reference_sex="female")
    male = Hybridization(sex="male", reference_sex="male")
    microdeletion = [
        Planted("chr22", 18_916_841, 21_465_659, copies=1),
        Planted("chr15", 32_020_000, 32_510_000, copies=3),
    ]
    leukaemia = [
        *(whole_chromosome(genome, f"chr{number}", copies=3, cells=0.9) for number in (4, 6, 10, 14, 17, 18)),
        whole_chromosome(genome, "chr21", copies=4, cells=0.9),
        Planted("chr1", 145_000_000, genome.lengths["chr1"], copies=3, cells=0.45),
        Planted("chr9", 20_400_000, 23_900_000, copies=0, cells=0.9),
        Planted("chr12", 11_200_000, 13_400_000, copies=1, cells=0.9),
    ]
    return [
        _DemoCase("22q11 microdeletion", "constitutional", female, microdeletion),
        _DemoCase("Mosaic trisomy 8", "constitutional", male, [whole_chromosome(genome, "chr8", copies=3, cells=0.3)]),
        _DemoCase("Hyperdiploid tumour", "tumour", replace(male, noise=0.19, dye_curve=0.4), leukaemia),
        _DemoCase("Normal male", "constitutional", replace(male, reference_sex="female"), []),
    ]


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
    return [
        _DemoCase(f"Embryo {number}", "single-cell", replace(SINGLE_CELL, sex=sex, reference_sex="male"), changes)
        for number, (sex, changes) in enumerate(embryos, 1)
    ]
