"""SNP arrays for the tests and the benchmarks: simulated people, and the real files in ../shared."""

from dataclasses import replace
from functools import cache

import numpy as np

from cghdesk.engine.allele_simulation import SnpAssay, chromosome_set, simulate_snp_array
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.genotypes import Genotypes
from cghdesk.model.probes import Alleles, Genotype
from cghdesk.model.regions import Region
from tests.arrays import design, probes_of, table
from tests.formats.readers.samples import imported
from tests.shared import shared

MARKERS = 60_000


def hg19():
    return find_genome("hg19")


def mb(chrom, first=0, last=300):
    return Region(f"chr{chrom}", int(first * 1e6), int(last * 1e6))


def gamete(seed, sex_chromosome="X", markers=MARKERS):
    return chromosome_set(design(markers, "hg19"), hg19(), seed, f"chr{sex_chromosome}")


def snp_array(*sets, seed=0, **how):
    return simulate_snp_array(sets, hg19(), SnpAssay(**how), seed)


def mosaic(one, other, *changes):
    """A change is a region, the copies of each set there, and the share of cells that have them."""
    for region, own, others, cells in changes:
        one = one.with_copies(region, 1 + cells * (own - 1))
        other = other.with_copies(region, 1 + cells * (others - 1))
    return one, other


def genotypes_of(probes, with_ratios=False):
    """As a file with calls in place of shares."""
    genotype = np.round(2 * probes.alleles.share).astype(np.int8)
    return replace(probes, log2=probes.log2 if with_ratios else None, alleles=Alleles(genotype=genotype))


@cache
def real(*names, build="hg18"):
    """Each sample's probes, by its name."""
    genome = str(shared(f"genomes/{build}"))
    samples = imported([shared(f"data/alleles/{name}") for name in names], genome=genome)
    return {sample.name: sample.probes for sample in samples}


def only(name, build="hg18"):
    (probes,) = real(name, build=build).values()
    return probes


def penncnv_trio():
    return {who: only(f"PennCNV/{who}.txt.gz") for who in ("offspring", "father", "mother")}


def penncnv_calls(who):
    """Each region with its copies, as PennCNV calls that person alone."""
    rows = table("alleles/peers/penncnv_trio_single.txt").query("sample == @who")
    return [(Region(f"chr{row.chrom}", row.start_hg18 - 1, row.end_hg18), row.cn) for row in rows.itertuples()]


def agrees(call, region, copies):
    return call.copy_number == copies and call.reciprocal_overlap(region) >= 0.5


def with_shares(chroms, starts, log2, share):
    """From rows that are in order."""
    return replace(probes_of(chroms, starts, log2), alleles=Alleles(share=np.asarray(share, np.float32)))


@cache
def _dilution_series():
    return table("alleles/acnr/GSE11976_CRL2324.tsv.gz")


def dilution(nominal, spacing=8000):
    """acnr's cell line as Illumina gave it. The file has no positions, so each state poses as a chromosome.

    With it come the minor and major copies of each chromosome.
    """
    rows = _dilution_series().query("cellularity == @nominal")
    number = rows.region.ne(rows.region.shift()).cumsum().to_numpy()
    starts = 1 + spacing * rows.groupby(number).cumcount().to_numpy()
    log2 = np.log2(np.maximum(rows.c, 1e-3)) - 1
    share = 2 / np.pi * np.arctan2(rows.b, 1 - rows.b)
    states = {f"chr{n}": (int(region[1]), int(region[3])) for n, region in zip(number, rows.region, strict=True)}
    return with_shares(number, starts, log2, share), states


def h1395(nominal):
    """acnr's second cell line, on Affymetrix SNP 6.0: the tumour, its normal's genotypes, and its states.

    The shares `bT` are the array's own. In `b`, the homozygotes were moved out to 0 and 1 and the heterozygotes left
    where they lay, which reads as normal cells.
    """
    rows = table("alleles/acnr/GSE29172_H1395.tsv.gz").query("cellularity == @nominal")
    rows = rows.sort_values("region", kind="stable")
    number = rows.region.ne(rows.region.shift()).cumsum().to_numpy()
    starts = 1 + 8000 * rows.groupby(number).cumcount().to_numpy()
    probes = with_shares(number, starts, np.log2(rows.c) - 1, rows.bT.clip(0, 1))
    called = np.nan_to_num(2 * rows.genotype.to_numpy(), nan=Genotype.NO_CALL).astype(np.int8)
    states = {f"chr{n}": (int(region[1]), int(region[3])) for n, region in zip(number, rows.region, strict=True)}
    return probes, Genotypes("normal", probes.design, called), states


def genotypes_in(result):
    return Genotypes("normal", result.positions, result.genotype)


@cache
def hapmap_scans():
    """Each of 77 scans with its row of the annotation, on parts of chromosomes 21, 22, X and Y."""
    values = table("alleles/GWASdata/baf_lrr_77.tsv.gz").query("chromosome <= 25").copy()
    values = values.assign(chrom=values.chromosome.replace({24: 23, 25: 24})).sort_values(["chrom", "position"])
    values = values[(values.chromosome != 24) | (values.position < 2_700_000) | (values.position > 154_500_000)]
    values = values[~values.duplicated(["chrom", "position"])]
    return [
        (scan, with_shares(values.chrom, values.position, values[f"{scan.scanID}.LRR"], values[f"{scan.scanID}.BAF"]))
        for scan in table("alleles/GWASdata/scan_annot.tsv.gz").itertuples()
    ]


def state_on(summary, chrom):
    """The minor and major copies that a tumour's result gives most of a chromosome. None where it gives none."""
    span = next(zone for zone in summary.zones if zone.chrom == chrom)
    covering = [call for call in summary.calls if 2 * call.overlap(span) > span.size]
    if call := min(covering, key=lambda call: call.size, default=None):
        return None if call.minor_copies is None else (call.minor_copies, call.copy_number - call.minor_copies)
    baseline = summary.solution.baseline_copies if summary.solution else 2
    return baseline // 2, baseline - baseline // 2


def sex_chromosome_of(one):
    """A set without its autosomes, to add to a person."""
    return replace(one, copies=np.where(one.design.autosomal, 0, one.copies))


def states(calls):
    """Each call as its chromosome, type, copies and minor copies."""
    return [(call.chrom[3:], call.type.value, call.copy_number, call.minor_copies) for call in calls]
