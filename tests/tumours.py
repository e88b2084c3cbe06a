"""Simulated tumours on hg19, mixed with normal cells, on an array of the usual response."""

from dataclasses import replace

from cghdesk.engine.simulation import Hybridization, Planted, Target, simulate, simulated_design
from cghdesk.genome.cancer_genes import place_of_gene
from tests.model.cases import HG19

TUMOUR = {"preset": "tumour", "sample.sex": "male", "sample.reference_sex": "male"}


def part(chrom, first_mb, last_mb, copies, cells=1.0):
    """`cells` is the share of the tumour that has it."""
    return Planted(f"chr{chrom}", int(first_mb * 1e6), int(last_mb * 1e6), copies, cells)


def whole(chrom, copies, cells=1.0):
    return part(chrom, 0, HG19.lengths[f"chr{chrom}"] / 1e6, copies, cells)


GLIOBLASTOMA = [whole(7, 3), whole(10, 1), part(9, 0, 39, 1), part(9, 21.5, 22.5, 0), part(7, 54.5, 55.6, 40)]
CLL = [part(11, 102, 116, 1), whole(12, 3), part(17, 0, 22, 1), part(13, 48.5, 52.5, 1), part(13, 50.2, 51.4, 0)]
NEUROBLASTOMA = [part(1, 0, 50, 1), part(17, 40, 81, 3), part(11, 70, 135, 1), part(2, 15.6, 16.5, 56)]
HYPERDIPLOID = [*(whole(chrom, 3) for chrom in (4, 6, 10, 14, 17, 18)), whole(21, 4)]

_TILED = [place_of_gene(symbol, HG19) for symbol in ("TP53", "CDKN2A", "ERBB2", "MYCN")]
DESIGN = simulated_design(HG19, 30_000, targets=[Target(gene.chrom, gene.start, gene.end, 24) for gene in _TILED])


def tumour(changes, purity, seed=0, germline=()):
    planted = [replace(change, cells=change.cells * purity) for change in changes]
    how = Hybridization(sex="male", reference_sex="male", noise=0.12, compression=0.9)
    return simulate(DESIGN, HG19, [*planted, *germline], how, seed)
