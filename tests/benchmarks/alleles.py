"""What is read from alleles: beside PennCNV, plink and ASCAT, on normal arrays, and on planted changes."""

import time
from dataclasses import replace
from itertools import combinations

import numpy as np

from cghdesk.engine.alleles.descent import compare
from cghdesk.model.alleles import MB, AlleleRules, MakeUp
from cghdesk.model.families import Kinship, Relation
from cghdesk.model.flags import FlagKind
from cghdesk.model.probes import Alleles, Genotype
from tests import snp_arrays
from tests.arrays import analyse, pack
from tests.benchmarks.peers.allele_peers import ascat, plink_runs
from tests.benchmarks.tables import run_sections, share
from tests.snp_arrays import gamete, genotypes_in, hg19, mb, mosaic, snp_array, state_on

SEEDS = 20
MARKERS = 300_000


def trio():
    """The real PennCNV trio, beside PennCNV's calls of each person alone and plink's runs of 1.5 Mb or more."""
    yield (
        "Person",
        "PennCNV's calls found",
        "Our other calls",
        "Losses with a heterozygous marker",
        "Runs: ours",
        "plink's",
        "Shared",
    )
    for who, probes in snp_arrays.penncnv_trio().items():
        result = analyse(probes, pack("hg18"))
        changes = [call for call in result.summary.calls if not call.is_neutral]
        theirs = snp_arrays.penncnv_calls(who)
        found = [call for call in changes if any(snp_arrays.agrees(call, *each) for each in theirs)]
        genotypes = [result.genotype[result.positions.within(call)] for call in changes if call.copy_number == 1]
        runs = [call for call in result.summary.calls if call.is_run and call.chrom != "chrX"]
        peer = [run for run in plink_runs(probes) if run.size >= 1.5 * MB]
        shared = sum(any(run.reciprocal_overlap(other) >= 0.8 for other in peer) for run in runs)
        contradicted = sum(Genotype.AB in each for each in genotypes)
        yield (
            who,
            f"{len(found)} of {len(theirs)}",
            len(changes) - len(found),
            contradicted,
            len(runs),
            len(peer),
            shared,
        )


def _fit_cells(summary, states):
    right = sum(state_on(summary, chrom) == state for chrom, state in states.items())
    purity = f"{summary.solution.purity:.2f}" if summary.solution else "none"
    return purity + (", open" if summary.has_flag(FlagKind.PLOIDY_OPEN) else ""), f"{right} of {len(states)}"


def dilution():
    """acnr's real dilution series of CRL2324. ASCAT has the matched normal."""
    yield (
        "Nominal",
        "Purity, alone",
        "States",
        "Purity, with the normal",
        "States",
        "ASCAT",
        "States",
        "ASCAT's time over ours",
    )
    normal, _ = snp_arrays.dilution(0)
    genotypes = genotypes_in(analyse(normal))
    for nominal in (1, 0.79, 0.5, 0.34, 0.3, 0.21, 0.14, 0.1):
        probes, states = snp_arrays.dilution(nominal)
        alone = analyse(probes, preset="tumour").summary
        started = time.perf_counter()
        paired = analyse(probes, normal=genotypes, preset="tumour").summary
        seconds = time.perf_counter() - started
        peer = ascat(probes, normal)
        right = sum(peer.states.get(chrom) == state for chrom, state in states.items())
        cells = (*_fit_cells(alone, states), *_fit_cells(paired, states))
        yield (
            f"{nominal:.0%}",
            *cells,
            f"{peer.purity:.2f}",
            f"{right} of {len(states)}",
            f"{peer.seconds / seconds:.0f}",
        )


def _shares_of(genotype):
    return np.where(genotype == Genotype.NO_CALL, np.nan, genotype / 2)


def other_tumours():
    """acnr's real dilution series of H1395, on Affymetrix SNP 6.0, with the array's own shares."""
    yield "Nominal", "Purity, with the normal", "States", "ASCAT", "States"
    for nominal in (1, 0.7, 0.5, 0.3):
        probes, genotypes, states = snp_arrays.h1395(nominal)
        normal = replace(probes, log2=0 * probes.log2, alleles=Alleles(share=_shares_of(genotypes.genotype)))
        peer = ascat(probes, normal)
        right = sum(peer.states.get(chrom) == state for chrom, state in states.items())
        summary = analyse(probes, normal=genotypes, preset="tumour").summary
        yield f"{nominal:.0%}", *_fit_cells(summary, states), f"{peer.purity:.2f}", f"{right} of {len(states)}"


def healthy():
    """77 real scans of 43 HapMap people, at 3,300 markers on 21, 22, X and Y."""
    yield "What", "Result"
    scans = [(scan, analyse(probes, pack("hg18"))) for scan, probes in snp_arrays.hapmap_scans()]
    summaries = [result.summary for _, result in scans]
    yield "The sex is right", share(result.summary.pairing.sample[0] == scan.sex.lower() for scan, result in scans)
    yield "A call of a whole X or Y", share(any(call.whole_chromosome for call in each.calls) for each in summaries)
    yield "A mixture or triploidy", share(each.make_up is not MakeUp.DIPLOID for each in summaries)
    yield "A mosaic by the alleles", share(any(c.major_share and c.is_mosaic for c in each.calls) for each in summaries)
    kinships = {"One person": [], "Parent and child": [], "Two families": []}
    for (one, result), (other, theirs) in combinations(scans, 2):
        parent = genotypes_in(theirs).at(result.positions)
        kinship = compare(result.positions, result.genotype, parent, Relation.MOTHER, AlleleRules()).kinship
        if one.subjectID == other.subjectID:
            kinships["One person"].append(kinship is Kinship.SAME_PERSON)
        elif one.subjectID in (other.father, other.mother) or other.subjectID in (one.father, one.mother):
            kinships["Parent and child"].append(kinship is Kinship.FITS)
        elif one.family != other.family:
            kinships["Two families"].append(kinship is Kinship.MISMATCH)
    yield from ((f"Pairs told rightly: {pair.lower()}", share(right)) for pair, right in kinships.items())


def _planted(probes, region, copies, cells, seed):
    """Moves a real array's heterozygous markers and its ratios, which keeps its noise."""
    rows = probes.design.within(region)
    major, minor = (1 + cells * (each - 1) for each in copies)
    sides = np.random.default_rng(seed).choice([-1, 1], rows.stop - rows.start)
    log2, shares = probes.log2.copy(), probes.alleles.share.copy()
    log2[rows] += 0.55 * np.log2((major + minor) / 2)
    shares[rows] += (probes.alleles.genotype[rows] == Genotype.AB) * sides * (major / (major + minor) - 0.5)
    return replace(probes, log2=log2, alleles=Alleles(share=shares))


def mosaics():
    """Changes of 20 Mb, planted in the real PennCNV trio: listed in any way, and called as what they are."""
    yield (
        "Cells",
        "LOH: listed",
        "called",
        "Loss: listed",
        "called",
        "Gain: listed",
        "called",
        "Mean error of the share",
    )
    regions = [mb(3, first, first + 20) for first in (10, 50, 100, 140, 175)] + [mb(11, 0, 20), mb(11, 100, 120)]
    for cells in (0.05, 0.075, 0.1, 0.15, 0.2, 0.5):
        row = []
        errors = []
        for copies in ((2, 0), (1, 0), (2, 1)):
            listed = []
            called = []
            for probes in snp_arrays.penncnv_trio().values():
                for seed, region in enumerate(regions):
                    summary = analyse(_planted(probes, region, copies, cells, seed), pack("hg18")).summary
                    near = [
                        each for each in (*summary.calls, *summary.possible) if each.reciprocal_overlap(region) > 0.5
                    ]
                    right = [each for each in near if each in summary.calls and each.copy_number == sum(copies)]
                    listed.append(bool(near))
                    called.append(bool(right))
                    errors += [abs((each.mosaic_fraction or 1) - cells) for each in right]
            row += [f"{np.mean(listed):.0%}", f"{np.mean(called):.0%}"]
        yield f"{cells:.1%}", *row, float(np.mean(errors)) if errors else ""


def _person(seed):
    return gamete(3 * seed, markers=MARKERS), gamete(3 * seed + 1, "XY"[seed % 2], MARKERS)


def _assay(seed):
    random = np.random.default_rng(seed)
    return {"noise": random.uniform(0.1, 0.25), "allele_noise": random.uniform(0.02, 0.05), "seed": seed}


def simulated():
    """Simulated arrays of 300,000 markers, of both sexes and of varied noise."""
    yield "Sample", "Read rightly"

    def summaries(sets_of):
        return [
            analyse(snp_array(*sets_of(seed, *_person(seed)), **_assay(seed)), hg19()).summary for seed in range(SEEDS)
        ]

    def third(seed):
        return gamete(3 * seed + 2, markers=MARKERS)

    normal = summaries(lambda seed, one, other: (one, other))
    yield (
        "Normal, with no finding or flag",
        share(each.qc == "pass" and not (each.calls or each.possible) for each in normal),
    )
    triploid = summaries(lambda seed, one, other: (one, other, third(seed)))
    yield "Triploid", share(each.make_up is MakeUp.TRIPLOID for each in triploid)
    for cells in (0.05, 0.1, 0.2, 0.4):
        mixed = summaries(lambda seed, one, other, c=cells: (one, other.in_cells(1 - c), third(seed).in_cells(c)))
        yield (
            f"{cells:.0%} maternal cells, to 3 points",
            share(abs((each.alleles.foreign_share or 0) - cells) <= 0.03 for each in mixed),
        )
    listed = []
    for seed, plain in enumerate(normal):
        change = (mb(1 + seed % 8, 10, 30), 2, 0, plain.alleles.least_mosaic)
        summary = analyse(snp_array(*mosaic(*_person(seed), change), **_assay(seed)), hg19()).summary
        listed.append(any(each.overlap(change[0]) for each in (*summary.calls, *summary.possible)))
    yield "LOH at the sample's stated limit", share(listed)


def sex_mosaics():
    """Simulated arrays of 300,000 markers and of varied noise: those with a finding on X or Y, sure or possible."""
    yield "Cells", "45,X beside 46,XX", "45,X beside 46,XY", "47,XXX beside 46,XX", "47,XXY beside 46,XY"

    def is_listed(second, change, seed):
        one, other = gamete(2 * seed, markers=MARKERS), gamete(2 * seed + 1, second, MARKERS)
        # A mitotic gain repeats an X, which shows least.
        extra = snp_arrays.sex_chromosome_of(other if change < 0 else one).in_cells(change)
        summary = analyse(snp_array(one, other, extra, **_assay(seed)), hg19()).summary
        return any(call.chrom in ("chrX", "chrY") for call in (*summary.calls, *summary.possible))

    for cells in (0.1, 0.2, 0.33):
        kinds = [(second, change) for change in (-cells, cells) for second in "XY"]
        yield f"{cells:.0%}", *(share(is_listed(*kind, seed) for seed in range(SEEDS // 2)) for kind in kinds)


def speed():
    """A simulated million markers, from loaded to calls: the median of three, after one run that loads the kernels."""
    yield "Sample", "Seconds", "ASCAT's time over ours"
    one, other = (gamete(seed, markers=1_000_000) for seed in (0, 1))
    changes = [(mb(7), 2, 1, 0.6), (mb(10), 1, 0, 0.6), (mb(17, 0, 22), 2, 0, 0.6), (mb(8, 100), 3, 1, 0.6)]
    arrays = {"constitutional": snp_array(one, other), "tumour": snp_array(*mosaic(one, other, *changes))}
    for preset, probes in arrays.items():
        times = []
        for _ in range(4):
            fresh = replace(probes, design=replace(probes.design))  # so that nothing of the design is cached
            started = time.perf_counter()
            analyse(fresh, hg19(), preset=preset)
            times.append(time.perf_counter() - started)
        seconds = float(np.median(times[1:]))
        peer = ascat(probes, arrays["constitutional"]).seconds if preset == "tumour" else None
        yield preset, f"{seconds:.1f}", f"{peer / seconds:.0f}" if peer else ""


if __name__ == "__main__":
    SECTIONS = (trio, dilution, other_tumours, healthy, mosaics, simulated, sex_mosaics, speed)
    run_sections({section.__name__: section for section in SECTIONS}, __doc__)
