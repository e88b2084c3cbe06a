"""Calls with the default settings, beside DNAcopy's with a cut-off of 0.25 on the same corrected ratios."""

import numpy as np

from cghdesk.engine.robust import dlrs
from cghdesk.genome.catalogue import find_genome
from cghdesk.model.calls import Direction
from tests import arrays
from tests.arrays import analyse, autosomal, pack, score_coriell
from tests.benchmarks import planting
from tests.benchmarks.peers import dnacopy
from tests.benchmarks.planting import found_table, share_found

HEADER = "", "Target", "cghdesk", "DNAcopy"
CLEAR_STEP = 0.3  # log2
CLEAR_SDS = 2  # DLRS
NEAR = 2  # probes
_PEER_ARRAYS = 3  # of 180k probes: DNAcopy takes many seconds on each
_SIGNS = {Direction.GAIN: "+", Direction.LOSS: "-"}


def _peer_calls(trials):
    return dnacopy.calls([trial.result for trial in trials])


def _our_share(trials):
    return f"{share_found(trials):.0%}"


def _peer_share(trials):
    return f"{share_found(trials, _peer_calls(trials)):.0%}"


def coriell():
    """the 15 Coriell lines (real)"""
    results = {line: analyse(probes) for line, probes in arrays.coriell().items()}
    our_hits, our_others = score_coriell({line: result.summary.calls for line, result in results.items()})
    peer_hits, peer_others = score_coriell(dict(zip(results, dnacopy.calls(results.values()), strict=True)))
    yield HEADER
    yield "Labelled regions of 22, each as one call", "21", len(our_hits), len(peer_hits)
    yield "Other autosomal calls", "at most 1", len(our_others), len(peer_others)


def wavy():
    """ArrayTV's chromosome 15 past 21 Mb (real), as it is and with changes planted 30 times"""
    yield HEADER
    result = analyse(arrays.wavy_chr15(), pack("hg18"))
    [peer_calls] = dnacopy.calls([result])
    yield "Calls as it is", "at most 2", len(result.summary.calls), len(peer_calls)
    trials = planting.wavy_trials(30)
    ours = found_table(trials)
    peer = found_table(trials, _peer_calls(trials))
    for column, (probes, level) in enumerate(planting.WAVY_CHANGES):
        yield f"{probes} probes at {level:+}", "", f"{ours[:, column].mean():.0%}", f"{peer[:, column].mean():.0%}"
    yield "All planted changes", "88%", f"{ours.mean():.0%}", f"{peer.mean():.0%}"


def mosaics():
    """mosaic trisomies, planted in the Coriell lines and on simulated 180k arrays with a DLRS of 0.2"""
    yield HEADER
    trials = planting.coriell_mosaics(0.3)
    yield f"30% of cells, Coriell noise, {len(trials)} trials", "85%", _our_share(trials), _peer_share(trials)
    trials = [planting.simulated_mosaic(f"chr{number}", 0.15, number) for number in range(1, 23)]
    yield "15% of cells, simulated, each autosome", "found", _our_share(trials), _peer_share(trials[:_PEER_ARRAYS])
    fractions = [hit.mosaic_fraction for trial in trials for hit in trial.hits() if hit]
    yield "Estimated share of cells", "10% to 20%", f"{min(fractions):.0%} to {max(fractions):.0%}", ""


def normals():
    """100 simulated normal 180k arrays with correlated, heavy-tailed noise and a GC wave"""
    summaries = [planting.rough_normal(seed).summary for seed in range(100)]
    peer = dnacopy.calls([planting.rough_normal(seed) for seed in range(_PEER_ARRAYS)])
    yield HEADER
    ours = float(np.mean([len(summary.calls) for summary in summaries]))
    yield "False calls an array", "under 0.2", ours, float(np.mean([len(autosomal(calls)) for calls in peer]))
    yield "Possible mosaics an array", "", float(np.mean([len(summary.possible) for summary in summaries])), ""


def tumours():
    """two glioblastomas (real), with the tumour preset"""
    yield HEADER
    for name, target in (("GBM29", "three amplifications"), ("GBM31", "a step two thirds along")):
        result = analyse(arrays.glioblastoma(name), preset="tumour")
        [peer_calls] = dnacopy.calls([result])
        yield f"{name}, Mb", target, _describe(result.summary.calls), _describe(peer_calls)


def _describe(calls):
    places = [f"{_SIGNS[call.direction]}{call.start / 1e6:.1f} to {call.end / 1e6:.1f}" for call in calls]
    return ", ".join(places) or "none"


def _count_breakpoints(result, peer):
    """DNAcopy's clear breakpoints, those of them that we find, our segments, and DNAcopy's."""
    clear = np.abs(np.diff(peer.levels)) >= max(CLEAR_STEP, CLEAR_SDS * dlrs(result.final))
    peer_breaks = np.setdiff1d(peer.breaks[1:-1][clear], result.positions.offsets)
    near = np.abs(peer_breaks[:, None] - result.breaks).min(axis=1) <= NEAR
    return np.array([len(peer_breaks), near.sum(), len(result.levels), len(peer.levels)])


def _breakpoint_row(name, counts):
    clear, found, our_segments, peer_segments = counts
    return name, clear, found, f"{found / clear:.1%}", our_segments, peer_segments


def breakpoints():
    """DNAcopy's breakpoints between levels 0.3 and two DLRS apart (real), and ours within two probes of them"""
    tcga, breast = arrays.tumour_tables()
    sets = {
        "Coriell": arrays.coriell().values(),
        "Leukaemia": [arrays.leukaemia(case) for case in (1, 2, 3)],
        "ArrayTV": [arrays.wavy_chr15()],
        "Glioblastomas": [arrays.glioblastoma(name) for name in ("GBM29", "GBM31")],
        "TCGA": tcga,
        "Breast tumours": breast,
    }
    yield "Data", "DNAcopy's", "Found", "Share", "All segments, ours", "All segments, DNAcopy"
    total = np.zeros(4, int)
    for name, samples in sets.items():
        results = [analyse(probes) for probes in samples]
        counts = sum(map(_count_breakpoints, results, dnacopy.segment_results(results)))
        total += counts
        yield _breakpoint_row(name, counts)
    yield _breakpoint_row("All", total)


def sensitivity():
    """changes planted at just the limits that each sample's QC states"""
    yield "Array", "Stated loss, gain (probes)", "Losses found", "Gains found", "Stated mosaic", "Mosaics found"
    genome = find_genome("hg38")
    samples = [
        (line, arrays.coriell()[line], None, arrays.coriell_truth(line)) for line in ("GM00143", "GM05296", "GM07408")
    ]
    samples += [("ArrayTV", arrays.wavy_chr15(), pack("hg18"), ())]
    for noise in (0.15, 0.3):
        probes = arrays.simulated(probes=60_000, noise=noise)
        samples += [
            (f"Simulated 60k, DLRS {noise}", arrays.with_values(probes, _corrected_ratios(probes, genome)), genome, ())
        ]
    for name, probes, build, known in samples:
        stated, trials = planting.at_stated_sizes(probes, build, 60, known)
        losses, gains = found_table(trials).mean(axis=0)
        sizes = f"{stated.loss_probes}, {stated.gain_probes}"
        yield (
            name,
            sizes,
            f"{losses:.0%}",
            f"{gains:.0%}",
            *_mosaic_columns(probes, build, stated.mosaic_fraction, known),
        )


def _mosaic_columns(probes, genome, cells, known):
    """The stated share of cells, and the trisomies of middle-sized chromosomes found."""
    if not cells:
        return "none", ""
    changed = {region.chrom for region in known}
    chroms = [f"chr{number}" for number in range(6, 16) if f"chr{number}" not in changed]
    return f"{cells:.0%}", _our_share([planting.mosaic(probes, genome, chrom, cells) for chrom in chroms])


def _corrected_ratios(probes, genome):
    """Corrected ratios, for every spot of the design."""
    result = analyse(probes, genome)
    values = np.full(len(probes.design), np.nan)
    values[result.spot] = result.final
    return values
