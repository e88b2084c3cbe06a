"""The demo's simulated SNP arrays: a trio with a uniparental disomy, and a triploid."""

from collections.abc import Iterator
from dataclasses import replace

from cghdesk.engine.allele_simulation import ChromosomeSet, chromosome_set, simulate_snp_array
from cghdesk.engine.simulation import simulated_design
from cghdesk.genome.build import Genome
from cghdesk.model.chromosomes import X, Y
from cghdesk.model.regions import Region
from cghdesk.model.samples import Details
from cghdesk.workflow.importing.items import Imported

_MARKERS = 100_000


def demo_snp_arrays(genome: Genome) -> Iterator[Imported]:
    design = simulated_design(genome, _MARKERS)
    mother, mothers_other, father, fathers_other, *others = (
        chromosome_set(design, genome, seed, sex_chromosome)
        for seed, sex_chromosome in enumerate((X, X, X, Y, X, X, Y))
    )
    # Both of the mother's chromosomes 15 went into the egg. After a crossover, their far ends are the same one.
    whole = Region("chr15", 0, genome.lengths["chr15"])
    far_end = replace(whole, start=78_000_000)
    from_father = father.with_alleles_of(mothers_other, whole).with_alleles_of(mother, far_end)

    family = Details(family="DEMO-FAMILY", specimen="Blood")
    proband = replace(family, relation="proband", indication="Floppy infant", phenotype="Neonatal hypotonia")
    cases: list[tuple[str, str, Details, list[ChromosomeSet]]] = [
        ("UPD child", "female", proband, [mother, from_father]),
        ("UPD mother", "female", replace(family, relation="mother"), [mother, mothers_other]),
        ("UPD father", "male", replace(family, relation="father"), [father, fathers_other]),
        ("Triploid", "auto", Details(specimen="Products of conception", indication="Miscarriage"), others),
    ]
    for seed, (name, sex, details, sets) in enumerate(cases):
        probes = simulate_snp_array(sets, genome, seed=seed)
        details = replace(details, identifier=f"DEMO-SNP-{seed + 1}")
        yield Imported(name, probes, {"preset": "constitutional", "sample.sex": sex}, genome.name, details)
