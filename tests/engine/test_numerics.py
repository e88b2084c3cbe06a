"""The quick forms of common statistics, against the libraries' own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.nonparametric.smoothers_lowess import lowess as peer_lowess

from cghdesk.engine.calling.constants import CLUSTER_PROBES
from cghdesk.engine.calling.sums import probe_weights
from cghdesk.engine.platforms.two_colour.normalization.curve import curve_at, fit_curve
from cghdesk.engine.platforms.two_colour.normalization.lowess import lowess
from cghdesk.engine.spacing import spacing_of
from cghdesk.model.probes import Positions
from cghdesk.quantiles import distinct, median, quantiles, row_medians


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=600), st.floats(0, 1))
def test_order_statistics_are_numpys(numbers, share):
    values = np.array(numbers) / 3
    values.flags.writeable = False
    assert median(values) == np.median(values) == row_medians(values[None])[0]
    assert quantiles(values, [share, 0, 1]) == pytest.approx(np.quantile(values, [share, 0, 1]), abs=1e-12)
    assert distinct(np.array(numbers)).tolist() == sorted(set(numbers))


@pytest.mark.parametrize("count", [2, 3, 1000, 1001])
def test_a_missing_value_is_not_passed_over(count):
    values = np.arange(count, dtype=float)
    values[0] = np.nan
    assert np.isnan([median(values), *quantiles(values, [0.1, 0.9])]).all()


@pytest.mark.parametrize("count", [40, 300, 5000])
@pytest.mark.parametrize("decimals", [2, 9])
@pytest.mark.parametrize("iterations", [0, 4])
def test_lowess_is_that_of_statsmodels(count, decimals, iterations):
    random = np.random.default_rng(count)
    x = np.sort(random.normal(3, 0.4, count).round(decimals))
    y = np.sin(2 * x) + random.standard_t(3, count) / 5
    expected = peer_lowess(y, x, 0.33, iterations, 0.05, is_sorted=True)[:, 1]
    assert lowess(x, y, 0.33, iterations, 0.05) == pytest.approx(expected, abs=1e-9)


def test_a_curve_that_is_looked_up_is_the_curve():
    random = np.random.default_rng(0)
    intensity = random.normal(3, 0.4, 50_000)
    curve = fit_curve(intensity, np.sin(2 * intensity) + random.normal(0, 0.2, 50_000))
    assert curve_at(curve, intensity) == pytest.approx(np.interp(intensity, *curve), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_probes_weigh_less_exactly_where_they_crowd(seed):
    random = np.random.default_rng(seed)
    tiles = [place + random.integers(0, 20_000, size) for size, place in enumerate(random.integers(0, 10**7, 25))]
    start = np.sort(np.concatenate([random.integers(0, 10**7, 600), *tiles]))
    positions = Positions(("chr1",), np.array([0, len(start)]), start, start + 60)
    crowd = (np.abs(start - start[:, None]) <= spacing_of(positions).usual / 2).sum(axis=1)
    assert probe_weights(positions).tolist() == np.minimum(CLUSTER_PROBES / crowd, 1).tolist()
