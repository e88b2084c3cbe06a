import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cghdesk.interpretation.cohort import CallIndex, frequencies, heat_map
from cghdesk.model.calls import Direction
from cghdesk.model.regions import Region
from tests.model.cases import call

CALLS = st.builds(
    lambda start, size, copies: call(f"chr1:{start}-{start + size}", copies),
    start=st.integers(1, 12),
    size=st.integers(0, 12),
    copies=st.sampled_from([1, 3]),
)
COHORTS = st.lists(st.none() | st.lists(CALLS, max_size=8), min_size=3, max_size=20)


@given(COHORTS, CALLS)
def test_times_seen_counts_the_other_samples_whose_call_is_alike_or_covers_it(cohort, new):
    def matches(other, asked):
        return other.reciprocal_overlap(asked) >= 0.5 or other.overlap(asked) >= 0.8 * asked.size

    index = CallIndex(cohort)
    for own, asked in [(None, new), *((n, one) for n, calls in enumerate(cohort) for one in calls or ())]:
        expected = sum(
            any(other.direction is asked.direction and matches(other, asked) for other in calls or ())
            for number, calls in enumerate(cohort)
            if number != own
        )
        assert index.seen(asked, own) == expected


def test_a_variant_that_960_samples_share_is_searched_for_once(monkeypatch):
    searches = []
    search = CallIndex._find_carriers
    monkeypatch.setattr(CallIndex, "_find_carriers", lambda *args: searches.append(args) or search(*args))
    calls = [call(f"chr1:{n}000001-{n}500000") for n in range(1, 51)]
    index = CallIndex([calls] * 960)
    assert {index.seen(one, sample) for sample in range(960) for one in calls} == {959}
    assert len(searches) == 50


def test_other_samples_calls_in_a_region():
    loss, gain = call("chr1:101-200"), call("chr1:151-400", 3)
    index = CallIndex([[loss], None, [gain, call("chr2:101-200")], [loss]])
    assert index.overlapping(Region("chr1", 199, 300), leave_out=3) == [(0, loss), (2, gain)]
    assert index.overlapping(Region("chr1", 200, 300)) == [(2, gain)]


@given(COHORTS)
def test_frequency_is_the_share_of_analysed_samples(cohort):
    analysed = [calls for calls in cohort if calls is not None]
    found = frequencies(cohort)
    assert list(found) == (["chr1"] if any(analysed) else [])
    for steps in found.values():
        for step, base in enumerate(steps.edges[:-1]):
            for direction, shares in ((Direction.GAIN, steps.gain), (Direction.LOSS, steps.loss)):
                carry = [
                    direction in {one.direction for one in calls if one.start <= base < one.end} for calls in analysed
                ]
                assert shares[step] == pytest.approx(np.mean(carry))


def test_the_heat_map_keeps_small_calls_and_tells_no_result_from_normal():
    cohort = [[call("chr2:51-51", 4), call("chr2:1-100")], [], None, [call("chr1:1-100", log2=0, expected_log2=1)]]
    matrix = heat_map(cohort, {"chr1": 100, "chr2": 100}, 4, [[], [Region("chr1", 50, 100)]])
    np.testing.assert_array_equal(matrix, [[0, 0, -1, 1], [0, np.nan, 0, 0], [np.nan] * 4, [-1, -1, 0, 0]])


def test_a_mothers_wider_call_counts_as_seen_but_another_samples_trisomy_does_not():
    child = call("chr7:5,000,001-5,200,000", 3)
    index = CallIndex([[child], [call("chr7:4,000,001-6,000,000", 3)], [call("chr7", 3)]])
    assert index.seen(child, leave_out=0) == 1
