import pytest

from tests.pinned.pins import PINS, pins_of
from tests.pinned.runs import RUNS
from tests.projects import rows


@pytest.mark.parametrize("run", RUNS)
def test_the_results_are_those_that_were_pinned(run, tmp_path):
    pinned = [pin for pin in rows(PINS) if pin["run"] == run]
    assert pinned
    assert pins_of(run, tmp_path) == pinned
