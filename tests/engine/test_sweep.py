"""The quick form of the sweep in tests/benchmarks/sweep. Repeat a failure with its `--show SEED`."""

from dataclasses import replace

import numpy as np
import pytest

from cghdesk.model.calls import Call, Direction
from cghdesk.model.regions import Region
from cghdesk.model.results import Sensitivity
from tests.arrays import noise_profile
from tests.benchmarks.sweep.changes import Change, is_within_limits
from tests.benchmarks.sweep.designs import Layout
from tests.benchmarks.sweep.draws import draw, has_real_noise
from tests.benchmarks.sweep.outcomes import outcome_of, touches
from tests.benchmarks.sweep.simulator import draw_simulated

SEEDS = range(140)


@pytest.fixture(scope="module")
def simulated():
    return [outcome_of(seed) for seed in SEEDS if not has_real_noise(seed)]


@pytest.fixture(scope="module")
def real():
    return [outcome_of(seed) for seed in SEEDS if has_real_noise(seed)]


def test_no_broken_array_and_no_change_within_the_limits_is_normal(simulated):
    assert sum(outcome.must_not_be_normal for outcome in simulated) >= 50
    assert [outcome.line for outcome in simulated if outcome.is_false_normal] == []


@pytest.mark.parametrize("noise", ["simulated", "real"])
def test_a_finding_touches_the_changes_within_the_limits(noise, request):
    outcomes = request.getfixturevalue(noise)
    assert sum(len(outcome.promised) for outcome in outcomes) >= len(outcomes) / 3
    missed = [outcome.line for outcome in outcomes if outcome.missed]
    assert len(missed) <= 1, missed


def test_normal_arrays_stay_normal(simulated):
    good = [outcome for outcome in simulated if outcome.can_be_normal]
    reviewed = {outcome.seed: outcome.causes for outcome in good if outcome.causes}
    assert len(reviewed) <= len(good) / 20, reviewed


def test_the_limits_take_in_most_changes_of_usual_sizes(simulated):
    unsized = [outcome for outcome in simulated if not outcome.sized_by_limits and not outcome.sex_mosaic]
    assert np.mean([change.within_limits for outcome in unsized for change in outcome.changes]) >= 0.5


def test_a_draw_follows_from_its_seed():
    first, other, again = draw(1), draw(2), draw(1)
    assert first.probes.digest == again.probes.digest != other.probes.digest


@pytest.mark.parametrize("response", [0.55, 0.75, 0.98])
def test_a_simulated_trisomy_shows_the_drawn_response(response):
    array = draw_simulated(np.random.default_rng(0))
    array = replace(array, layout=Layout("even", 10_000, "hg38", True), two_channels=False, response=response)
    trisomy = Change("chr8", 0, array.genome.lengths["chr8"], 1, whole=True)
    shift = array.probes([trisomy]).log2 - array.probes().log2
    height = np.nanmean(shift[array.design.on("chr8")]) - np.nanmean(shift[array.design.on("chr9")])
    assert height == pytest.approx(response * np.log2(1.5), abs=0.02)


@pytest.mark.parametrize(
    ("change", "probes", "within"),
    [
        (Change("chr1", 0, 200_000, -1), 4, True),
        (Change("chr1", 0, 200_000, 1), 4, False),
        (Change("chr1", 0, 10**8, 1, 0.15, whole=True), 2000, True),
        (Change("chr1", 0, 10**8, 1, 0.14, whole=True), 2000, False),
        (Change("chr1", 0, 10**7, 1, 0.3), 200, True),
        (Change("chr1", 0, 10**7, 1, 0.3), 100, False),
        (Change("chr1", 0, 10**7, 1, 0.2), 200, False),
        (Change("chrX", 0, 10**8, 1, 0.5, whole=True), 2000, False),
        (Change("chrY", 0, 5 * 10**6, 1), 10, True),
        (Change("chrY", 0, 5 * 10**6, 1), 9, False),
    ],
)
def test_what_lies_within_the_limits(change, probes, within):
    assert is_within_limits(change, probes, Sensitivity(4, 7, 50_000, 0.1, 0.15, 10**7, 0.3)) == within


def test_a_finding_must_have_the_direction_and_be_more_than_the_host():
    design = noise_profile().design
    host = Change("chr1", 0, 30_000_000, 1)
    inner = Change("chr1", 10_000_000, 11_000_000, 2, host=host)
    gain = Call.without_probes(host.region, Direction.GAIN)
    assert touches(gain, host, design)
    assert not touches(Call.without_probes(host.region, Direction.LOSS), host, design)
    assert not touches(gain, inner, design)
    assert touches(Call.without_probes(Region("chr1", 10_200_000, 11_200_000), Direction.GAIN), inner, design)
