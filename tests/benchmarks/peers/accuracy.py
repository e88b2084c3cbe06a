"""Calls with the default settings, beside DNAcopy's on the same corrected ratios, at equal false calls."""

import numpy as np

from cghdesk.engine.robust import dlrs
from cghdesk.model.calls import Direction
from tests import arrays
from tests.arrays import analyse, score_coriell
from tests.benchmarks import planting
from tests.benchmarks.peers import dnacopy
from tests.benchmarks.peers.trade_off import Score, compare
from tests.benchmarks.tables import share

CLEAR_STEP = 0.3  # log2
CLEAR_SDS = 2  # DLRS
NEAR = 2  # probes
_SIMULATED_PROBES = 40_000  # DNAcopy takes many seconds on 180k
_SIMULATED_NORMALS = 10


def _compare_trials(trials):
    """A change is found when one call covers at least half of its probes, and has at least half of its own in it."""

    def score(calls_by_trial):
        pairs = list(zip(trials, calls_by_trial, strict=True))
        found = [hit is not None for trial, calls in pairs for hit in trial.hits(calls)]
        return Score(sum(found), len(found), sum(len(trial.false_calls(calls)) for trial, calls in pairs))

    return compare([trial.result for trial in trials], score, f"False calls in {len(trials)} arrays")


def coriell():
    """the 22 known changes of the 15 Coriell lines (real), each as one call"""
    results = {line: analyse(probes) for line, probes in arrays.coriell().items()}
    known = sum(len(arrays.coriell_truth(line)) for line in results)

    def score(calls_by_line):
        hits, others = score_coriell(dict(zip(results, calls_by_line, strict=True)))
        return Score(len(hits), known, len(others))

    return compare(list(results.values()), score, "Other autosomal calls")


def mosaics():
    """trisomies in 30% of cells, planted in the real noise of the Coriell lines, on every third autosome"""
    return _compare_trials(planting.coriell_mosaics(0.3, every=3))


def wavy():
    """losses of 5 to 25 probes and gains of 30 to 400, planted in ArrayTV's chromosome 15 past 21 Mb (real)"""
    return _compare_trials(planting.wavy_trials(8))


def crowded():
    """16 changes of 0.15 planted in the real noise of each Coriell line, with the tumour preset

    A change is found when calls of its direction cover half of its clones. Calls here touch a change too easily, so
    the false ones are counted in clones.
    """
    trials = [planting.crowded_trial(line, seed) for seed, line in enumerate(arrays.coriell())]
    truths = [_true_signs(trial) for trial in trials]
    unchanged = [trial.result.positions.autosomal & (truth == 0) for trial, truth in zip(trials, truths, strict=True)]

    def score(calls_by_trial):
        found, false = [], 0
        for trial, truth, others, calls in zip(trials, truths, unchanged, calls_by_trial, strict=True):
            positions = trial.result.positions
            signs = planting.called_signs(positions, calls)
            found += [np.mean((signs == truth)[positions.within(region)]) >= 0.5 for region in trial.changes]
            false += np.count_nonzero(signs[others])
        return Score(sum(found), len(found), false)

    clones = sum(map(np.count_nonzero, unchanged))
    return compare([trial.result for trial in trials], score, f"Called, of {clones:,} other clones")


def _true_signs(trial):
    signs = np.zeros(len(trial.result.positions), int)
    for region, direction in trial.changes.items():
        signs[trial.result.positions.within(region)] = 1 if direction is Direction.GAIN else -1
    return signs


def simulated():
    """simulated 40k arrays with heavy tails and waves

    11 have a trisomy in 15% of cells, 4 have six changes of 3 to 10 probes each, and 10 are normal.
    """
    trials = [planting.rough_trial(number, _SIMULATED_PROBES, f"chr{number}") for number in range(1, 23, 2)]
    trials += [planting.rough_trial(100 + seed, _SIMULATED_PROBES, short_changes=True) for seed in range(4)]
    trials += [planting.rough_trial(200 + seed, _SIMULATED_PROBES) for seed in range(_SIMULATED_NORMALS)]
    return _compare_trials(trials)


def large_arrays():
    """simulated 180k arrays with a DLRS of 0.2, without DNAcopy. The normal ones have heavy tails and waves."""
    yield "", "cghdesk"
    trials = [planting.simulated_mosaic(f"chr{number}", 0.15, number) for number in range(1, 23)]
    hits = [hit for trial in trials for hit in trial.hits()]
    yield "Trisomies in 15% of cells called", share(hit is not None for hit in hits)
    if fractions := [hit.mosaic_fraction for hit in hits if hit and hit.mosaic_fraction]:
        yield "Their estimated share of cells", f"{min(fractions):.0%} to {max(fractions):.0%}"
    summaries = [planting.rough_normal(seed).summary for seed in range(100)]
    yield "False calls in 100 normal arrays", sum(len(summary.calls) for summary in summaries)
    yield "Possible findings in them", sum(len(summary.possible) for summary in summaries)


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
