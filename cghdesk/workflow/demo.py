"""Simulated cases on hg19 that show what the product does."""

from collections.abc import Iterator
from dataclasses import replace

from cghdesk.engine.simulation import SINGLE_CELL, Hybridization, Planted, simulate, simulated_design, whole
from cghdesk.genome.build import Genome
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.probes import Design
from cghdesk.workflow.importing.loading import Imported

GENOME = "hg19"
SAMPLES = 11


def demo_samples(probes: int = 180_000, cell_probes: int = 60_000) -> Iterator[Imported]:
    genome = find_genome(GENOME)
    assert genome is not None
    design = simulated_design(genome, probes)
    female, male = Hybridization(), Hybridization("male", "male")
    deletion = [Planted("chr22", 18_916_841, 21_465_659, 1), Planted("chr15", 32_020_000, 32_510_000, 3)]
    tumour = [whole(genome, f"chr{number}", 3, 0.9) for number in (4, 6, 10, 14, 17, 18)] + [
        whole(genome, "chr21", 4, 0.9),
        Planted("chr1", 145_000_000, genome.lengths["chr1"], 3, 0.45),
        Planted("chr9", 20_400_000, 23_900_000, 0, 0.9),
        Planted("chr12", 11_200_000, 13_400_000, 1, 0.9),
    ]
    cases: tuple[tuple[str, str, Hybridization, list[Planted]], ...] = (
        ("22q11 microdeletion", "constitutional", female, deletion),
        ("Mosaic trisomy 8", "constitutional", male, [whole(genome, "chr8", 3, 0.3)]),
        ("Hyperdiploid tumour", "tumour", replace(male, noise=0.19, dye_curve=0.4), tumour),
        ("Normal male", "constitutional", replace(male, reference_sex="female"), []),
    )
    for seed, (name, preset, how, planted) in enumerate(cases):
        yield _sample(name, preset, design, genome, how, planted, seed)
    # A parent carries a balanced t(4;10), so some embryos have one of its two unbalanced forms.
    ends = (("chr4", 0, 28_000_000), ("chr10", 112_000_000, genome.lengths["chr10"]))
    embryos: tuple[tuple[str, list[Planted]], ...] = (
        ("female", []),
        ("male", [Planted(*ends[0], 1), Planted(*ends[1], 3)]),
        ("female", [whole(genome, "chr21", 3)]),
        ("male", []),
        ("female", [Planted(*ends[0], 3), Planted(*ends[1], 1)]),
        ("male", [whole(genome, "chr16", 1), whole(genome, "chr22", 3)]),
        ("female", [Planted(*ends[0], 1), Planted(*ends[1], 3)]),
    )
    cell_design = simulated_design(genome, cell_probes)
    for number, (sex, planted) in enumerate(embryos, 1):
        how = replace(SINGLE_CELL, sex=sex, reference_sex="male")
        yield _sample(f"Embryo {number}", "single-cell", cell_design, genome, how, planted, len(cases) + number)


def _sample(
    name: str, preset: str, design: Design, genome: Genome, how: Hybridization, planted: list[Planted], seed: int
) -> Imported:
    settings = {"preset": preset, "sample.reference_sex": how.reference_sex}
    if preset != "single-cell":
        settings["sample.sex"] = how.sex
    return Imported(name, simulate(design, genome, planted, how, seed), settings, GENOME)
