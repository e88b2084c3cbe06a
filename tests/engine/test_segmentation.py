"""Each segmenter against a plain statement of its algorithm."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from cghdesk.engine.methods import SEGMENTERS
from cghdesk.engine.robust import partial_sums
from cghdesk.engine.segmentation import gada
from cghdesk.engine.segmentation.cbs import Cbs, _best_arc
from cghdesk.engine.segmentation.cghss import CghSs
from cghdesk.engine.segmentation.least_squares import best_cuts
from cghdesk.engine.smoothing import moving_average
from tests.arrays import probes_of


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


@pytest.mark.parametrize("seed", range(12))
def test_branch_and_bound_finds_the_best_arc(seed):
    n = 20 + 17 * seed
    sums = partial_sums(noise(n, seed) - noise(n, seed).mean())
    ends = [0, *range(2, n - 1), n]
    best = max(
        (sums[j] - sums[i]) ** 2 * n / ((j - i) * (n - j + i)) for i, j in combinations(ends, 2) if 2 <= j - i < n
    )
    assert _best_arc(sums, n, 2, 0.0, np.empty(n + 16), np.empty(n + 16), np.empty((256, 3), int), np.empty(256))[
        2
    ] == pytest.approx(best)


@pytest.mark.parametrize("probes", [100, 3000])
def test_cbs_cuts_pure_noise_about_as_often_as_alpha_says(probes):
    cut = [len(Cbs(alpha=0.05).breaks(noise(probes, seed), 1)) > 0 for seed in range(600)]
    assert 0.02 < np.mean(cut) < 0.08


def test_dynamic_programming_finds_the_least_squared_error():
    values = noise(16)

    def error(breaks):
        return sum(values[a:b].var() * (b - a) for a, b in pairwise([0, *breaks, 16]))

    cuts = best_cuts(values, 1, 4, 1)
    for count in range(4):
        best = min(combinations(range(1, 16), count), key=error)
        assert (tuple(cuts.with_breaks(count)), cuts.costs[count]) == (best, pytest.approx(error(best)))


def test_gada_keeps_the_steps_that_dense_algebra_keeps():
    values = noise(40) + np.repeat([0, 4, 0, -3], 10)
    basis = np.tril(np.ones((40, 39)), -1)
    basis -= basis.mean(axis=0)
    kept, prior = np.arange(39), np.ones(39)
    for _ in range(2000):
        covariance = np.linalg.inv(basis[:, kept].T @ basis[:, kept] + np.diag(1 / prior))
        prior = ((covariance @ basis[:, kept].T @ values) ** 2 + np.diag(covariance)) / (1 + 2 * 0.2)
        kept, prior = kept[prior > 1e-8], prior[prior > 1e-8]
    assert gada._learn(partial_sums(values), 0.2).tolist() == (kept + 1).tolist()


def test_cghss_signals_follow_the_papers_steps():
    values = noise(30)
    signals = CghSs().signals(values, 1)
    for n in range(2, 28):
        assert signals.median[n] == np.median(values[n - 1 : n + 2])
        line = np.polyfit([-1, 0, 1], signals.walk[n - 1 : n + 2], 1)
        assert signals.detrended[n] == pytest.approx(signals.walk[n] - line[1])
        pair = min(signals.median[n - 1 : n + 1], signals.median[n : n + 2], key=np.var)
        assert signals.smoothed[n] == pytest.approx(pair.mean())
    assert np.array_equal(signals.breaks, np.flatnonzero(np.abs(np.diff(signals.smoothed)) > 0.5) + 1)


@pytest.mark.parametrize("name", SEGMENTERS)
def test_clear_steps_on_a_long_chromosome_are_placed_exactly(name):
    values = noise(20_000) + np.repeat([0, 8, 0, -8, 0], [5000, 2000, 6000, 1500, 5500])
    assert {5000, 7000, 13_000, 14_500} <= set(SEGMENTERS[name]().breaks(values, 1).tolist())


def test_smoothing_averages_a_window_within_one_chromosome():
    design = probes_of([1, 1, 1, 2], [0, 400, 2000, 2100], np.zeros(4)).design
    assert moving_average(design, np.array([1.0, 3, 5, 9]), 1000).tolist() == [2, 2, 5, 9]
